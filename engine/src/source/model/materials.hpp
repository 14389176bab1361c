// A model's materials, found through its material folders and turned into the renderer's terms.
// Never changes once built.
#pragma once

#include "library/formats.hpp"

#include <mdlrt/engine/material.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

struct MeshMaterial {
    Material material;
    bool visible = true;
    bool darkened_by_mouth = false;
    /// The mask of a reflection, even if there is no map to reflect until the host supplies one.
    Mask reflection = Mask::off;
    bool found = false;
};

/// The materials that some mesh wears, each once. Making it reads no file.
struct MaterialList {
    explicit MaterialList(const Image& image);

    std::vector<std::string_view> names;
    std::vector<std::vector<std::size_t>> by_lod;  ///< For each LOD, the number in `names` of each of the header's.
};

/// May be empty.
using DependencyHandler = std::function<void(Dependency)>;

struct Materials {
    /// What is missing or damaged is a warning and a neutral fallback. `on_file` hears of each file, found or not.
    Materials(detail::FileCache& cache, const Image& image, const std::string& file, const LoadOptions& options,
              const DependencyHandler& on_file = {});
    /// With every material neutral, and nothing read.
    explicit Materials(const Image& image);

    /// `material` is one of the header's.
    [[nodiscard]] const MeshMaterial& of(std::size_t material, int lod) const noexcept {
        return all[by_lod[lod][material]];
    }
    /// Without the textures.
    [[nodiscard]] std::size_t bytes() const noexcept;

    std::vector<MeshMaterial> all;  ///< In the order of the `MaterialList`, from which the next is taken.
    std::vector<std::vector<std::size_t>> by_lod;
    std::vector<TextureRef> textures;
    /// The model's batch ids count up from here. The lower half of the bits leaves room for all that it can have.
    std::uint64_t first_batch_id = unique_id() << 32;
};

}  // namespace mdlrt::source::runtime
