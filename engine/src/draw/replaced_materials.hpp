// The materials that a host has put in place of a model's own, in one instance.
#pragma once

#include <mdlrt/engine/draw_list.hpp>

#include <optional>

namespace mdlrt::detail {

class ReplacedMaterials {
public:
    /// Empty `terms` restore the model's own.
    void set(std::size_t material, const std::optional<Material>& terms);

    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }
    /// Null if that material is not replaced.
    [[nodiscard]] const Material* find(std::size_t material) const noexcept;
    /// Puts what they borrow among the list's sources.
    void keep_alive(DrawList& list) const;

private:
    struct Entry {
        std::size_t material;
        Material terms;
        std::vector<std::shared_ptr<const void>> borrowed;  ///< Its textures, and a copy of its extra terms.

        bool operator<(std::size_t other) const noexcept { return material < other; }
    };

    std::vector<Entry> entries_;  ///< In rising order of material.
};

/// Multiplies a material's opacity by `alpha`, which is from 0 to 1.
inline void fade_material(float alpha, Material& material) noexcept {
    if (alpha >= 1.0F) return;
    material.colour.a *= alpha;
    material.alpha_cutoff *= alpha;
    if (material.blend == Blend::opaque) material.blend = Blend::alpha;
}

}  // namespace mdlrt::detail
