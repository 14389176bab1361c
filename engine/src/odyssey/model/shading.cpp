// A mesh's record gives its colours, and its node's controllers its alpha and glow. The base texture's TXI then says
// how it blends, and may add a bump map or a reflection: both only if the reflection is from a cube map. Either one
// makes the texture's alpha shine, and not opacity. Blades and animated meshes get no map but the base.
#include "odyssey/model/shading.hpp"

#include "base/numbers.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <cassert>

namespace mdlrt::odyssey::runtime {
namespace {

/// Stands in for a missing texture: white would hide the shape.
constexpr float missing_texture_grey = 0.7F;
/// Keeps every sum of lights finite.
constexpr float brightest = 1e3F;
constexpr int cube_faces = 6;
constexpr float bump_highlight_exponent = 8.0F;

constexpr ExtraTerms bumped_highlight_terms{.half_vector_highlight = true};
constexpr ExtraTerms bumped_reflection_terms{.bump_reflection_only = true};
constexpr ExtraTerms water_terms{.bump_reflection_only = true, .reflection_is_opacity = true};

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

void take_alpha_as_shine(Material& material) {
    material.base_is_opacity = false;
    material.alpha_cutoff = Material{}.alpha_cutoff;
    if (material.blend != Blend::additive) material.blend = material.colour.a < 1.0F ? Blend::alpha : Blend::opaque;
}

/// `map` is null if it is missing, which does not make the surface see-through.
void set_reflection(const Txi& txi, const Texture* map, Material& material) {
    take_alpha_as_shine(material);
    material.environment = map;
    material.environment_tint = glm::vec3{detail::bounded(txi.environment_alpha, 0.0F, 1.0F)};
    material.reflection = map != nullptr ? Mask::inverse_base_alpha : Mask::off;
}

void set_bumped_highlight(const Txi& bump, Material& material) {
    take_alpha_as_shine(material);
    if (!bump.specular_bump) return;
    material.specular = colour_from(bump.specular_colour * bump.specular_bump_intensity * bump.bump_intensity);
    material.specular_exponent = bump_highlight_exponent;
    material.specular_mask = Mask::inverse_base_alpha;
    material.extra = &bumped_highlight_terms;
}

/// The game heeds neither the node's alpha nor the TXI's blending here. Water is its reflection alone, unless that is
/// missing.
void set_bumped_reflection(const Txi& txi, const Texture* map, float instance_alpha, Material& material) {
    const float water_alpha = detail::bounded(txi.water_alpha, 0.0F, 1.0F);
    if (material.colour.a > least_alpha) material.colour.a = instance_alpha * water_alpha;
    material.blend = Blend::opaque;
    material.depth_write = true;
    set_reflection(txi, map, material);
    material.extra = &bumped_reflection_terms;
    if (water_alpha == 1.0F || map == nullptr) return;
    material.colour = {glm::vec3{0.0F}, material.colour.a};
    material.shading = Shading::unlit;
    material.reflection = Mask::full;
    material.extra = &water_terms;
}

/// A map that is named and missing is taken to be what it nearly always is: a bump map, or a cube map beside one.
void set_maps(const TextureSet& set, const Txi& txi, bool has_tangents, const ShadingOverrides& overrides,
              Material& material) {
    const bool bumped = has_tangents && (set.bump || set.bump_missing);
    const bool names_map = !txi.environment_map.empty();
    const Texture* const map = overrides.environment != nullptr ? overrides.environment : texture_of(set.environment);
    if (bumped && set.bump) {
        material.normal_map = set.bump->texture.get();
        material.normal_frame = frame_at(*set.bump, overrides.seconds);
    }
    if (bumped && names_map && (!set.environment || set.environment->texture->faces == cube_faces))
        set_bumped_reflection(txi, map, overrides.alpha, material);
    else if (bumped && set.bump)
        set_bumped_highlight(set.bump->txi, material);
    else if (names_map || map != nullptr)
        set_reflection(txi, map, material);
    else if (bumped)
        take_alpha_as_shine(material);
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
    material.missing = material.base == nullptr && set.missing;
    if (material.missing && !blade) material.colour = glm::vec4{missing_texture_grey};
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
    set_maps(set, txi, static_cast<bool>(mesh.layout.tangent), overrides, material);
    return material;
}

}  // namespace mdlrt::odyssey::runtime
