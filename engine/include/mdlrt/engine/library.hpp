/// Keeps models by name: loads each once, links its chain and finds its LOD variants. Owns the arena and the
/// registry, and borrows the provider. Every call is safe from any thread. A failure leaves arena and registry as
/// they were. Handles and instances may outlive the library; they then find no further files.
#pragma once

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/model.hpp>
#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/texture.hpp>

namespace mdlrt {

struct LibraryOptions {
    LoadOptions load;  ///< Its warning handler must be safe from every thread that uses the library.
    ArenaOptions arena;
    /// Asked first for each texture, by name; null means "load it as usual". May be empty.
    std::function<TextureRef(std::string_view name)> supply_texture;
    /// False, as for a server: instances read no material or texture, and their meshes are drawn plain.
    bool load_materials = true;
    /// The most that `LibraryMemory::textures` may be; a renderer's copies take up to a third more again. The last
    /// eighth is kept for stand-ins: a texture that does not fit before it is loaded at a low resolution (rule
    /// "texture-budget"), or left out if even that does not fit.
    std::size_t texture_bytes = std::size_t{512} << 20;
    /// True for a library that only checks. It reads each texture once and keeps it without its pixels, and keeps the
    /// supermodels, the included models and the faults that it meets, until they are forgotten.
    bool checks_only = false;
};

struct FindOptions {
    bool lod_variants = true;  ///< Also look up Odyssey's `NAME_x` and `NAME_z`.
    /// Odyssey: use this supermodel ("NULL" for none). The model is then a private copy, outside the registry.
    std::string supermodel;
};

/// In bytes. Each thing is counted once, however many models share it, for as long as a handle or an instance holds it.
struct LibraryMemory {
    std::size_t arena = 0;     ///< The models' files, and blocks of animation.
    std::size_t tables = 0;    ///< What has been built from them: tables, bound clips, index buffers and shading.
    std::size_t textures = 0;  ///< Pixels, but for those of textures that the host supplied.
};

class Library {
public:
    /// `files` must outlive the library. If the arena cannot be reserved, each load says so.
    explicit Library(const ResourceProvider& files, LibraryOptions options = {});
    Library(const ResourceProvider&& files, LibraryOptions options = {}) = delete;
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();

    /// By resource name, in any case, with or without ".mdl". A missing supermodel or include is only a warning.
    /// A name that is not found is remembered, and not searched for again until it is forgotten.
    [[nodiscard]] Result<ModelRef> find(std::string_view name, const FindOptions& options = {}) const;
    /// Loads the file as it now is, outside the registry. Its chain, variants and textures are found by name, and
    /// so is a companion that is not beside it.
    [[nodiscard]] Result<ModelRef> open(const std::filesystem::path& path, const FindOptions& options = {}) const;
    /// What the game would make of a model. A file that cannot be loaded gives one finding, an error.
    [[nodiscard]] std::vector<Finding> check(const ModelFiles& files, const CheckOptions& options = {}) const;

    /// Makes the next search for a model, texture or material of that name read it afresh. Handles keep what they have.
    void forget(std::string_view name);
    /// As after mounting something new.
    void forget_misses();
    /// As after a change of module.
    void forget_all();

    /// How many models the registry holds.
    [[nodiscard]] std::size_t model_count() const;
    /// Null if it could not be reserved.
    [[nodiscard]] const Arena* arena() const noexcept;
    /// Includes private copies, and what has been forgotten but is still in use. Instances' own memory is the host's.
    [[nodiscard]] LibraryMemory memory_use() const;

private:
    std::shared_ptr<detail::Registry> registry_;
};

}  // namespace mdlrt
