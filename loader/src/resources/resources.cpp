#include <mdlrt/loader/resources.hpp>

#include "resources/archive.hpp"
#include "resources/matching.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_set>

namespace mdlrt {
namespace {

constexpr std::size_t suggestion_effort = 8192;

/// `pattern` as a wildcard over normalised names.
std::string as_wildcard(std::string_view pattern) {
    std::string wildcard = fold_case(pattern);
    std::replace(wildcard.begin(), wildcard.end(), '\\', '/');
    return wildcard.find_first_of("*?") == std::string::npos ? '*' + wildcard + '*' : wildcard;
}

ResourceCopy describe(const Store& store, std::string_view name, OpenArchives& open) {
    Result<ResourcePtr> file = detail::guarded({}, [&] { return store.find(name, open); });
    if (file && *file == nullptr) file = fail(ErrorCode::not_found, {}, "removed while being listed");
    if (!file) return {.origin = store.label(), .fault = to_string(file.error())};
    return {std::string{(*file)->origin()}, (*file)->size(), (*file)->place()};
}

void walk_past_faults(const Store& store, const Walk& walk) {
    try {
        store.walk(walk);
    } catch (const Error& error) {
        if (walk.on_unreadable) walk.on_unreadable(error);
    }
}

Result<std::shared_ptr<const Mount>> open_with_directory(const std::filesystem::path& path,
                                                         const MountOptions& options) {
    Result<Mount> opened = open_mount(path.empty() ? "." : path, options);
    if (!opened) return detail::pass_on(opened);
    opened->directory = StoreDirectory::of(opened->stores);
    return std::make_shared<const Mount>(std::move(*opened));
}

}  // namespace

void Mount::watch(const std::filesystem::path& path) {
    std::error_code unreadable;
    watched.push_back({path, std::filesystem::exists(path, unreadable), settled_write_time(path)});
}

bool Mount::is_stale() const {
    const auto has_changed = [](const Watched& each) {
        std::error_code unreadable;
        if (!each.existed) return std::filesystem::exists(each.path, unreadable);
        return !each.written || each.written != settled_write_time(each.path);
    };
    return std::any_of(watched.begin(), watched.end(), has_changed) ||
           std::any_of(stores.begin(), stores.end(), [](const StorePtr& store) { return store->is_stale(); });
}

struct Resources::State {
    /// A mount, and what it takes to repeat it.
    struct Mounted {
        MountId id;
        std::filesystem::path path;
        MountOptions options;
        std::shared_ptr<const Mount> mount;
    };

    std::shared_mutex mutex;
    std::vector<Mounted> mounts;  // In search order.
    std::uint64_t last_id = 0;
    OpenArchives open_archives;

    template <class Visit>
    void each_store(Visit visit) {
        const std::shared_lock lock{mutex};
        for (const Mounted& each : mounts)
            for (const StorePtr& store : each.mount->stores)
                visit(*store);
    }

    /// Calls `ask` on each store that may have `name`, in order, until it returns true.
    template <class Ask>
    void search(std::string_view name, Ask ask) {
        const std::shared_lock lock{mutex};
        for (const Mounted& each : mounts) {
            const Mount& mount = *each.mount;
            if (mount.directory) {
                for (const std::uint32_t number : mount.directory->candidates(name))
                    if (ask(*mount.stores[number])) return;
            } else {
                for (const StorePtr& store : mount.stores)
                    if (ask(*store)) return;
            }
        }
    }

    /// Searches go on meanwhile: the lock is held only to put each new mount in its place.
    void repeat_stale_mounts() {
        std::shared_lock reading{mutex};
        const std::vector<Mounted> before = mounts;
        reading.unlock();
        for (const Mounted& old : before) {
            if (!old.mount->is_stale()) continue;
            const auto again = detail::guarded({}, [&] { return open_with_directory(old.path, old.options); });
            const std::lock_guard lock{mutex};
            for (Mounted& each : mounts)
                if (again && each.mount == old.mount) each.mount = *again;
        }
    }
};

Resources::Resources() : state_(std::make_unique<State>()) {}
Resources::Resources(Resources&&) noexcept = default;
Resources& Resources::operator=(Resources&&) noexcept = default;
Resources::~Resources() = default;

Result<MountId> Resources::mount(const std::filesystem::path& path, const MountOptions& options) {
    return detail::guarded(path_to_utf8(path), [&]() -> Result<MountId> {
        Result<std::shared_ptr<const Mount>> opened = open_with_directory(path, options);
        if (!opened) return detail::pass_on(opened);
        const Mount& mount = **opened;
        const std::lock_guard lock{state_->mutex};
        std::vector<State::Mounted>& mounts = state_->mounts;
        const auto has_module = [&](const State::Mounted& each) {
            return each.mount->has_module && each.mount->module == mount.module;
        };
        if (mount.module_error && std::none_of(mounts.begin(), mounts.end(), has_module))
            return tl::unexpected{*mount.module_error};
        State::Mounted added{MountId{++state_->last_id}, path, options, std::move(*opened)};
        added.options.on_warning = nullptr;
        return mounts.emplace_back(std::move(added)).id;
    });
}

bool Resources::unmount(MountId id) noexcept {
    const std::lock_guard lock{state_->mutex};
    state_->open_archives.close_all();
    return std::erase_if(state_->mounts, [&](const State::Mounted& each) { return each.id == id; }) != 0;
}

void Resources::refresh() noexcept {
    // If memory runs out, the mounts that are left stay as they are.
    std::ignore = detail::guarded({}, [&] {
        state_->repeat_stale_mounts();
        return Result<void>{};
    });
    state_->open_archives.close_all();
    const std::shared_lock lock{state_->mutex};
    for (const State::Mounted& each : state_->mounts) {
        for (const StorePtr& store : each.mount->stores)
            store->refresh();
        if (each.mount->directory) each.mount->directory->refresh();
    }
}

Result<ResourcePtr> Resources::open(std::string_view name) const {
    return detail::guarded(name, [&]() -> Result<ResourcePtr> {
        const std::string normal = normalise_name(name).value_or("");
        Result<ResourcePtr> found;
        std::optional<Error> lost;  // A copy whose bytes cannot be had lets the next copy answer.
        const auto answered = [&] { return !found || *found != nullptr; };
        state_->search(normal, [&](const Store& store) {
            Result<ResourcePtr> copy = store.find(normal, state_->open_archives);
            if (!detail::is_miss(copy))
                found = std::move(copy);
            else if (!lost)
                lost = std::move(copy.error());
            return answered();
        });
        if (answered()) return found;
        return fail(ErrorCode::not_found, std::string{name},
                    lost ? "its bytes may be in " + to_string(*lost) : "not found");
    });
}

std::vector<std::string> Resources::places() const {
    std::vector<std::string> labels;
    std::unordered_set<std::string_view> seen;
    state_->each_store([&](const Store& store) {
        if (seen.insert(store.label()).second) labels.push_back(store.label());
    });
    return labels;
}

Result<std::vector<ListedResource>> Resources::list(std::string_view pattern) const {
    return list(pattern, [](const Error& error) { throw Error{error}; });
}

Result<std::vector<ListedResource>> Resources::list(std::string_view pattern, const ErrorHandler& on_unreadable) const {
    return detail::guarded({}, [&]() -> Result<std::vector<ListedResource>> {
        const std::string wildcard = as_wildcard(pattern);
        std::map<std::string, std::vector<ResourceCopy>> copies;
        std::map<std::string, Error> unreadable;  // Two stores may meet one folder.
        const auto note = [&](const Error& error) { unreadable.emplace(error.file, error); };
        state_->each_store([&](const Store& store) {
            std::vector<std::string> names;
            const auto collect = [&](std::string_view name) {
                if (matches_wildcard(wildcard, name)) names.emplace_back(name);
            };
            walk_past_faults(store, {collect, note});
            for (const std::string& name : names)
                copies[name].push_back(describe(store, name, state_->open_archives));
        });
        for (const auto& each : unreadable)
            if (on_unreadable) on_unreadable(each.second);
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
            walk_past_faults(store, {[&](std::string_view each) { near_names.offer(each); }, {}, suggestion_effort});
        });
        return near_names.best();
    });
    return found.value_or(std::vector<std::string>{});
}

int Resources::kotor_version() const noexcept {
    const std::shared_lock lock{state_->mutex};
    for (const State::Mounted& each : state_->mounts)
        if (each.mount->kotor_version != 0) return each.mount->kotor_version;
    return 0;
}

}  // namespace mdlrt
