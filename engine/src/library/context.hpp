// The shared heart of a `Library`: its arena, its way to the files, the registry of models and the cache of
// everything else. Models keep it alive. Every call is safe from any thread.
#pragma once

#include "library/formats.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/internal/guarded.hpp>

#include <map>
#include <mutex>
#include <shared_mutex>
#include <typeindex>

namespace mdlrt::detail {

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

class Context : public std::enable_shared_from_this<Context> {
public:
    Context(const ResourceProvider& files, LibraryOptions options);

    /// Valid for any model that has loaded.
    const Arena& arena() const noexcept { return *arena_; }
    const ResourceProvider& files() const noexcept { return files_; }
    const LoadOptions& options() const noexcept { return options_.load; }
    /// The host's own texture of that name, or null.
    TextureRef supplied_texture(std::string_view name) const;

    Result<ModelRef> find(std::string_view name, const FindOptions& options = {});
    /// One count on a model, without its variants, for a model on `trail` to link to. Fails with
    /// `ErrorCode::cycle` if it is itself on the trail, or `limit_exceeded` if the trail is too long.
    Result<std::shared_ptr<const Model>> acquire(std::string_view name, const Trail* trail);

    /// A texture, material or included file, loaded once while anyone holds it. `load` returns a
    /// `Result<std::shared_ptr<const T>>` and runs outside any lock. What it did not find is remembered.
    template <class T, class Load>
    Result<std::shared_ptr<const T>> shared(std::string_view name, Load&& load) {
        const auto erased = [&]() -> Result<std::shared_ptr<const void>> { return take(load()); };
        auto found = guarded(name, [&] { return shared_erased(name, typeid(T), erased); });
        if (!found) return tl::unexpected<Error>{std::move(found.error())};
        return std::static_pointer_cast<const T>(std::move(*found));
    }

private:
    friend class mdlrt::Library;

    struct Entry {
        std::shared_ptr<Model> model;
        int count = 0;
    };
    struct Lease;
    using SharedKey = std::pair<std::string, std::type_index>;
    using ErasedLoad = std::function<Result<std::shared_ptr<const void>>()>;

    std::shared_ptr<Model> load(const ModelFiles& files, const LoadOptions& options, const Trail* outer,
                                std::string_view supermodel);
    std::shared_ptr<const Model> lease(const std::string& name, std::shared_ptr<Model> loaded, bool registered);
    ModelRef with_variants(std::shared_ptr<const Model> model, const FindOptions& options);
    Result<std::shared_ptr<const void>> shared_erased(std::string_view name, std::type_index type,
                                                      const ErasedLoad& load);
    void forget(const std::function<bool(std::string_view)>& chosen, bool only_misses);

    LibraryOptions options_;
    Result<Arena> arena_;
    BorrowedProvider files_;

    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Entry>, std::less<>> models_;
    std::map<SharedKey, std::weak_ptr<const void>> shared_;
    std::map<SharedKey, Error> misses_;
    std::size_t sweep_at_ = 64;
};

/// Whether a load failed because the .mdl itself is not there, rather than a file that it needs.
bool is_absent(const Error& error);
/// Throws if a chain of supermodels is too long.
void check_chain_depth(int depth, int limit);
/// Whether the fault is the chain's as a whole, a cycle or its length, rather than that of one file in it.
bool is_of_chain(const Error& error) noexcept;

/// A resource name as the registry spells it: normalised, and without ".mdl".
std::string registry_name(std::string_view name);

}  // namespace mdlrt::detail
