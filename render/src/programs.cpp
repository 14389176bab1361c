#include "programs.hpp"

#include "page.hpp"
#include "shaders.hpp"

#include <array>
#include <bit>

namespace mdlrt::detail::render {
namespace {

constexpr std::array feature_names{"PAGED_STREAM", "LONG_STREAM", "FOUR_BONES", "THREE_BONES",  "LIT",
                                   "LIGHTMAP",     "NORMAL_MAP",  "SPECULAR",   "LINEAR_LIGHT", "CUBE_MAP",
                                   "SPHERE_MAP",   "MASK",        "IRIS",       "ALPHA_TEST",   "FOG"};
constexpr std::array<const char*, block_count> block_names{"Scene", "Batch"};
constexpr std::array<const char*, unit_count> sampler_names{"base_map", "lightmap", "normal_map", "environment_map",
                                                            "mask_map", "iris_map", "page"};

/// A number that the shader knows by name.
struct Constant {
    template <class Number>
    constexpr Constant(const char* its_name, Number number) : name(its_name), value(static_cast<int>(number)) {}

    const char* name;
    int value;
};

constexpr Constant constants[]{
    {"POSITION_INPUT", position_input},
    {"NORMAL_INPUT", normal_input},
    {"UV_INPUT", uv_input},
    {"COLOUR_INPUT", colour_input},
    {"LIGHTMAP_UV_INPUT", lightmap_uv_input},
    {"TANGENT_INPUT", tangent_input},
    {"BITANGENT_INPUT", bitangent_input},
    {"WEIGHTS_INPUT", weights_input},
    {"BONES_INPUT", bones_input},
    {"MOST_BONES", most_bones},
    {"MATRIX_TEXELS", texels_in(sizeof(Matrix34))},
    {"VERTEX_TEXELS", texels_in(sizeof(StreamVertex))},
    {"LIGHT_TEXELS", texels_in(sizeof(LightRecord))},
    {"RECORD_TEXELS", texels_in(sizeof(InstanceRecord))},
    {"RECORD_COLOUR", texels_in(offsetof(InstanceRecord, colour))},
    {"RECORD_LINKS", texels_in(offsetof(InstanceRecord, links))},
    {"RECORD_IRIS", texels_in(offsetof(InstanceRecord, iris_projection))},
    {"MASK_FULL", Mask::full},
    {"MASK_BASE_ALPHA", Mask::base_alpha},
    {"MASK_INVERSE_BASE_ALPHA", Mask::inverse_base_alpha},
    {"MASK_NORMAL_ALPHA", Mask::normal_alpha},
    {"MASK_TEXTURE", Mask::mask_texture},
    {"FOG_LINEAR", Fog::Mode::linear},
    {"FOG_EXPONENTIAL", Fog::Mode::exponential},
};

/// The start of a driver's complaint is enough for a message.
constexpr std::size_t longest_log = 1024;

std::uint32_t variant_of(const Features& features) {
    const auto flags = std::bit_cast<std::array<bool, feature_names.size()>>(features);
    std::uint32_t variant = 0;
    for (std::size_t bit = 0; bit < flags.size(); ++bit)
        variant |= std::uint32_t{flags[bit]} << bit;
    return variant;
}

std::string preamble(std::uint32_t variant) {
    std::string text = "#version 330 core\n";
    const auto define = [&](const char* name, int value) {
        text.append("#define ").append(name).append(" ").append(std::to_string(value)).append("\n");
    };
    for (std::size_t bit = 0; bit < feature_names.size(); ++bit)
        define(feature_names[bit], static_cast<int>(variant >> bit & 1));
    for (const Constant& constant : constants)
        define(constant.name, constant.value);
    return text + blocks_glsl;
}

std::string log_of(GLuint object, PFNGLGETSHADERINFOLOGPROC get_log) {
    std::array<char, longest_log> text{};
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
        .paged_stream = item.stream.count != 0 && item.stream.count <= longest_paged_stream,
        .long_stream = item.stream.count > longest_paged_stream,
        .four_bones = skinned && layout.bone_format == BoneFormat::four_floats,
        .three_bones = skinned && layout.bone_format == BoneFormat::three_bytes,
        .lit = lit,
        .lightmap = lit && mesh && material.lightmap != nullptr && layout.lightmap_uv,
        .normal_map = mesh && material.normal_map != nullptr && layout.tangent,
        .specular = lit && material.specular != glm::vec3{0.0F},
        .linear_light = material.linear_light,
        .cube_map = reflects && material.environment->faces == cube_faces,
        .sphere_map = reflects && material.environment->faces != cube_faces,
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

GLuint Programs::find(const Features& features) {
    const std::uint32_t variant = variant_of(features);
    GLuint& program = programs_[variant];
    if (program == 0) program = build(variant);
    return program;
}

GLuint Programs::build(std::uint32_t variant) const {
    const std::string shared = preamble(variant);
    const GLuint program = gl_.CreateProgram();
    std::string log = attach_stage(gl_, program, GL_VERTEX_SHADER, shared + vertex_glsl);
    log += attach_stage(gl_, program, GL_FRAGMENT_SHADER, shared + fragment_glsl);
    gl_.LinkProgram(program);
    GLint linked = 0;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        log += log_of(program, gl_.GetProgramInfoLog);
        gl_.DeleteProgram(program);
        throw Error{ErrorCode::unsupported, "OpenGL", "the driver refuses a shader: " + log};
    }

    cache_.use_program(program);
    for (GLuint unit = 0; unit < unit_count; ++unit)
        gl_.Uniform1i(gl_.GetUniformLocation(program, sampler_names[unit]), static_cast<GLint>(unit));
    for (GLuint block = 0; block < block_count; ++block) {
        const GLuint index = gl_.GetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX) gl_.UniformBlockBinding(program, index, block);
    }
    return program;
}

}  // namespace mdlrt::detail::render
