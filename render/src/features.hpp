// Decides which parts of the shader an item needs, so that a material pays only for the terms that it uses.
#pragma once

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/render/renderer.hpp>

#include <array>

namespace mdlrt::detail::render {

/// What holds for all the items of a frame, or of one layer of its shadow map.
struct FrameSettings {
    bool depth_only = false;
    SurfaceView view = SurfaceView::shaded;
    bool fog = false;
    bool linear_blending = false;
    bool drawn_shadows = false, hidden_shadows = false;  ///< The layers of the shadow map that have been drawn.
};

/// How colours are decoded before light is summed. Release 0.1 took a power for sRGB, and a material without
/// `ExtraTerms` still looks as it did then.
enum class Curve : std::uint8_t { none, power, srgb };

/// Each field is a byte, which the shader knows by the name at the same place in `feature_names`.
struct Features {
    bool paged_stream, long_stream;  ///< Where a stream is: in the page, or in a vertex buffer.
    bool four_bones, three_bones;
    bool normal_map, bump_reflection_only, mask;
    bool wrinkle_colours, wrinkle_normals;
    bool detail;
    DetailBlend detail_blend;
    bool lit, lightmap, ambient_cube, light_warp, glow_fresnel;
    Curve curve;
    bool specular, half_vector, highlight_map, highlight_warp, rim;
    bool cube_map, sphere_map, reflection_mask;
    bool iris;
    EyeShading eye;
    bool cornea, occlusion;
    bool scenery, drawn_shadows, hidden_shadows;
    bool alpha_test, fog, linear_blending;
    SurfaceView view;

    static Features of(const DrawItem& item, const DrawList& list, const FrameSettings& frame);
};

inline constexpr std::array<const char*, sizeof(Features)> feature_names{
    // clang-format off
    "PAGED_STREAM", "LONG_STREAM",
    "FOUR_BONES", "THREE_BONES",
    "NORMAL_MAP", "BUMP_REFLECTION_ONLY", "MASK",
    "WRINKLE_COLOURS", "WRINKLE_NORMALS",
    "DETAIL",
    "DETAIL_BLEND",
    "LIT", "LIGHTMAP", "AMBIENT_CUBE", "LIGHT_WARP", "GLOW_FRESNEL",
    "CURVE",
    "SPECULAR", "HALF_VECTOR", "HIGHLIGHT_MAP", "HIGHLIGHT_WARP", "RIM",
    "CUBE_MAP", "SPHERE_MAP", "REFLECTION_MASK",
    "IRIS",
    "EYE",
    "CORNEA", "OCCLUSION",
    "SCENERY", "DRAWN_SHADOWS", "HIDDEN_SHADOWS",
    "ALPHA_TEST", "FOG", "LINEAR_BLENDING",
    "VIEW",
    // clang-format on
};
static_assert(feature_names.back() != nullptr);

/// The material's own, or else terms that change nothing.
inline const ExtraTerms& terms_of(const Material& material) {
    static constexpr ExtraTerms none;
    return material.extra != nullptr ? *material.extra : none;
}

/// Null if the index is outside the array, as -1 is.
template <class T>
const T* element_at(const std::vector<T>& array, int index) {
    return index >= 0 && index < std::ssize(array) ? &array[static_cast<std::size_t>(index)] : nullptr;
}

/// A view leaves alone the lines and loose triangles that a host lays over a model or under it.
inline SurfaceView view_of(const DrawItem& item, const FrameSettings& frame) {
    return item.geometry != nullptr && !item.material.wireframe ? frame.view : SurfaceView::shaded;
}

}  // namespace mdlrt::detail::render
