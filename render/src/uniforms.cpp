#include "uniforms.hpp"

#include <algorithm>

namespace mdlrt::detail {
namespace {

// The two structs are the blocks of shaders.hpp in std140 layout, where a bool takes four bytes.
struct SceneBlock {
    glm::mat4 view, world_to_clip;
    glm::vec4 eye, ambient, sun_colour, to_sun;
    glm::vec3 fog_colour;
    GLint fog_mode;
    float fog_start, fog_end, fog_density, padding;
};

struct ItemBlock {
    Matrix34 transform;
    glm::vec4 colour;
    glm::vec3 diffuse;
    float alpha_cutoff;
    glm::vec3 ambient;
    GLint last_bone;
    glm::vec3 emissive;
    GLint light_count;
    glm::vec3 glow_tint;
    GLint half_lambert;
    glm::vec3 environment_tint;
    GLint additive;
    glm::vec3 specular;
    float specular_exponent;
    glm::vec4 uv_transform[2], iris_projection[2];
    glm::vec4 light_position[3], light_colour[3];
    GLint glow, reflection, specular_mask, tint;
    GLint has_normal, has_uv, has_colour, has_bitangent;
    GLint base_is_opacity, opaque_iris, opaque, padding;
};

constexpr std::uint32_t most_bones = 256;
constexpr GLsizeiptr palette_bytes = most_bones * sizeof(Matrix34);
static_assert(sizeof(SceneBlock) == 14 * 16 && sizeof(ItemBlock) == 23 * 16);
static_assert(palette_bytes <= 16384, "the largest block that OpenGL 3.3 guarantees");

SceneBlock block_of(const Camera& camera, const DrawList& list) {
    const glm::mat4 view = camera.view();
    return {view,
            camera.projection() * view,
            {camera.position, 1.0F},
            {list.ambient, 0.0F},
            {list.sun_colour, 0.0F},
            {list.to_sun, 0.0F},
            list.fog.colour,
            static_cast<GLint>(list.fog.mode),
            list.fog.start,
            list.fog.end,
            list.fog.density};
}

ItemBlock block_of(const DrawItem& item, const DrawList& list) {
    const Material& material = item.material;
    const bool streamed = item.stream.count != 0;
    ItemBlock block{
        .transform = item.transform,
        .colour = material.colour,
        .diffuse = material.diffuse,
        .alpha_cutoff = material.alpha_cutoff,
        .ambient = material.ambient,
        .last_bone = static_cast<GLint>(std::min(item.palette.count, most_bones)) - 1,
        .emissive = material.emissive,
        .light_count = static_cast<GLint>(std::min(item.lights.count, 3U)),
        .glow_tint = material.glow_tint,
        .half_lambert = material.shading == Shading::half_lambert,
        .environment_tint = material.environment_tint,
        .additive = material.blend == Blend::additive,
        .specular = material.specular,
        .specular_exponent = material.specular_exponent,
        .uv_transform = {{material.uv_transform[0], 0.0F}, {material.uv_transform[1], 0.0F}},
        .iris_projection = {material.iris_projection[0], material.iris_projection[1]},
        .glow = static_cast<GLint>(material.glow),
        .reflection = static_cast<GLint>(material.reflection),
        .specular_mask = static_cast<GLint>(material.specular_mask),
        .tint = static_cast<GLint>(material.tint),
        .has_normal = streamed || item.layout.normal,
        .has_uv = streamed || item.layout.uv,
        .has_colour = streamed,
        .has_bitangent = static_cast<bool>(item.layout.bitangent),
        .base_is_opacity = material.base_is_opacity,
        .opaque_iris = material.opaque_iris,
        .opaque = material.blend == Blend::opaque,
    };
    for (int index = 0; index < block.light_count; ++index) {
        const Light& light = list.lights[item.lights.first + index];
        block.light_position[index] = {light.position, std::max(0.1F, light.radius)};
        block.light_colour[index] = {light.colour, light.ambient_only ? 1.0F : 0.0F};
    }
    return block;
}

}  // namespace

Uniforms::Uniforms(const Gl& gl) : gl_(gl) {
    gl.GenBuffers(1, &buffer_);
    gl.GetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment_);
}

Uniforms::~Uniforms() {
    gl_.DeleteBuffers(1, &buffer_);
}

template <class T>
GLintptr Uniforms::append(std::span<const T> values) {
    const std::size_t offset = (bytes_.size() + alignment_ - 1) / alignment_ * alignment_;
    bytes_.resize(offset + values.size_bytes());
    std::copy_n(std::as_bytes(values).data(), values.size_bytes(), bytes_.data() + offset);
    return static_cast<GLintptr>(offset);
}

void Uniforms::upload(const Camera& camera, const DrawList& list, std::span<const std::uint32_t> run) {
    bytes_.clear();
    offsets_.clear();
    const SceneBlock scene = block_of(camera, list);
    append(std::span{&scene, 1});

    Range palette;  // The last one appended: the meshes of one instance often share it.
    GLintptr palette_offset = 0;
    for (const std::uint32_t index : run) {
        const DrawItem& item = list.items[index];
        if (item.palette.count != 0 && (item.palette.first != palette.first || item.palette.count != palette.count)) {
            palette = item.palette;
            palette_offset =
                append(std::span{list.palettes}.subspan(palette.first, std::min(palette.count, most_bones)));
        }
        const ItemBlock block = block_of(item, list);
        offsets_.push_back({append(std::span{&block, 1}), palette_offset});
    }

    // A bound range must cover its whole block, however few bones the last palette has.
    gl_.BindBuffer(GL_UNIFORM_BUFFER, buffer_);
    gl_.BufferData(GL_UNIFORM_BUFFER, std::ssize(bytes_) + palette_bytes, nullptr, GL_STREAM_DRAW);
    gl_.BufferSubData(GL_UNIFORM_BUFFER, 0, std::ssize(bytes_), bytes_.data());
    gl_.BindBufferRange(GL_UNIFORM_BUFFER, scene_block, buffer_, 0, sizeof(SceneBlock));
}

void Uniforms::bind(std::size_t place) const {
    const Offsets& offsets = offsets_[place];
    gl_.BindBufferRange(GL_UNIFORM_BUFFER, item_block, buffer_, offsets.item, sizeof(ItemBlock));
    if (place == 0 || offsets.palette != offsets_[place - 1].palette)
        gl_.BindBufferRange(GL_UNIFORM_BUFFER, palette_block, buffer_, offsets.palette, palette_bytes);
}

}  // namespace mdlrt::detail
