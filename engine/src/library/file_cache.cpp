#include "library/file_cache.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::detail {

std::string registry_name(std::string_view name) {
    constexpr std::string_view extension = ".mdl";
    std::string normal = normalise_name(name).value_or("");
    if (normal.ends_with(extension)) normal.resize(normal.size() - extension.size());
    return normal;
}

Result<ResourcePtr> BorrowedProvider::open(std::string_view name) const {
    return guarded(name, [&]() -> Result<ResourcePtr> {
        const std::optional<std::string> normal = normalise_name(name);
        if (!normal)
            return fail(ErrorCode::not_found, std::string{name},
                        "not found: the name climbs out of the game's folders");
        const std::shared_lock lock{mutex_};
        if (provider_ == nullptr)
            return fail(ErrorCode::not_found, std::string{name}, "not found: the library was destroyed");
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

FileCache::FileCache(const ResourceProvider& provider, LibraryOptions options)
    : options_(std::move(options)), arena_(Arena::create(options_.arena)), provider_(provider) {}

TextureRef FileCache::supplied_texture(std::string_view name) const {
    return options_.supply_texture ? options_.supply_texture(name) : nullptr;
}

Result<std::shared_ptr<const void>> FileCache::shared_erased(std::string_view name, std::type_index type,
                                                             const ErasedLoad& load) {
    const Key key{registry_name(name), type};
    {
        const std::lock_guard lock{mutex_};
        if (const auto miss = misses_.find(key); miss != misses_.end()) return tl::unexpected<Error>{miss->second};
        if (const auto found = loaded_.find(key); found != loaded_.end()) {
            if (std::shared_ptr<const void> alive = found->second.lock()) return alive;
        }
    }
    Result<std::shared_ptr<const void>> loaded = guarded(name, load);
    if (!loaded && loaded.error().file.empty()) loaded.error().file = name;

    const std::lock_guard lock{mutex_};
    if (!loaded) {
        if (loaded.error().code == ErrorCode::not_found) misses_.emplace(key, loaded.error());
        return loaded;
    }
    if (loaded_.size() >= sweep_at_) {
        constexpr std::size_t least_between_sweeps = 64;
        std::erase_if(loaded_, [](const auto& entry) { return entry.second.expired(); });
        sweep_at_ = 2 * loaded_.size() + least_between_sweeps;
    }
    std::weak_ptr<const void>& slot = loaded_[key];
    if (std::shared_ptr<const void> rival = slot.lock()) return rival;
    slot = *loaded;
    return loaded;
}

void FileCache::forget(std::string_view name) {
    const std::string key = registry_name(name);
    const auto named = [&](const auto& entry) { return entry.first.first == key; };
    const std::lock_guard lock{mutex_};
    std::erase_if(misses_, named);
    std::erase_if(loaded_, named);
}

void FileCache::forget_misses() {
    const std::lock_guard lock{mutex_};
    misses_.clear();
}

void FileCache::forget_all() {
    const std::lock_guard lock{mutex_};
    misses_.clear();
    loaded_.clear();
}

}  // namespace mdlrt::detail
