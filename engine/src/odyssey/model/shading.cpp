// A mesh's record gives its colours, and its node's controllers its alpha and glow. The base texture's TXI then says
// how it blends, and may add a reflection and a bump map. Blades and animated meshes get no map but the base.
#include "odyssey/model/shading.hpp"

#include "base/numbers.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <cassert>

namespace mdlrt::odyssey::runtime {
namespace {

/// The game's own.
constexpr float punch_through_cutoff = 0.35F;
/// Stands in for a missing texture: white would hide the shape.
constexpr float missing_texture_grey = 0.7F;
/// Keeps every sum of lights finite.
constexpr float brightest = 1e3F;
constexpr int cube_faces = 6;

glm::vec3 colour_from(const glm::vec3& stored) {
    return {detail::bounded(stored.x, 0.0F, brightest), detail::bounded(stored.y, 0.0F, brightest),
            detail::bounded(stored.z, 0.0F, brightest)};
}

const Texture* texture_of(const SharedTexture& found) {
    return found ? found->texture.get() : nullptr;
}

void set_blending(const Txi& txi, Material& material) {
    material.base_is_opacity = true;
    if (txi.blending == Txi::Blending::punch_through) {
        material.blend = material.colour.a < 1.0F ? Blend::alpha : Blend::opaque;
        material.alpha_cutoff = punch_through_cutoff * material.colour.a;
    } else {
        material.blend = txi.blending == Txi::Blending::additive ? Blend::additive : Blend::alpha;
        material.depth_write = material.blend != Blend::additive;
        material.alpha_cutoff = 0.0F;
    }
    if (txi.decal) material.shading = Shading::unlit;
}

/// The base texture's alpha is then shine and not transparency, even if the map itself is missing.
void set_reflection(const Txi& txi, const Texture* map, Material& material) {
    material.environment = map;
    material.environment_tint = glm::vec3{detail::bounded(txi.environment_alpha, 0.0F, 1.0F)};
    material.reflection = map != nullptr ? Mask::inverse_base_alpha : Mask::off;
    material.base_is_opacity = false;
    material.alpha_cutoff = Material{}.alpha_cutoff;
    if (txi.bumpy_shiny) material.colour.a *= detail::bounded(txi.water_alpha, 0.0F, 1.0F);
    if (material.blend != Blend::additive) material.blend = material.colour.a < 1.0F ? Blend::alpha : Blend::opaque;
}

void set_bump(const FoundTexture& bump, double seconds, Material& material) {
    material.normal_map = bump.texture.get();
    material.normal_frame = frame_at(bump, seconds);
    // With a cube map the bump bends the reflection, in place of giving a highlight.
    if (bump.txi.specular_bump && (material.environment == nullptr || material.environment->faces != cube_faces))
        material.specular =
            colour_from(bump.txi.specular_colour * bump.txi.specular_bump_intensity * bump.txi.bump_intensity);
}

}  // namespace

Material shade(const Mesh& mesh, const MeshMaterial& textures, std::span<const float> values,
               const ShadingOverrides& overrides) noexcept {
    assert(values.size() >= mesh_value_count);
    static const Txi plain;
    const NodeType type = mesh.record->node.type;
    const bool blade = type == NodeType::saber;
    const TextureSet& set = overrides.textures != nullptr && !textures.keeps_set ? *overrides.textures : textures.set;
    const Txi& txi = set.base ? set.base->txi : plain;
    const float* const glow = &values[value_slot(type, controller::self_illumination)];

    Material material;
    material.base = overrides.base != nullptr ? overrides.base : texture_of(set.base);
    if (set.base) material.base_frame = frame_at(*set.base, overrides.seconds);
    if (material.base == nullptr && set.missing && !blade) material.colour = glm::vec4{missing_texture_grey};
    material.colour.a = detail::bounded(values[value_slot(type, controller::alpha)], 0.0F, 1.0F) * overrides.alpha;
    material.diffuse = colour_from(mesh.record->diffuse);
    material.ambient = colour_from(mesh.record->ambient);
    material.emissive = colour_from({glow[0], glow[1], glow[2]});
    material.fog = overrides.fog;
    material.two_sided = blade;
    set_blending(txi, material);
    if (blade) material.shading = Shading::unlit;
    if (blade || type == NodeType::anim_mesh) return material;

    if (mesh.layout.lightmap_uv) material.lightmap = texture_of(textures.lightmap);
    if (!txi.environment_map.empty() || (overrides.environment != nullptr && txi.blending == Txi::Blending::normal))
        set_reflection(txi, overrides.environment != nullptr ? overrides.environment : texture_of(set.environment),
                       material);
    if (set.bump && mesh.layout.tangent) set_bump(*set.bump, overrides.seconds, material);
    return material;
}

}  // namespace mdlrt::odyssey::runtime
