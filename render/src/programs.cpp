#include "programs.hpp"

#include "page.hpp"
#include "shaders.hpp"

#include <array>
#include <bit>

namespace mdlrt::detail::render {
namespace {

constexpr std::array<const char*, block_count> block_names{"Scene", "Batch"};

/// A number that the shader knows by name.
struct Constant {
    template <class Number>
    constexpr Constant(const char* its_name, Number number) : name(its_name), value(static_cast<int>(number)) {}

    const char* name;
    int value;
};

constexpr Constant samplers[]{
    {"base_map", base_unit},
    {"lightmap", lightmap_unit},
    {"normal_map", normal_unit},
    {"environment_map", environment_unit},
    {"mask_map", mask_unit},
    {"iris_map", iris_unit},
    {"detail_map", detail_unit},
    {"light_warp", light_warp_unit},
    {"highlight_map", highlight_unit},
    {"highlight_warp", highlight_warp_unit},
    {"compressed_map", compressed_unit},
    {"stretched_map", stretched_unit},
    {"compressed_normal_map", compressed_normal_unit},
    {"stretched_normal_map", stretched_normal_unit},
    {"cornea_map", cornea_unit},
    {"occlusion_map", occlusion_unit},
    {"reflection_mask", reflection_mask_unit},
    {"shadow_map", shadow_unit},
    {"page", page_unit},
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
    {"CUBE_TEXELS", cube_faces},
    {"OWN_TEXELS", texels_in(sizeof(OwnRecord))},
    {"OWN_IRIS", texels_in(offsetof(OwnRecord, iris_projection))},
    {"OWN_EYE_CENTRE", texels_in(offsetof(OwnRecord, eye_centre))},
    {"OWN_TABLE", texels_in(offsetof(OwnRecord, table))},
    {"DRAWN_LAYER", drawn_layer},
    {"HIDDEN_LAYER", hidden_layer},
    {"MASK_FULL", Mask::full},
    {"MASK_BASE_ALPHA", Mask::base_alpha},
    {"MASK_INVERSE_BASE_ALPHA", Mask::inverse_base_alpha},
    {"MASK_NORMAL_ALPHA", Mask::normal_alpha},
    {"MASK_TEXTURE", Mask::mask_texture},
    {"DETAIL_MODULATE", DetailBlend::modulate},
    {"DETAIL_ADD", DetailBlend::add},
    {"DETAIL_OVER", DetailBlend::over},
    {"DETAIL_FADE", DetailBlend::fade},
    {"DETAIL_UNDER", DetailBlend::under},
    {"DETAIL_GLOW", DetailBlend::glow},
    {"DETAIL_THRESHOLD_GLOW", DetailBlend::threshold_glow},
    {"DETAIL_MODULATE_BY_BASE", DetailBlend::modulate_by_base},
    {"DETAIL_MULTIPLY", DetailBlend::multiply},
    {"DETAIL_MULTIPLY_ALPHA", DetailBlend::multiply_alpha},
    {"CURVE_NONE", Curve::none},
    {"CURVE_POWER", Curve::power},
    {"CURVE_SRGB", Curve::srgb},
    {"EYE_PLAIN", EyeShading::plain},
    {"EYE_PAINTED", EyeShading::painted},
    {"EYE_REFRACTING", EyeShading::refracting},
    {"VIEW_UV", SurfaceView::uv},
    {"VIEW_BONE_WEIGHTS", SurfaceView::bone_weights},
    {"FOG_LINEAR", Fog::Mode::linear},
    {"FOG_EXPONENTIAL", Fog::Mode::exponential},
};

/// The start of a driver's complaint is enough for a message.
constexpr std::size_t longest_log = 1024;

/// `varying` is "out" for the vertex stage and "in" for the fragment stage.
std::string preamble(const Features& features, const char* varying) {
    std::string text = std::string{"#version 330 core\n#define VARYING "} + varying + "\n";
    const auto define = [&](const char* name, int value) {
        text.append("#define ").append(name).append(" ").append(std::to_string(value)).append("\n");
    };
    const auto values = std::bit_cast<FeatureValues>(features);
    for (std::size_t index = 0; index < values.size(); ++index)
        define(feature_names[index], values[index]);
    for (const Constant& constant : constants)
        define(constant.name, constant.value);
    return text + blocks_glsl;
}

std::string fragment_source(const Features& features) {
    const std::string start = preamble(features, "in") + pixel_glsl + texels_glsl;
    if (features.view != SurfaceView::shaded) return start + views_glsl;
    return start + lights_glsl + reflection_glsl + eye_glsl + shadow_glsl + fragment_glsl;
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

Programs::~Programs() {
    for (const auto& entry : programs_)
        gl_.DeleteProgram(entry.second);
}

GLuint Programs::find(const Features& features) {
    GLuint& program = programs_[std::bit_cast<FeatureValues>(features)];
    if (program == 0) program = build(features);
    return program;
}

GLuint Programs::build(const Features& features) const {
    const std::string vertex = preamble(features, "out") + vertex_glsl, fragment = fragment_source(features);
    const GLuint program = gl_.CreateProgram();
    std::string log = attach_stage(gl_, program, GL_VERTEX_SHADER, vertex);
    log += attach_stage(gl_, program, GL_FRAGMENT_SHADER, fragment);
    gl_.LinkProgram(program);
    GLint linked = 0;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        log += log_of(program, gl_.GetProgramInfoLog);
        gl_.DeleteProgram(program);
        throw Error{ErrorCode::unsupported, "OpenGL", "the driver refuses a shader: " + log};
    }

    cache_.use_program(program);
    for (const Constant& sampler : samplers)
        gl_.Uniform1i(gl_.GetUniformLocation(program, sampler.name), sampler.value);
    for (GLuint block = 0; block < block_count; ++block) {
        const GLuint index = gl_.GetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX) gl_.UniformBlockBinding(program, index, block);
    }
    return program;
}

}  // namespace mdlrt::detail::render
