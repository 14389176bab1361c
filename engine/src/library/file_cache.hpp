// A library's way to its files: the provider, the options and arena to load them with, and a cache of what has been
// read. Every call is safe from any thread.
#pragma once

#include <mdlrt/engine/library.hpp>
#include <mdlrt/internal/guarded.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <typeindex>

namespace mdlrt::detail {

/// A resource name as the library spells it: normalised, and without ".mdl".
std::string registry_name(std::string_view name);

/// The host's provider, until the library is destroyed; after that nothing is found.
class BorrowedProvider final : public ResourceProvider {
public:
    explicit BorrowedProvider(const ResourceProvider& provider) : provider_(&provider) {}

    Result<ResourcePtr> open(std::string_view name) const override;
    std::vector<std::string> places() const override;
    void give_back();

private:
    mutable std::shared_mutex mutex_;
    const ResourceProvider* provider_;
};

class FileCache {
public:
    FileCache(const ResourceProvider& provider, LibraryOptions options);

    const Result<Arena>& reserved_arena() const noexcept { return arena_; }
    /// Valid for any model that has loaded.
    const Arena& arena() const noexcept { return *arena_; }
    const ResourceProvider& provider() const noexcept { return provider_; }
    const LoadOptions& options() const noexcept { return options_.load; }
    /// False if models are to be drawn without their materials and textures.
    bool loads_materials() const noexcept { return options_.load_materials; }
    /// The host's own texture of that name, or null.
    TextureRef supplied_texture(std::string_view name) const;

    /// A texture that was just loaded, counted in `pixel_bytes` for as long as it lives. Past the budget it is a
    /// smaller copy or a thrown `Error`, and in a library that only checks it has no pixels.
    TextureRef count_pixels(TextureRef texture);
    std::size_t pixel_bytes() const noexcept { return *pixel_bytes_; }

    /// A texture or included file, loaded once while anyone holds it. `load(options)` returns a
    /// `Result<std::shared_ptr<const T>>` and runs outside any lock. What it did not find is remembered.
    ///
    /// Its warnings are kept with it and told to every `listener`, so that what a check finds does not depend on what
    /// else is loaded. The library's own handler, `options().on_warning`, hears them only once.
    template <class T, class Load>
    Result<std::shared_ptr<const T>> shared(std::string_view name, const WarningHandler& listener, Load load) {
        const auto erased = [&](const LoadOptions& options) -> Result<std::shared_ptr<const void>> {
            return load(options);
        };
        auto found = guarded(name, [&] { return shared_erased(name, typeid(T), listener, std::cref(erased)); });
        if (!found) return pass_on(found);
        return std::static_pointer_cast<const T>(std::move(*found));
    }

    /// The same, for a `load()` that raises no warning.
    template <class T, class Load>
    Result<std::shared_ptr<const T>> shared(std::string_view name, Load load) {
        return shared<T>(name, {}, [&](const LoadOptions&) { return load(); });
    }

    /// In a library that only checks, holds `loaded` so that the next check need not load it. Call with no lock held.
    void keep(const std::shared_ptr<const void>& loaded);
    /// Models hold the registry that holds this cache, so the library must call this before it goes.
    void release_kept() noexcept;

    // These answer the calls of `Library` that have the same names.
    void forget(std::string_view name);
    void forget_misses();
    void forget_all();
    /// From now on nothing is found.
    void give_back_provider() { provider_.give_back(); }

private:
    using Key = std::pair<std::string, std::type_index>;
    using ErasedLoad = std::function<Result<std::shared_ptr<const void>>(const LoadOptions&)>;

    struct Entry {
        std::weak_ptr<const void> value;
        std::vector<Warning> warnings;
        bool host_has_heard = false;
    };

    Result<std::shared_ptr<const void>> shared_erased(std::string_view name, std::type_index type,
                                                      const WarningHandler& listener, const ErasedLoad& load);
    /// Those of an entry's warnings that `listener` is still to hear. The lock is held.
    std::vector<Warning> owed_to(const WarningHandler& listener, Entry& entry);
    /// Counts `bytes` unless the total would pass `limit`.
    bool try_count(std::size_t bytes, std::size_t limit) noexcept;
    /// Now and then, drops the entries that nobody holds. The lock is held.
    void sweep();

    LibraryOptions options_;
    Result<Arena> arena_;
    BorrowedProvider provider_;
    /// Shared, since a draw list may keep a texture for longer than the cache lives.
    std::shared_ptr<std::atomic<std::size_t>> pixel_bytes_ = std::make_shared<std::atomic<std::size_t>>(0);

    std::mutex mutex_;
    std::map<Key, Entry> loaded_;
    std::map<Key, Error> misses_;
    std::map<const void*, std::shared_ptr<const void>> kept_;
    std::size_t sweep_at_ = 0;  ///< The size at which entries that nobody holds are next dropped.
};

}  // namespace mdlrt::detail
