#include "features.hpp"

#include "page.hpp"

namespace mdlrt::detail::render {
namespace {

Curve curve_of(const Material& material) {
    if (!material.linear_light) return Curve::none;
    return material.extra != nullptr ? Curve::srgb : Curve::power;
}

void choose_eye(const Material& material, Features& features) {
    const ExtraTerms& terms = terms_of(material);
    features.iris = material.iris != nullptr;
    features.eye = features.iris && terms.eye <= EyeShading::refracting ? terms.eye : EyeShading::plain;
    features.cornea = features.eye == EyeShading::refracting && terms.cornea != nullptr;
    features.occlusion = features.eye == EyeShading::refracting && terms.occlusion != nullptr;
}

void choose_reflection(const Material& material, Features& features) {
    if (material.environment == nullptr) return;
    if (material.reflection == Mask::off && features.eye != EyeShading::refracting) return;
    features.cube_map = material.environment->faces == cube_faces;
    features.sphere_map = !features.cube_map;
    features.reflection_mask = terms_of(material).reflection_mask != nullptr;
}

/// The wrinkle maps give way to the other users of their texture units.
void choose_texels(const DrawItem& item, Features& features) {
    const ExtraTerms& terms = terms_of(item.material);
    const auto wrinkles = [&](const auto& maps) {
        return item.stream.count != 0 && maps[0] != nullptr && maps[1] != nullptr;
    };
    features.normal_map = item.geometry != nullptr && item.material.normal_map != nullptr && item.layout.tangent;
    features.bump_reflection_only = features.normal_map && terms.bump_reflection_only;
    features.mask = item.material.mask != nullptr;
    features.wrinkle_colours = wrinkles(terms.wrinkle_colours) && features.eye != EyeShading::refracting;
    features.wrinkle_normals = wrinkles(terms.wrinkle_normals) && features.normal_map && !features.reflection_mask;
    features.detail = terms.detail != nullptr;
    if (features.detail) features.detail_blend = terms.detail_blend;
}

void choose_lighting(const DrawItem& item, const DrawList& list, Features& features) {
    const Material& material = item.material;
    const ExtraTerms& terms = terms_of(material);
    if (material.shading == Shading::unlit) return;
    features.lit = true;
    features.lightmap = item.geometry != nullptr && material.lightmap != nullptr && item.layout.lightmap_uv;
    features.ambient_cube = !features.lightmap && element_at(list.ambient_cubes, item.ambient_cube) != nullptr;
    features.light_warp = terms.light_warp != nullptr;
    features.glow_fresnel = terms.glow_at_edge != 1.0F;

    if (terms.highlight_tint.value_or(material.specular) == glm::vec3{0.0F}) return;
    features.specular = true;
    features.half_vector = terms.half_vector_highlight;
    features.highlight_map = terms.highlight_map != nullptr;
    features.highlight_warp = terms.highlight_warp != nullptr;
    features.rim = terms.rim_exponent > 0.0F;
}

/// A hidden caster is a rough stand-in that pokes through the body around it, so its shadow falls on scenery alone.
void choose_shadows(const DrawItem& item, const FrameSettings& frame, Features& features) {
    const Material& material = item.material;
    if (item.pass > Pass::translucent || !material.depth_test || material.blend == Blend::additive) return;
    const bool scenery = item.pass == Pass::rooms || item.model == nullptr || features.lightmap;
    features.drawn_shadows = frame.drawn_shadows && (scenery || features.lit);
    features.hidden_shadows = frame.hidden_shadows && scenery;
    features.scenery = scenery && (features.drawn_shadows || features.hidden_shadows);
}

}  // namespace

Features Features::of(const DrawItem& item, const DrawList& list, const FrameSettings& frame) {
    const Material& material = item.material;
    const VertexLayout& layout = item.layout;
    const bool skinned = item.geometry != nullptr && item.palette.count != 0 && layout.weights && layout.bones;
    Features features{
        .paged_stream = item.stream.count != 0 && item.stream.count <= longest_paged_stream,
        .long_stream = item.stream.count > longest_paged_stream,
        .four_bones = skinned && layout.bone_format == BoneFormat::four_floats,
        .three_bones = skinned && layout.bone_format == BoneFormat::three_bytes,
        .curve = curve_of(material),
        .alpha_test = material.alpha_cutoff >= 0.0F,
        .fog = material.fog && frame.fog,
        .linear_blending = frame.linear_blending && material.linear_light && material.blend != Blend::opaque,
        .view = view_of(item, frame),
    };
    choose_eye(material, features);
    choose_reflection(material, features);
    choose_texels(item, features);
    choose_lighting(item, list, features);
    choose_shadows(item, frame, features);
    return features;
}

}  // namespace mdlrt::detail::render
