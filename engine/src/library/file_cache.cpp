#include "library/file_cache.hpp"

#include "library/reduce_texture.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <utility>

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

bool FileCache::try_count(std::size_t bytes, std::size_t limit) noexcept {
    std::size_t total = *pixel_bytes_;
    do {
        if (total > limit || bytes > limit - total) return false;
    } while (!pixel_bytes_->compare_exchange_weak(total, total + bytes));
    return true;
}

TextureRef FileCache::count_pixels(TextureRef texture) {
    if (options_.checks_only) return without_pixels(*texture);
    constexpr std::size_t parts = 8;  // One of them is for stand-ins.
    const std::size_t budget = options_.texture_bytes;
    const int full_side = std::max(texture->width, texture->height);
    if (!try_count(texture->pixels.capacity(), budget - budget / parts)) {
        texture = reduced(std::move(texture));
        if (!try_count(texture->pixels.capacity(), budget)) {
            throw Error{ErrorCode::limit_exceeded, texture->origin,
                        fmt::format("past the texture_bytes budget of {}", budget)};
        }
    }
    const Texture* const address = texture.get();
    const std::size_t bytes = texture->pixels.capacity();
    auto release = [held = std::move(texture), total = pixel_bytes_, bytes](const Texture*) mutable {
        *total -= bytes;
        held.reset();
    };
    TextureRef counted{address, std::move(release)};
    if (std::max(counted->width, counted->height) != full_side) {
        warn(options().on_warning, Rule::texture_budget, counted->origin,
             fmt::format("reduced to {}x{}, because the textures in use fill their budget of {} MiB", counted->width,
                         counted->height, budget >> 20));
    }
    return counted;
}

Result<std::shared_ptr<const void>> FileCache::shared_erased(std::string_view name, std::type_index type,
                                                             const WarningHandler& listener, const ErasedLoad& load) {
    Key key{registry_name(name), type};
    // These outlive the lock, so that nothing is destroyed under it, and no handler runs under it.
    Result<std::shared_ptr<const void>> loaded;
    std::shared_ptr<const void> value;
    std::vector<Warning> warnings;

    std::unique_lock lock{mutex_};
    if (const auto miss = misses_.find(key); miss != misses_.end()) return tl::unexpected<Error>{miss->second};
    auto entry = loaded_.find(key);
    if (entry != loaded_.end()) value = entry->second.value.lock();
    if (!value) {
        lock.unlock();
        const LoadOptions noting{options().limits, [&](const Warning& warning) { warnings.push_back(warning); },
                                 options().root_lod};
        loaded = guarded(name, [&] { return load(noting); });
        if (!loaded && loaded.error().file.empty()) loaded.error().file = name;
        lock.lock();
        if (loaded) {
            sweep();
            entry = loaded_.try_emplace(std::move(key)).first;
            // Another thread may have been quicker.
            value = entry->second.value.lock();
            if (!value) entry->second = {value = *loaded, std::exchange(warnings, {})};
        } else if (is_miss(loaded) || (options_.checks_only && loaded.error().code != ErrorCode::out_of_memory)) {
            misses_.emplace(std::move(key), loaded.error());
        }
    }
    if (value) warnings = owed_to(listener, entry->second);
    lock.unlock();

    if (listener) std::for_each(warnings.begin(), warnings.end(), std::cref(listener));
    if (!value) return pass_on(loaded);
    if (type != typeid(ModelFiles)) keep(value);  // Those are open files.
    return value;
}

std::vector<Warning> FileCache::owed_to(const WarningHandler& listener, Entry& entry) {
    const bool is_host = &listener == &options().on_warning;
    return is_host && std::exchange(entry.host_has_heard, true) ? std::vector<Warning>{} : entry.warnings;
}

void FileCache::sweep() {
    if (loaded_.size() < sweep_at_) return;
    constexpr std::size_t least_between_sweeps = 64;
    std::erase_if(loaded_, [](const auto& entry) { return entry.second.value.expired(); });
    sweep_at_ = 2 * loaded_.size() + least_between_sweeps;
}

void FileCache::keep(const std::shared_ptr<const void>& loaded) {
    if (!options_.checks_only) return;
    // What is kept must never be why a model does not fit.
    constexpr std::size_t arena_parts = 4;
    if (arena_ && arena_->bytes_in_use() > options_.arena.capacity / arena_parts) release_kept();
    const void* const address = loaded.get();
    const std::lock_guard lock{mutex_};
    kept_.try_emplace(address, loaded);
}

void FileCache::release_kept() noexcept {
    decltype(kept_) released;  // Outlives the lock.
    const std::lock_guard lock{mutex_};
    released.swap(kept_);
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
    release_kept();
    const std::lock_guard lock{mutex_};
    misses_.clear();
    loaded_.clear();
}

}  // namespace mdlrt::detail
