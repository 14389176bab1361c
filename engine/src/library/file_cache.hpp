// A library's way to its files: the provider, the options and arena to load them with, and a cache of what has been
// read. Every call is safe from any thread.
#pragma once

#include <mdlrt/engine/library.hpp>
#include <mdlrt/internal/guarded.hpp>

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

    /// A texture or included file, loaded once while anyone holds it. `load` returns a
    /// `Result<std::shared_ptr<const T>>` and runs outside any lock. What it did not find is remembered.
    template <class T, class Load>
    Result<std::shared_ptr<const T>> shared(std::string_view name, Load&& load) {
        const auto erased = [&]() -> Result<std::shared_ptr<const void>> { return load(); };
        auto found = guarded(name, [&] { return shared_erased(name, typeid(T), erased); });
        if (!found) return tl::unexpected<Error>{std::move(found.error())};
        return std::static_pointer_cast<const T>(std::move(*found));
    }

    // These answer the calls of `Library` that have the same names.
    void forget(std::string_view name);
    void forget_misses();
    void forget_all();
    /// From now on nothing is found.
    void give_back_provider() { provider_.give_back(); }

private:
    using Key = std::pair<std::string, std::type_index>;
    using ErasedLoad = std::function<Result<std::shared_ptr<const void>>()>;

    Result<std::shared_ptr<const void>> shared_erased(std::string_view name, std::type_index type,
                                                      const ErasedLoad& load);

    LibraryOptions options_;
    Result<Arena> arena_;
    BorrowedProvider provider_;

    std::mutex mutex_;
    std::map<Key, std::weak_ptr<const void>> loaded_;
    std::map<Key, Error> misses_;
    std::size_t sweep_at_ = 0;  ///< The size at which entries that nobody holds are next dropped.
};

}  // namespace mdlrt::detail
