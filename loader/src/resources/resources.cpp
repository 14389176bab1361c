#include <mdlrt/loader/resources.hpp>

#include "resources/matching.hpp"
#include "resources/store.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <limits>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace mdlrt {
namespace {

constexpr std::size_t suggestion_effort = 8192;

/// `pattern` as a wildcard over normalised names.
std::string as_wildcard(std::string_view pattern) {
    std::string wildcard = fold_case(pattern);
    std::replace(wildcard.begin(), wildcard.end(), '\\', '/');
    return wildcard.find_first_of("*?") == std::string::npos ? '*' + wildcard + '*' : wildcard;
}

ResourceCopy describe(const Store& store, std::string_view name) {
    Result<ResourcePtr> file = detail::guarded({}, [&] { return store.find(name); });
    if (file && *file == nullptr) file = fail(ErrorCode::not_found, {}, "removed while being listed");
    if (!file) return {.origin = store.label(), .fault = to_string(file.error())};
    return {std::string{(*file)->origin()}, (*file)->size(), (*file)->place()};
}

}  // namespace

struct Resources::State {
    std::shared_mutex mutex;
    std::map<MountId, Mount> mounts;  // Ids only grow, so this is the search order.
    std::uint64_t last_id = 0;

    /// Calls `visit` on each store in order, until it returns false.
    template <class Visit>
    void each_store(Visit visit) {
        const std::shared_lock lock{mutex};
        for (const auto& mount : mounts)
            for (const auto& store : mount.second.stores)
                if (!visit(*store)) return;
    }
};

Resources::Resources() : state_(std::make_unique<State>()) {}
Resources::Resources(Resources&&) noexcept = default;
Resources& Resources::operator=(Resources&&) noexcept = default;
Resources::~Resources() = default;

Result<MountId> Resources::mount(const std::filesystem::path& path, const MountOptions& options) {
    return detail::guarded(path_to_utf8(path), [&]() -> Result<MountId> {
        Result<Mount> opened = open_mount(path.empty() ? "." : path, options);
        if (!opened) return detail::pass_on(opened);
        Mount& mount = *opened;
        const std::lock_guard lock{state_->mutex};
        const auto has_module = [&](const auto& each) {
            return each.second.has_module && each.second.module == mount.module;
        };
        if (mount.module_error && std::none_of(state_->mounts.begin(), state_->mounts.end(), has_module))
            return tl::unexpected{*mount.module_error};
        return state_->mounts.emplace(MountId{++state_->last_id}, std::move(mount)).first->first;
    });
}

bool Resources::unmount(MountId id) noexcept {
    const std::lock_guard lock{state_->mutex};
    return state_->mounts.erase(id) != 0;
}

void Resources::refresh() noexcept {
    state_->each_store([](Store& store) {
        store.refresh();
        return true;
    });
}

Result<ResourcePtr> Resources::open(std::string_view name) const {
    return detail::guarded(name, [&]() -> Result<ResourcePtr> {
        const std::string normal = normalise_name(name).value_or("");
        Result<ResourcePtr> found;
        std::optional<Error> lost;  // A copy whose bytes are gone lets the next copy answer.
        const auto answered = [&] { return !found || *found != nullptr; };
        state_->each_store([&](const Store& store) {
            Result<ResourcePtr> copy = store.find(normal);
            if (!detail::is_miss(copy))
                found = std::move(copy);
            else if (!lost)
                lost = std::move(copy.error());
            return !answered();
        });
        if (answered()) return found;
        return fail(ErrorCode::not_found, std::string{name},
                    lost ? "its bytes are in " + to_string(*lost) : "not found");
    });
}

std::vector<std::string> Resources::places() const {
    std::vector<std::string> labels;
    state_->each_store([&](const Store& store) {
        if (std::find(labels.begin(), labels.end(), store.label()) == labels.end()) labels.push_back(store.label());
        return true;
    });
    return labels;
}

Result<std::vector<ListedResource>> Resources::list(std::string_view pattern) const {
    return detail::guarded({}, [&]() -> Result<std::vector<ListedResource>> {
        const std::string wildcard = as_wildcard(pattern);
        std::map<std::string, std::vector<ResourceCopy>> copies;
        state_->each_store([&](const Store& store) {
            std::vector<std::string> names;
            const auto collect = [&](std::string_view name) {
                if (matches_wildcard(wildcard, name)) names.emplace_back(name);
            };
            store.visit_names(collect, std::numeric_limits<std::size_t>::max());
            for (const std::string& name : names)
                copies[name].push_back(describe(store, name));
            return true;
        });
        std::vector<ListedResource> listed;
        listed.reserve(copies.size());
        for (auto& each : copies)
            listed.push_back({each.first, std::move(each.second)});
        return listed;
    });
}

std::vector<std::string> Resources::suggest(std::string_view name) const {
    const auto found = detail::guarded(name, [&]() -> Result<std::vector<std::string>> {
        NearNames near_names{normalise_name(name).value_or("")};
        state_->each_store([&](const Store& store) {
            store.visit_names([&](std::string_view each) { near_names.offer(each); }, suggestion_effort);
            return true;
        });
        return near_names.best();
    });
    return found.value_or(std::vector<std::string>{});
}

int Resources::kotor_version() const noexcept {
    const std::shared_lock lock{state_->mutex};
    for (const auto& mount : state_->mounts)
        if (mount.second.kotor_version != 0) return mount.second.kotor_version;
    return 0;
}

}  // namespace mdlrt
