// What Source's shaders and their parameters mean in the one material description.
#pragma once

#include "source/material/variables.hpp"

#include <mdlrt/engine/extra_terms.hpp>

#include <functional>

namespace mdlrt::source::runtime {

enum class Shader : std::uint8_t {
    vertex_lit,
    unlit,
    two_texture,
    eyes,
    eye_refract,
    teeth,
    // The rest are drawn by stand-ins.
    physical,
    refracting,
    other_unlit,
    other_lit,
    unknown,  ///< A mod's own, or a slip of the keyboard.
};

/// `name` is as `Vmt::shader`.
[[nodiscard]] Shader shader_called(std::string_view name) noexcept;
[[nodiscard]] constexpr bool has_stand_in(Shader shader) noexcept {
    return shader >= Shader::physical;
}

/// Gives the texture of one of `shader_parameters`, by its index. Null if there is none to be had.
using TextureSource = std::function<const Texture*(std::size_t parameter)>;

struct Shaded {
    Material material;  ///< Does not point to the next.
    ExtraTerms extra;
    /// The mask of a reflection, even if there is no map to reflect until the host supplies one.
    Mask reflection = Mask::off;
};

/// Asks only for the textures that the material uses. Allocates nothing, unless `texture` does.
[[nodiscard]] Shaded shade(Shader shader, const ShaderValues& values, const TextureSource& texture);

/// For a material that is missing, or is not loaded.
[[nodiscard]] Material neutral_material() noexcept;

}  // namespace mdlrt::source::runtime
