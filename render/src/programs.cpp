#include "programs.hpp"

#include "shaders.hpp"

#include <array>
#include <bit>

namespace mdlrt::detail {
namespace {

constexpr std::array feature_names{"FOUR_BONES", "THREE_BONES",  "LIT",      "LIGHTMAP",   "NORMAL_MAP",
                                   "SPECULAR",   "LINEAR_LIGHT", "CUBE_MAP", "SPHERE_MAP", "MASK",
                                   "IRIS",       "ALPHA_TEST",   "FOG"};
constexpr std::array<const char*, block_count> block_names{"Scene", "Item", "Palette"};
constexpr std::array<const char*, unit_count> sampler_names{"base_map",        "lightmap", "normal_map",
                                                            "environment_map", "mask_map", "iris_map"};

std::uint32_t variant_of(const Features& features) {
    const auto flags = std::bit_cast<std::array<bool, feature_names.size()>>(features);
    std::uint32_t variant = 0;
    for (std::size_t bit = 0; bit < flags.size(); ++bit)
        variant |= std::uint32_t{flags[bit]} << bit;
    return variant;
}

std::string preamble(std::uint32_t variant) {
    std::string text = "#version 330 core\n";
    for (std::size_t bit = 0; bit < feature_names.size(); ++bit)
        text.append("#define ").append(feature_names[bit]).append((variant >> bit & 1) != 0 ? " 1\n" : " 0\n");
    return text + shader_blocks;
}

std::string log_of(GLuint object, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::array<char, 1024> text{};
    get_log(object, static_cast<GLsizei>(text.size()), nullptr, text.data());
    return text.data();
}

/// Returns what the compiler said.
std::string attach_stage(const Gl& gl, GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = gl.CreateShader(stage);
    const char* const text = source.c_str();
    gl.ShaderSource(shader, 1, &text, nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
    return log_of(shader, gl.GetShaderInfoLog);
}

}  // namespace

Features Features::of(const DrawItem& item, const Fog& fog) {
    const Material& material = item.material;
    const VertexLayout& layout = item.layout;
    const bool mesh = item.geometry != nullptr;
    const bool skinned = mesh && item.palette.count != 0 && layout.weights && layout.bones;
    const bool lit = material.shading != Shading::unlit;
    const bool reflects = material.environment != nullptr && material.reflection != Mask::off;
    return {
        .four_bones = skinned && layout.bone_format == BoneFormat::four_floats,
        .three_bones = skinned && layout.bone_format == BoneFormat::three_bytes,
        .lit = lit,
        .lightmap = lit && mesh && material.lightmap != nullptr && layout.lightmap_uv,
        .normal_map = mesh && material.normal_map != nullptr && layout.tangent,
        .specular = lit && material.specular != glm::vec3{0.0F},
        .linear_light = material.linear_light,
        .cube_map = reflects && material.environment->faces == 6,
        .sphere_map = reflects && material.environment->faces != 6,
        .mask = material.mask != nullptr,
        .iris = material.iris != nullptr,
        .alpha_test = material.alpha_cutoff >= 0.0F,
        .fog = material.fog && fog.mode != Fog::Mode::off,
    };
}

Programs::~Programs() {
    for (const auto& entry : programs_)
        gl_.DeleteProgram(entry.second);
}

void Programs::use(const Features& features) {
    const std::uint32_t variant = variant_of(features);
    GLuint& program = programs_[variant];
    if (program == 0) program = build(variant);
    gl_.UseProgram(program);
}

GLuint Programs::build(std::uint32_t variant) const {
    const std::string shared = preamble(variant);
    const GLuint program = gl_.CreateProgram();
    std::string log = attach_stage(gl_, program, GL_VERTEX_SHADER, shared + vertex_shader);
    log += attach_stage(gl_, program, GL_FRAGMENT_SHADER, shared + fragment_shader);
    gl_.LinkProgram(program);
    GLint linked = 0;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        log += log_of(program, gl_.GetProgramInfoLog);
        gl_.DeleteProgram(program);
        throw Error{ErrorCode::unsupported, "OpenGL", "the driver refuses a shader: " + log};
    }

    gl_.UseProgram(program);
    for (GLuint unit = 0; unit < unit_count; ++unit)
        gl_.Uniform1i(gl_.GetUniformLocation(program, sampler_names[unit]), static_cast<GLint>(unit));
    for (GLuint block = 0; block < block_count; ++block) {
        const GLuint index = gl_.GetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX) gl_.UniformBlockBinding(program, index, block);
    }
    return program;
}

}  // namespace mdlrt::detail
