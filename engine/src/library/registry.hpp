// A library's models by name: each is loaded once, counted, and dropped with its last handle. Models keep the registry
// alive, and with it the file cache and the arena. Every call is safe from any thread.
#pragma once

#include "library/file_cache.hpp"
#include "library/formats.hpp"

#include <set>

namespace mdlrt::detail {

class Registry : public std::enable_shared_from_this<Registry> {
public:
    Registry(const ResourceProvider& provider, LibraryOptions options) : files_(provider, std::move(options)) {}

    FileCache& files() noexcept { return files_; }

    /// A handle on the model of that name, with its variants.
    Loaded<ModelRef> find(std::string_view name, const FindOptions& options = {});
    /// A handle on a private copy of the model in `files`, with its variants.
    Loaded<ModelRef> open(const ModelFiles& files, const FindOptions& options);
    /// One count on a model, without its variants, for the innermost model of `trail` to link to.
    Loaded<std::shared_ptr<const Model>> acquire(std::string_view name, const Trail* trail);
    /// Loads and links a model that nothing counts.
    Loaded<std::shared_ptr<Model>> load(const ModelFiles& files, const LoadOptions& options, const Trail* outer = {},
                                        std::string_view supermodel = {});

    // These answer the calls of `Library` that have the same names.
    void forget(std::string_view name);
    void forget_all();
    std::size_t model_count() const;
    /// Of every model that is counted, registered or not.
    std::size_t heap_bytes() const;

private:
    struct Entry {
        std::shared_ptr<Model> model;
        std::string name;  ///< Empty for a private copy.
        int count = 0;
    };
    class Lease;

    /// One count on the registered model of that name, or null.
    std::shared_ptr<const Model> find_resident(const std::string& name);
    /// Registers a model and counts it or, if another thread has registered one of that name, counts that one.
    std::shared_ptr<const Model> add(const std::string& name, std::shared_ptr<Model> model);
    /// The lock is held.
    std::shared_ptr<const Model> count(std::shared_ptr<Entry> entry);

    Loaded<std::shared_ptr<const ModelFiles>> find_files(std::string_view name);
    ModelRef with_variants(std::shared_ptr<const Model> model, const FindOptions& options);

    FileCache files_;
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Entry>, std::less<>> models_;
    std::set<const Entry*> counted_;
};

/// Refuses a chain of supermodels that is too long.
Loaded<void> check_chain_depth(int depth, int limit);

}  // namespace mdlrt::detail
