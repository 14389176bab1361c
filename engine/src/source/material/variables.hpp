// A material's parameters as numbers, which shading reads and proxies write. Plain values; all are finite.
#pragma once

#include <mdlrt/loader/source/material.hpp>

#include <array>
#include <optional>

namespace mdlrt::source::runtime {

struct Variable {
    enum class Type : std::uint8_t {
        undeclared,  ///< It reads as 0, and takes the type of what is written to it.
        number,
        vector,
        transform,
        texture,  ///< Its number is 1 if it names a file, and 0 if it names a picture that the game makes.
    };

    Type type = Type::undeclared;
    /// A number fills all three. Of a transform, this and the next are its rows.
    glm::vec3 value{0.0F};
    glm::vec3 second_row{0.0F};
    bool given = false;  ///< By the file or by a proxy.

    static constexpr Variable of(float number) noexcept { return {Type::number, glm::vec3{number}}; }
    static constexpr Variable of(const glm::vec3& vector) noexcept { return {Type::vector, vector}; }
    static Variable of(const glm::mat3& uv) noexcept {
        return {Type::transform, {uv[0][0], uv[1][0], uv[2][0]}, {uv[0][1], uv[1][1], uv[2][1]}};
    }
    /// The parameter of that name, in lower case. With no `type`, its text decides.
    static Variable read(const Vmt& vmt, std::string_view name, Type type = Type::undeclared);

    bool operator==(const Variable&) const = default;
};

struct ShaderParameter {
    std::string_view name;
    Variable unset;
};

inline constexpr Variable unset_texture{Variable::Type::texture}, unset_zero = Variable::of(0.0F),
                                                                  unset_one = Variable::of(1.0F);
inline constexpr Variable unset_white = Variable::of(glm::vec3{1.0F});
inline constexpr Variable unset_transform{Variable::Type::transform, {1, 0, 0}, {0, 1, 0}};

/// Every parameter that shading reads.
inline constexpr ShaderParameter shader_parameters[] = {
    // Colour
    {"$basetexture", unset_texture},
    {"$frame", unset_zero},
    {"$basetexturetransform", unset_transform},
    {"$color", unset_white},
    {"$color2", unset_white},
    {"$blendtintbybasealpha", unset_zero},
    {"$blendtintcoloroverbase", unset_zero},
    // Opacity and state
    {"$alpha", unset_one},
    {"$translucent", unset_zero},
    {"$additive", unset_zero},
    {"$alphatest", unset_zero},
    {"$alphatestreference", unset_zero},
    {"$nocull", unset_zero},
    {"$no_draw", unset_zero},
    {"$ignorez", unset_zero},
    {"$nofog", unset_zero},
    {"$wireframe", unset_zero},
    // Light
    {"$halflambert", unset_zero},
    {"$lightwarptexture", unset_texture},
    {"$bumpmap", unset_texture},
    {"$bumpframe", unset_zero},
    // Reflection
    {"$envmap", unset_texture},
    {"$envmaptint", unset_white},
    {"$envmapmask", unset_texture},
    {"$basealphaenvmapmask", unset_zero},
    {"$normalmapalphaenvmapmask", unset_zero},
    {"$envmapcontrast", unset_zero},
    {"$envmapsaturation", unset_one},
    {"$envmapfresnel", unset_zero},
    {"$invertphongmask", unset_zero},
    // Highlight and rim
    {"$phong", unset_zero},
    {"$phongdisablehalflambert", unset_zero},
    {"$basemapalphaphongmask", unset_zero},
    {"$phongboost", unset_one},
    {"$phongtint", Variable::of(glm::vec3{0.0F})},
    {"$phongalbedotint", unset_zero},
    {"$phongfresnelranges", Variable::of(glm::vec3{0.0F, 0.5F, 1.0F})},
    {"$phongexponent", unset_zero},
    {"$phongexponentfactor", unset_zero},
    {"$phongexponenttexture", unset_texture},
    {"$phongwarptexture", unset_texture},
    {"$rimlight", unset_zero},
    {"$rimlightexponent", Variable::of(4.0F)},
    {"$rimlightboost", unset_one},
    {"$rimmask", unset_zero},
    // Glow
    {"$selfillum", unset_zero},
    {"$selfillumtint", unset_white},
    {"$selfillummask", unset_texture},
    {"$selfillumfresnel", unset_zero},
    {"$selfillumfresnelminmaxexp", Variable::of(glm::vec3{0.0F, 1.0F, 1.0F})},
    // Detail and wrinkles
    {"$detail", unset_texture},
    {"$detailframe", unset_zero},
    {"$detailscale", Variable::of(glm::vec3{4.0F})},
    {"$detailtexturetransform", unset_transform},
    {"$detailtint", unset_white},
    {"$detailblendmode", unset_zero},
    {"$detailblendfactor", unset_one},
    {"$compress", unset_texture},
    {"$stretch", unset_texture},
    {"$bumpcompress", unset_texture},
    {"$bumpstretch", unset_texture},
    // Eyes
    {"$iris", unset_texture},
    {"$corneatexture", unset_texture},
    {"$corneabumpstrength", unset_one},
    {"$parallaxstrength", Variable::of(0.25F)},
    {"$dilation", Variable::of(0.5F)},
    {"$glossiness", unset_one},
    {"$ambientoccltexture", unset_texture},
    {"$ambientocclcolor", Variable::of(glm::vec3{0.33F})},
    // Other shaders
    {"$texture2", unset_texture},
    {"$frame2", unset_zero},
    {"$texture2transform", unset_transform},
    {"$emissiontexture", unset_texture},
    {"$normalmap", unset_texture},
    {"$refracttint", unset_white},
};
inline constexpr std::size_t shader_parameter_count = std::size(shader_parameters);

/// `shader_parameter_count` if there is none of that name, in lower case.
constexpr std::size_t find_shader_parameter(std::string_view name) noexcept {
    std::size_t index = 0;
    while (index < shader_parameter_count && shader_parameters[index].name != name)
        ++index;
    return index;
}

/// A shader parameter's place in the table, found from its name as the program is compiled.
struct ParameterName {
    consteval ParameterName(const char* name) : index(find_shader_parameter(name)) {
        if (index == shader_parameter_count) throw Error{};
    }
    std::size_t index;
};

/// The value of each of `shader_parameters`.
struct ShaderValues {
    explicit ShaderValues(const Vmt& vmt);

    [[nodiscard]] const Variable& operator[](ParameterName name) const noexcept { return all[name.index]; }
    [[nodiscard]] float number(ParameterName name) const noexcept { return all[name.index].value.x; }
    [[nodiscard]] bool flag(ParameterName name) const noexcept { return number(name) != 0.0F; }
    [[nodiscard]] glm::vec3 vector(ParameterName name) const noexcept { return all[name.index].value; }

    std::array<Variable, shader_parameter_count> all;
};

/// Keeps a value so small that the product of two, or of three, is still finite.
[[nodiscard]] glm::vec3 tamed(const glm::vec3& value) noexcept;

}  // namespace mdlrt::source::runtime
