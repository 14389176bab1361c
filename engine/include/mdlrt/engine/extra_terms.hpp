/// Shading terms beyond those of `Material`, which points to them. As they are constructed they add nothing.
/// A renderer may ignore them: the material alone gives a fair picture.
///
/// V and L are the unit directions to the eye and to a light, n is the vertex normal, and N is n after the normal map.
/// R is V mirrored in N. sat clamps to between 0 and 1. C is a light's colour times its attenuation; the sun is a
/// light. A(d) is the ambient light from a direction: the item's `AmbientCube` or the scene's, plus the ambient lights.
/// A name in brackets is the strength of that `Mask` of the material.
///
///     b, a    = the base texel and its alpha, after the wrinkles and then the detail
///     albedo  = mix(b, mix(b x colour, colour, tint_over_base), [tint]) x the vertex's colour, with the iris over it
///     t       = sat(N.L), or sat(N.L / 2 + 1/2) for half-Lambert shading
///     D       = 2 x light_warp at (t, 1/2); with no such map t, or t^2 for half-Lambert shading
///     light   = emissive + ambient x A(N) + diffuse x the sum of C x D
///     g       = [glow] x sat(mix(glow_at_edge, 1, sat(n.V)^glow_exponent))
///     surface = mix(albedo x light, albedo x glow_tint, g)
///
///     s       = sat(1 - N.V)^2
///     F       = piecewise linear through the three of `fresnel`, at s = 0, 1/2 and 1
///     X       = the texel of highlight_map, or all ones
///     k       = 1 + exponent_scale x X.r, or specular_exponent if that scale is 0
///     S       = [specular_mask] x highlight_boost x the sum of C x sat(N.L) x sat(R.L)^k x W
///     W       = highlight_warp at (sat(R.L)^k, F); with no such map, F
///     q       = s^2, times X.a if rim_masked
///     S       = max(S, q x the sum of C x sat(N.L) x sat(R.L)^rim_exponent) + A(V) x rim_boost x sat(q x N.z)
///               if rim_exponent is above 0
///     shine   = S x highlight_tint, times mix(1, b, X.g) if base_tints_highlight
///
///     e       = environment at R x environment_tint x [reflection] x mix(1, F, reflection_fresnel)
///     e       = mix(e, e^2, reflection_contrast)
///     e       = mix(e.(0.299, 0.587, 0.114), e, reflection_saturation)
///
///     rgb     = surface + shine + e, and an unlit material has a light of 1, no glow and no shine
///
/// With `linear_light`, the textures that are marked as colours are decoded from sRGB, as the base, the iris and the
/// environment are; `Renderer` uses the exact curve for a material with these terms, and a power of 2.2 without.
/// The other textures, every alpha and every number here are used as they are. A texture is read at the
/// material's transformed UV and at its frame 0, unless it says otherwise; the two warps are clamped at their edges.
#pragma once

#include <mdlrt/engine/material.hpp>

#include <array>
#include <optional>

namespace mdlrt {

/// What a detail texel does. d is its colour times `detail_tint`, da its alpha, and f is `detail_factor`.
enum class DetailBlend : std::uint8_t {
    modulate,          ///< b x mix(1, 2d, f). In this blend alone the texel is never decoded.
    add,               ///< b + f d
    over,              ///< mix(b, d, f da)
    fade,              ///< b and a mix to d and da by f.
    under,             ///< mix(b, d, f (1 - a)), and then a = da.
    glow,              ///< Adds f d to the lit colour.
    threshold_glow,    ///< Adds sat(1 + (d - 1) / f) to the lit colour or, if f < 1/2, sat(4 f (d - 1/2)).
    modulate_by_base,  ///< b x mix(1, 2 mix(d.r, da, a), f)
    multiply,          ///< b and a mix to b d and a da by f.
    multiply_alpha,    ///< a mixes to a da by f.
};

/// How a material with an iris is shaded. Its "right" and "up" are the directions in which the two planes of
/// `iris_projection` fall, and m is the unit direction from `DrawItem::eye_centre` to the pixel.
enum class EyeShading : std::uint8_t {
    plain,    ///< By the mesh's normals.
    painted,  ///< n = N = unit(m less half its part along up).
    /// The iris lies under a cornea. N = unit(m less half its part along right), and in place of the sum above:
    ///
    ///     p       = the projected iris coordinate, less 1/2
    ///     K       = cornea at 2p + 1/2, or (1/2, 1/2, 0) with no such map
    ///     frame   = unit(up x m), m x that, and m; (x, y, z) is -V in that frame
    ///     p       = p - (-x, y) x K.b x parallax / (1 - z)
    ///     I       = iris at 1/2 + p x mix(1, sat(|p| / 0.2), dilation)
    ///     R       = V mirrored in unit((K.rg - 1/2) x cornea_bump + I.a / 10, 1), which is given in that frame
    ///     light   = as above, times mix(occlusion_colour, 1, occlusion)
    ///     rgb     = (I.rgb + I.a / 10 + environment at R x environment_tint) x light + the sum of C x sat(R.L)^128
    refracting,
};

/// A plain value that borrows its textures. The library never gives a material and its terms more than 12 at once.
struct ExtraTerms {
    /// With w from `DrawList::wrinkles`, b becomes (1 - |w|) b + sat(-w) x the first + sat(w) x the second.
    /// Colours. Both are set, or neither.
    const Texture* wrinkle_colours[2] = {};
    const Texture* wrinkle_normals[2] = {};  ///< Likewise, for the red, green and blue of the normal map's texel.
    const Texture* detail = nullptr;         ///< A colour.
    const Texture* light_warp = nullptr;
    const Texture* highlight_map = nullptr;
    const Texture* highlight_warp = nullptr;
    const Texture* reflection_mask = nullptr;  ///< Takes the place of `Material::mask`, for the reflection alone.
    const Texture* cornea = nullptr;
    const Texture* occlusion = nullptr;  ///< A colour; null is white.

    int detail_frame = 0;
    glm::vec3 detail_transform[2] = {{1, 0, 0}, {0, 1, 0}};  ///< Like `uv_transform`, from the mesh's own UV.
    glm::vec3 detail_tint{1.0F};
    float detail_factor = 1.0F;
    float tint_over_base = 0.0F;
    float glow_at_edge = 1.0F;
    float glow_exponent = 1.0F;

    glm::vec3 fresnel{1.0F};
    std::optional<glm::vec3> highlight_tint;  ///< Empty means `Material::specular`.
    float highlight_boost = 1.0F;
    float exponent_scale = 0.0F;
    float rim_exponent = 0.0F;
    float rim_boost = 0.0F;

    float reflection_fresnel = 0.0F;
    float reflection_contrast = 0.0F;
    float reflection_saturation = 1.0F;

    float parallax = 0.0F;
    float dilation = 0.0F;
    float cornea_bump = 1.0F;
    glm::vec3 occlusion_colour{0.0F};

    DetailBlend detail_blend = DetailBlend::modulate;
    EyeShading eye = EyeShading::plain;
    /// Whether a detail that adds to the lit colour adds to `surface`, and not to albedo x light within it.
    bool detail_after_glow = false;
    bool base_tints_highlight = false;
    bool rim_masked = false;
    /// In S, sat(N.H)^k for a light with N.L above 0 takes the place of sat(N.L) x sat(R.L)^k. H is unit(L + V).
    bool half_vector_highlight = false;
    bool invert_reflection_mask = false;  ///< 1 - [reflection] takes its place, unless that mask is off.
    bool bump_reflection_only = false;    ///< The normal map bends e alone; all else has N = n.
    bool reflection_is_opacity = false;   ///< The alpha of the environment's texel multiplies the fragment's.

    /// All of the above, null or not.
    [[nodiscard]] constexpr std::array<const Texture*, 11> textures() const noexcept {
        return {wrinkle_colours[0], wrinkle_colours[1], wrinkle_normals[0], wrinkle_normals[1], detail,
                light_warp,         highlight_map,      highlight_warp,     reflection_mask,    cornea,
                occlusion};
    }

    bool operator==(const ExtraTerms&) const = default;
};

}  // namespace mdlrt
