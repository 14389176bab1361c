#include "library/context.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::detail {
namespace {

constexpr const char* chain_field = "supermodel";

void check_trail(const std::string& name, const Trail* trail, int depth_limit) {
    std::string path = name;
    int depth = 0;
    for (const Trail* step = trail; step != nullptr; step = step->outer, ++depth) {
        path = fmt::format("{} > {}", step->name, path);
        if (step->name == name) throw Error{ErrorCode::cycle, {}, "the chain is a cycle: " + path, chain_field};
    }
    check_chain_depth(depth, depth_limit);
}

}  // namespace

void check_chain_depth(int depth, int limit) {
    if (depth <= limit) return;
    throw Error{ErrorCode::limit_exceeded, {}, fmt::format("past the chain_depth limit of {}", limit), chain_field};
}

bool is_of_chain(const Error& error) noexcept {
    return error.field == chain_field;
}

bool is_absent(const Error& error) {
    return error.code == ErrorCode::not_found && fold_case(error.file).ends_with(".mdl");
}

std::string registry_name(std::string_view name) {
    std::string normal = normalise_name(name).value_or("");
    if (normal.ends_with(".mdl")) normal.resize(normal.size() - 4);
    return normal;
}

Result<ResourcePtr> BorrowedProvider::open(std::string_view name) const {
    return guarded(name, [&]() -> Result<ResourcePtr> {
        const std::optional<std::string> normal = normalise_name(name);
        if (!normal) throw Error{ErrorCode::not_found, {}, "not found: the name climbs out of the game's folders"};
        const std::shared_lock lock{mutex_};
        if (provider_ == nullptr) throw Error{ErrorCode::not_found, {}, "not found: the library was destroyed"};
        return provider_->open(*normal);
    });
}

std::vector<std::string> BorrowedProvider::places() const {
    const std::shared_lock lock{mutex_};
    return provider_ != nullptr ? provider_->places() : std::vector<std::string>{};
}

void BorrowedProvider::give_back() {
    const std::unique_lock lock{mutex_};
    provider_ = nullptr;
}

/// One count on a model.
struct Context::Lease {
    std::shared_ptr<Context> context;
    std::shared_ptr<Entry> entry;
    std::string name;

    // The model itself is destroyed with `entry`, after the lock is let go: it then releases its own supermodel.
    ~Lease() {
        if (!entry) return;
        const std::lock_guard lock{context->mutex_};
        entry->model->set_reference_count(--entry->count);
        const auto found = context->models_.find(name);
        if (entry->count == 0 && found != context->models_.end() && found->second == entry)
            context->models_.erase(found);
    }
};

Context::Context(const ResourceProvider& files, LibraryOptions options)
    : options_(std::move(options)), arena_(Arena::create(options_.arena)), files_(files) {}

TextureRef Context::supplied_texture(std::string_view name) const {
    return options_.supply_texture ? options_.supply_texture(name) : nullptr;
}

Result<ModelRef> Context::find(std::string_view name, const FindOptions& options) {
    return guarded(name, [&]() -> Result<ModelRef> {
        if (options.supermodel.empty()) return with_variants(take(acquire(name, nullptr)), options);
        const ModelFiles files = take(ModelFiles::find(files_, name));
        return with_variants(lease({}, load(files, options_.load, nullptr, options.supermodel), false), options);
    });
}

Result<std::shared_ptr<const Model>> Context::acquire(std::string_view name, const Trail* trail) {
    return guarded(name, [&]() -> Result<std::shared_ptr<const Model>> {
        const std::string key = registry_name(name);
        check_trail(key, trail, options_.load.limits.chain_depth);
        if (std::shared_ptr<const Model> resident = lease(key, nullptr, true)) return resident;

        // Loading holds no lock. If two threads load one model, the first to finish registers it.
        const auto files = take(shared<ModelFiles>(key, [&]() -> Result<std::shared_ptr<const ModelFiles>> {
            return std::make_shared<const ModelFiles>(take(ModelFiles::find(files_, name)));
        }));
        return lease(key, load(*files, options_.load, trail, {}), true);
    });
}

std::shared_ptr<Model> Context::load(const ModelFiles& files, const LoadOptions& options, const Trail* outer,
                                     std::string_view supermodel) {
    if (!arena_) throw Error{arena_.error()};
    const Format format = take(identify(files.mdl())).format;
    const FormatSupport* const support = support_for(format);
    if (support == nullptr) throw Error{ErrorCode::unsupported, {}, "this format is not built in"};
    // A trial copy may inherit from the model that it is a copy of, so it is not on the trail by name.
    const std::string name = registry_name(files.name()) + (supermodel.empty() ? "" : " (on trial)");
    return take(support->load({shared_from_this(), files, options, Trail{name, outer}, supermodel}));
}

/// Counts the registered model of that name, or else `loaded`. Null if there is neither.
std::shared_ptr<const Model> Context::lease(const std::string& name, std::shared_ptr<Model> loaded, bool registered) {
    const auto lease = std::make_shared<Lease>();
    lease->context = shared_from_this();
    lease->name = name;
    const auto fresh = loaded ? std::make_shared<Entry>(Entry{std::move(loaded)}) : nullptr;

    const std::lock_guard lock{mutex_};
    const auto found = registered ? models_.find(name) : models_.end();
    if (found == models_.end() && !fresh) return nullptr;
    if (found == models_.end() && registered) models_.emplace(name, fresh);
    lease->entry = found != models_.end() ? found->second : fresh;
    lease->entry->model->set_reference_count(++lease->entry->count);
    return {lease, lease->entry->model.get()};
}

ModelRef Context::with_variants(std::shared_ptr<const Model> model, const FindOptions& options) {
    ModelRef handle;
    handle.levels_.push_back(std::move(model));
    if (!options.lod_variants) return handle;

    for (const std::string_view suffix : support_for(handle->format())->variant_suffixes) {
        const std::string name = fmt::format("{}{}", handle->name(), suffix);
        const Result<ModelRef> variant = find(name, {.lod_variants = false, .supermodel = options.supermodel});
        const bool usable = variant && (*variant)->format() == handle->format();
        handle.levels_.push_back(usable ? variant->levels_.front() : nullptr);
        if (!variant && !is_absent(variant.error()))
            options_.load.warn({"bad-lod-variant", name, "left out: " + to_string(variant.error())});
    }
    while (!handle.levels_.back())
        handle.levels_.pop_back();
    return handle;
}

Result<std::shared_ptr<const void>> Context::shared_erased(std::string_view name, std::type_index type,
                                                           const ErasedLoad& load) {
    const SharedKey key{registry_name(name), type};
    {
        const std::lock_guard lock{mutex_};
        if (const auto miss = misses_.find(key); miss != misses_.end()) return tl::unexpected<Error>{miss->second};
        if (const auto found = shared_.find(key); found != shared_.end()) {
            if (std::shared_ptr<const void> alive = found->second.lock()) return alive;
        }
    }
    Result<std::shared_ptr<const void>> loaded = guarded(name, load);

    const std::lock_guard lock{mutex_};
    if (!loaded) {
        if (loaded.error().code == ErrorCode::not_found) misses_.emplace(key, loaded.error());
        return loaded;
    }
    if (shared_.size() >= sweep_at_) {
        std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
        sweep_at_ = 2 * shared_.size() + 64;
    }
    std::weak_ptr<const void>& slot = shared_[key];
    if (std::shared_ptr<const void> rival = slot.lock()) return rival;
    slot = *loaded;
    return loaded;
}

void Context::forget(const std::function<bool(std::string_view)>& chosen, bool only_misses) {
    // Leases hold every registered entry, so nothing is destroyed under the lock.
    const std::lock_guard lock{mutex_};
    const auto by_key = [&](const auto& entry) { return chosen(entry.first.first); };
    std::erase_if(misses_, by_key);
    if (only_misses) return;
    std::erase_if(shared_, by_key);
    std::erase_if(models_, [&](const auto& entry) { return chosen(entry.first); });
}

}  // namespace mdlrt::detail
