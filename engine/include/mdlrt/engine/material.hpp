/// How a surface is shaded, in terms that serve both games. A plain value that borrows its textures: in a draw
/// list, the list keeps them alive.
///
///     albedo = base x colour, with the iris laid over it
///     light  = emissive + ambient x (scene ambient + ambient lights) + diffuse x (sun + point lights)
///     rgb    = mix(albedo x light, albedo x glow_tint, glow) + environment x environment_tint x reflection + specular
///
/// A lightmap takes the place of the scene's ambient light and sun. extra_terms.hpp has the whole sum, with the terms
/// that `extra` adds.
#pragma once

#include <mdlrt/loader/texture.hpp>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace mdlrt {

struct ExtraTerms;

enum class Blend : std::uint8_t {
    opaque,
    alpha,     ///< SRC_ALPHA, ONE_MINUS_SRC_ALPHA
    additive,  ///< SRC_ALPHA, ONE
};

enum class Shading : std::uint8_t { unlit, lambert, half_lambert };

/// Where the strength of an effect comes from.
enum class Mask : std::uint8_t { off, full, base_alpha, inverse_base_alpha, normal_alpha, mask_texture };

struct Material {
    const Texture* base = nullptr;  ///< Null is white.
    const Texture* lightmap = nullptr;
    const Texture* normal_map = nullptr;   ///< Red runs along +u and green along +v. Needs tangents.
    const Texture* environment = nullptr;  ///< A cube map by the world-space reflection, or a sphere map.
    const Texture* mask = nullptr;         ///< For `Mask::mask_texture`.
    const Texture* iris = nullptr;         ///< Projected by `iris_projection`.
    int base_frame = 0;
    int normal_frame = 0;

    glm::vec4 colour{1.0F};
    glm::vec3 diffuse{1.0F};
    glm::vec3 ambient{1.0F};
    glm::vec3 emissive{0.0F};
    glm::vec3 glow_tint{1.0F};
    glm::vec3 environment_tint{1.0F};
    glm::vec3 specular{0.0F};
    float specular_exponent = 16.0F;
    glm::vec3 uv_transform[2] = {{1, 0, 0}, {0, 1, 0}};  ///< u and v, each as a dot product with (u, v, 1).
    glm::vec4 iris_projection[2] = {};                   ///< Likewise, with the world position (x, y, z, 1).
    float alpha_cutoff = -1.0F;                          ///< Fragments whose alpha is at most this are dropped.

    Shading shading = Shading::lambert;
    Blend blend = Blend::opaque;
    Mask glow = Mask::off;
    Mask reflection = Mask::off;
    Mask specular_mask = Mask::full;
    Mask tint = Mask::full;        ///< How much of `colour`'s red, green and blue applies.
    bool base_is_opacity = false;  ///< Whether the base texture's alpha multiplies the fragment's.
    bool opaque_iris = false;      ///< The iris replaces the base, whatever its alpha.
    bool linear_light = false;     ///< Textures are sRGB and light is summed linearly; otherwise it is clamped to 1.
    bool two_sided = false;
    bool wireframe = false;  ///< Only the edges of each triangle, a little in front of its surface.
    bool depth_test = true;
    bool depth_write = true;
    bool fog = true;
    /// The material's file, or the texture that gives it its colour, could not be had, and a plain grey stands in.
    bool missing = false;
    const ExtraTerms* extra = nullptr;  ///< May be null. Borrowed as the textures are, and unchanged while it is.
};

}  // namespace mdlrt
