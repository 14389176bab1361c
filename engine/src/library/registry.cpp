#include "library/registry.hpp"

#include <mdlrt/internal/rules.hpp>

#include <fmt/format.h>

namespace mdlrt::detail {
namespace {

tl::unexpected<Refusal> refuse_chain(ErrorCode code, std::string message) {
    return refuse({code, {}, std::move(message), "supermodel"}, Refusal::Cause::chain);
}

Loaded<void> check_trail(const std::string& name, const Trail* trail, int depth_limit) {
    std::string path = trail != nullptr ? name : std::string{};
    int depth = 0;
    for (const Trail* step = trail; step != nullptr; step = step->outer, ++depth) {
        path = fmt::format("{} > {}", step->name, path);
        if (step->name == name) return refuse_chain(ErrorCode::cycle, "the chain is a cycle: " + path);
    }
    return check_chain_depth(depth, depth_limit);
}

/// `guarded`, for work that returns a `Loaded`. A refusal that names no file is about `file`.
template <class Work>
auto attempt(std::string_view file, Work work) -> decltype(work()) {
    using Outcome = decltype(work());
    Result<Outcome> outcome = guarded(file, [&] { return Result<Outcome>{tl::in_place, work()}; });
    if (!outcome) return refuse(std::move(outcome.error()));
    if (!*outcome && outcome->error().error.file.empty()) outcome->error().error.file = file;
    return std::move(*outcome);
}

}  // namespace

Loaded<void> check_chain_depth(int depth, int limit) {
    if (depth <= limit) return {};
    return refuse_chain(ErrorCode::limit_exceeded, fmt::format("past the chain_depth limit of {}", limit));
}

/// One count on a model. It is made under the registry's lock.
class Registry::Lease {
public:
    Lease(std::shared_ptr<Registry> registry, std::shared_ptr<Entry> entry)
        : registry_(std::move(registry)), entry_(std::move(entry)) {
        if (entry_->count == 0) registry_->counted_.insert(entry_.get());
        entry_->model->set_reference_count(++entry_->count);
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    // The model itself is destroyed with `entry_`, after the lock is let go: it then releases its own supermodel.
    ~Lease() {
        const std::lock_guard lock{registry_->mutex_};
        entry_->model->set_reference_count(--entry_->count);
        if (entry_->count != 0) return;
        registry_->counted_.erase(entry_.get());
        const auto found = registry_->models_.find(entry_->name);
        if (found != registry_->models_.end() && found->second == entry_) registry_->models_.erase(found);
    }

private:
    std::shared_ptr<Registry> registry_;
    std::shared_ptr<Entry> entry_;
};

Loaded<ModelRef> Registry::find(std::string_view name, const FindOptions& options) {
    return attempt(name, [&]() -> Loaded<ModelRef> {
        if (!options.supermodel.empty())
            return find_files(name).and_then([&](const auto& files) { return open(*files, options); });
        return acquire(name, nullptr).map([&](auto model) { return with_variants(std::move(model), options); });
    });
}

Loaded<ModelRef> Registry::open(const ModelFiles& files, const FindOptions& options) {
    return attempt(files.mdl().origin(), [&]() -> Loaded<ModelRef> {
        Loaded<std::shared_ptr<Model>> model = load(files, files_.options(), nullptr, options.supermodel);
        if (!model) return tl::unexpected{std::move(model.error())};
        const auto entry = std::make_shared<Entry>(Entry{std::move(*model)});
        std::unique_lock lock{mutex_};
        std::shared_ptr<const Model> counted = count(entry);
        lock.unlock();
        return with_variants(std::move(counted), options);
    });
}

Loaded<std::shared_ptr<const Model>> Registry::acquire(std::string_view name, const Trail* trail) {
    return attempt(name, [&]() -> Loaded<std::shared_ptr<const Model>> {
        const std::string key = registry_name(name);
        if (Loaded<void> sound = check_trail(key, trail, files_.options().limits.chain_depth); !sound)
            return tl::unexpected{std::move(sound.error())};
        if (std::shared_ptr<const Model> resident = find_resident(key)) return resident;

        // Loading holds no lock. If two threads load one model, the first to finish registers it.
        return find_files(name)
            .and_then([&](const auto& files) { return load(*files, files_.options(), trail); })
            .map([&](std::shared_ptr<Model> model) {
                std::shared_ptr<const Model> counted = add(key, std::move(model));
                files_.keep(counted);
                return counted;
            });
    });
}

Loaded<std::shared_ptr<const ModelFiles>> Registry::find_files(std::string_view name) {
    auto files = files_.shared<ModelFiles>(name, [&] {
        return ModelFiles::find(files_.provider(), name).map([](ModelFiles found) {
            return std::make_shared<const ModelFiles>(std::move(found));
        });
    });
    if (files) return std::move(*files);
    const bool absent = files.error().code == ErrorCode::not_found;
    return refuse(std::move(files.error()), absent ? Refusal::Cause::absent : Refusal::Cause::fault);
}

Loaded<std::shared_ptr<Model>> Registry::load(const ModelFiles& files, const LoadOptions& options, const Trail* outer,
                                              std::string_view supermodel) {
    if (!files_.reserved_arena()) return refuse(files_.reserved_arena().error());
    const Result<Signature> signature = identify(files.mdl());
    if (!signature) return refuse(signature.error());
    const FormatSupport* const support = support_for(signature->format);
    if (support == nullptr) return refuse({ErrorCode::unsupported, {}, "this format is not built in"});
    // A trial copy may inherit from the model that it is a copy of, so it is not on the trail by name.
    const std::string name = registry_name(files.name()) + (supermodel.empty() ? "" : " (on trial)");
    return support->load({shared_from_this(), files, options, Trail{name, outer}, supermodel});
}

std::shared_ptr<const Model> Registry::find_resident(const std::string& name) {
    const std::lock_guard lock{mutex_};
    const auto found = models_.find(name);
    return found != models_.end() ? count(found->second) : nullptr;
}

std::shared_ptr<const Model> Registry::add(const std::string& name, std::shared_ptr<Model> model) {
    // Whatever is given up here is destroyed after the lock is let go, since that takes the lock again.
    const auto entry = std::make_shared<Entry>(Entry{std::move(model), name});
    std::shared_ptr<const Model> counted;
    const std::lock_guard lock{mutex_};
    const auto rival = models_.find(name);
    if (rival != models_.end()) return count(rival->second);
    counted = count(entry);
    models_.emplace(name, entry);
    return counted;
}

std::shared_ptr<const Model> Registry::count(std::shared_ptr<Entry> entry) {
    const Model* const model = entry->model.get();
    return {std::make_shared<Lease>(shared_from_this(), std::move(entry)), model};
}

ModelRef Registry::with_variants(std::shared_ptr<const Model> model, const FindOptions& options) {
    ModelRef handle;
    handle.levels_.push_back(std::move(model));
    if (!options.lod_variants) return handle;

    for (const std::string_view suffix : support_for(handle->format())->variant_suffixes) {
        const std::string name = std::string{handle->name()}.append(suffix);
        const Loaded<ModelRef> variant = find(name, {.lod_variants = false, .supermodel = options.supermodel});
        const bool usable = variant && (*variant)->format() == handle->format();
        handle.levels_.push_back(usable ? variant->levels_.front() : nullptr);
        if (!variant && variant.error().cause != Refusal::Cause::absent)
            warn(files_.options().on_warning, Rule::bad_lod_variant, name,
                 "left out: " + to_string(variant.error().error));
    }
    while (!handle.levels_.back())
        handle.levels_.pop_back();
    return handle;
}

// Leases hold every registered entry, so these two destroy no model under the lock.
void Registry::forget(std::string_view name) {
    const std::string key = registry_name(name);
    files_.forget(name);
    const std::lock_guard lock{mutex_};
    models_.erase(key);
}

void Registry::forget_all() {
    files_.forget_all();
    const std::lock_guard lock{mutex_};
    models_.clear();
}

std::size_t Registry::model_count() const {
    const std::lock_guard lock{mutex_};
    return models_.size();
}

std::size_t Registry::heap_bytes() const {
    // A model takes locks of its own, so it is asked after ours is let go.
    std::vector<std::shared_ptr<const Model>> models;
    {
        const std::lock_guard lock{mutex_};
        models.reserve(counted_.size());
        for (const Entry* const entry : counted_)
            models.push_back(entry->model);
    }
    std::size_t bytes = 0;
    for (const std::shared_ptr<const Model>& model : models)
        bytes += model->heap_bytes();
    return bytes;
}

}  // namespace mdlrt::detail
