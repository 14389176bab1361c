// A model's materials, found through its material folders and turned into the renderer's terms.
// Never changes once built.
#pragma once

#include "library/formats.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

struct ProxiedMaterial;

struct MeshMaterial {
    Material material;  ///< At rest. If it was found, it has extra terms.
    bool visible = true;
    bool darkened_by_mouth = false;
    /// The mask of a reflection, even if there is no map to reflect until the host supplies one.
    Mask reflection = Mask::off;
    bool found = false;
    std::shared_ptr<const ExtraTerms> own_terms;     ///< Null if they change nothing, and so are shared.
    std::shared_ptr<const ProxiedMaterial> proxied;  ///< Null if it has no proxies.
};

/// The materials that some mesh wears, each once. Making it reads no file.
struct MaterialList {
    explicit MaterialList(const Image& image);

    std::vector<std::string_view> names;
    std::vector<std::vector<std::size_t>> by_lod;  ///< For each LOD, the number in `names` of each of the header's.
};

/// What a reading of the materials has met.
struct MaterialReport {
    std::vector<Dependency> files;  ///< Found or not, each once.
    std::vector<MaterialInfo> materials;
};

struct Materials {
    /// What is missing or damaged is a warning and a neutral fallback. Appends to `report`, which may be null.
    Materials(detail::FileCache& cache, const Image& image, const std::string& file, const LoadOptions& options,
              MaterialReport* report = nullptr);
    /// With every material neutral, and nothing read.
    explicit Materials(const Image& image);

    /// Without the textures.
    [[nodiscard]] std::size_t bytes() const noexcept;

    std::vector<MeshMaterial> all;  ///< In the order of the `MaterialList`, from which the next is taken.
    std::vector<std::vector<std::size_t>> by_lod;
    std::vector<TextureRef> textures;
    bool any_moves = false;  ///< Whether the proxies of any change it with no game value.
    /// The model's batch ids count up from here. The lower half of the bits leaves room for all that it can have.
    std::uint64_t first_batch_id = unique_id() << 32;
};

}  // namespace mdlrt::source::runtime
