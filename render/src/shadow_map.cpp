#include "shadow_map.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace mdlrt::detail::render {
namespace {

/// Bounds are only an estimate of where skinned vertices go.
constexpr float ball_margin = 1.1F;
/// A light that is among the casters cannot see them all. It takes the cone of about 145 degrees towards their middle.
constexpr float widest_sine = 0.95F;
/// Of the ball's radius: how near to the light a caster can be.
constexpr float nearest_share = 0.02F;
/// Of that radius too. A light as near as this to the middle has no way to face, and looks down.
constexpr float middle_share = 0.25F;
/// Pushes a caster's depth back by its slope across the texels that shadow.glsl reads, so that it never shades itself.
constexpr GLfloat bias_slopes = 2.0F, bias_steps = 64.0F;
constexpr int smallest_side = 16;
constexpr GLfloat farthest_depth[]{1.0F, 1.0F, 1.0F, 1.0F};

struct LightView {
    glm::mat4 world_to_clip;
    float width;  ///< Of the whole map in the world, where clip space's w is 1.
};

glm::mat4 view_along(const glm::vec3& from, const glm::vec3& way) {
    const glm::vec3 up = std::abs(way.z) > std::abs(way.x) ? glm::vec3{1, 0, 0} : glm::vec3{0, 0, 1};
    return glm::translate(glm::lookAt(glm::vec3{0.0F}, way, up), -from);
}

LightView fit_light(const ShadowLight& light, const glm::vec3& centre, float radius) {
    if (!light.position)
        return {glm::ortho(-radius, radius, -radius, radius, -radius, radius) * view_along(centre, -light.to_light),
                2.0F * radius};
    const glm::vec3 way = centre - *light.position;
    const float range = glm::length(way);
    const float half_angle = std::asin(std::min(radius / range, widest_sine));
    const float nearest = std::max(range - radius, nearest_share * radius);
    return {glm::perspective(2.0F * half_angle, 1.0F, nearest, range + radius) *
                view_along(*light.position, range > middle_share * radius ? way : glm::vec3{0, 0, -1}),
            2.0F * std::tan(half_angle)};
}

/// For the length of a scope, draws into the map instead of the host's target.
class MapTarget {
public:
    MapTarget(const Gl& gl, GLuint framebuffer, int side)
        : gl_(gl), framebuffer_(gl.integer(GL_DRAW_FRAMEBUFFER_BINDING)), scissor_(gl.IsEnabled(GL_SCISSOR_TEST) != 0) {
        gl.GetIntegerv(GL_VIEWPORT, viewport_.data());
        gl.GetDoublev(GL_DEPTH_RANGE, depth_range_.data());
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        gl.Viewport(0, 0, side, side);
        gl.DepthRange(0.0, 1.0);
        gl.Disable(GL_SCISSOR_TEST);
        gl.Enable(GL_DEPTH_CLAMP);  // What lies between the light and the ball casts too.
        gl.Enable(GL_POLYGON_OFFSET_FILL);
        gl.PolygonOffset(bias_slopes, bias_steps);
    }
    MapTarget(const MapTarget&) = delete;
    MapTarget& operator=(const MapTarget&) = delete;

    ~MapTarget() {
        gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
        gl_.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
        gl_.DepthRange(depth_range_[0], depth_range_[1]);
        gl_.set_enabled(GL_SCISSOR_TEST, scissor_);
        // As `HostState` had set them.
        gl_.Disable(GL_DEPTH_CLAMP);
        gl_.Disable(GL_POLYGON_OFFSET_FILL);
        gl_.PolygonOffset(line_offset_slopes, line_offset_steps);
    }

private:
    const Gl& gl_;
    GLint framebuffer_;
    bool scissor_;
    std::array<GLint, 4> viewport_{};
    std::array<GLdouble, 2> depth_range_{};
};

}  // namespace

ShadowMap::ShadowMap(const Gl& gl, StateCache& cache, Batcher& batcher)
    : gl_(gl), cache_(cache), batcher_(batcher), largest_side_(gl.integer(GL_MAX_TEXTURE_SIZE)) {}

ShadowMap::~ShadowMap() {
    gl_.DeleteFramebuffers(1, &framebuffer_);
    gl_.DeleteTextures(1, &texture_);
}

void ShadowMap::draw(std::span<const DrawList* const> lists, int resolution, FrameSettings& frame, SceneBlock& scene) {
    Bounds bounds;
    for (auto& layer : casters_)
        layer.clear();
    for (const DrawList* const list : lists) {
        bounds.add(list->shadow_bounds);
        for (const DrawItem& item : list->items)
            if (item.casts_shadow) casters_[item.shadow_only ? hidden_layer : drawn_layer].push_back({&item, list});
    }
    const ShadowLight& light = *lists.front()->shadow;
    const LightView view = fit_light(light, bounds.centre(), ball_margin * bounds.radius());
    // Empty bounds and a light with no direction both end here.
    if (!std::isfinite(glm::dot(view.world_to_clip * glm::vec4{1.0F}, glm::vec4{1.0F}))) return;
    frame.drawn_shadows = !casters_[drawn_layer].empty();
    frame.hidden_shadows = !casters_[hidden_layer].empty();
    if (!frame.drawn_shadows && !frame.hidden_shadows) return;

    bind(std::clamp(resolution, smallest_side, largest_side_));
    const MapTarget target{gl_, framebuffer_, side_};
    if (frame.drawn_shadows) draw_layer(drawn_layer, view.world_to_clip);
    if (frame.hidden_shadows) draw_layer(hidden_layer, view.world_to_clip);

    const glm::mat4 clip_to_texture = glm::scale(glm::translate(glm::mat4{1.0F}, glm::vec3{0.5F}), glm::vec3{0.5F});
    scene.world_to_shadow = clip_to_texture * view.world_to_clip;
    scene.shadow_darkness = std::clamp(light.darkness, 0.0F, 1.0F);
    scene.shadow_light = light.position ? glm::vec4{*light.position, 1.0F} : glm::vec4{light.to_light, 0.0F};
    scene.shadow_centre = bounds.centre();
    scene.shadow_fade = light.reach > 0.0F ? 1.0F / light.reach : 0.0F;
    scene.shadow_texel = 1.0F / static_cast<float>(side_);
    scene.shadow_texel_width = view.width * scene.shadow_texel;
}

void ShadowMap::bind(int side) {
    if (texture_ == 0) {
        gl_.GenFramebuffers(1, &framebuffer_);
        gl_.GenTextures(1, &texture_);
    }
    constexpr GLenum target = GL_TEXTURE_2D_ARRAY;
    cache_.select_texture(shadow_unit, {target, texture_});
    if (std::exchange(side_, side) == side) return;
    gl_.TexImage3D(target, 0, GL_DEPTH_COMPONENT24, side, side, layer_count, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
    gl_.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl_.TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl_.TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    gl_.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    gl_.TexParameterfv(target, GL_TEXTURE_BORDER_COLOR, farthest_depth);
}

void ShadowMap::draw_layer(ShadowLayer layer, const glm::mat4& world_to_clip) {
    gl_.FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_, 0, layer);
    // OpenGL 3.3 calls a framebuffer incomplete if it names a colour buffer that it lacks, even for reading.
    const GLint read_framebuffer = gl_.integer(GL_READ_FRAMEBUFFER_BINDING);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    gl_.DrawBuffer(GL_NONE);
    gl_.ReadBuffer(GL_NONE);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer);

    cache_.set_pipeline({.depth_write = 1});
    gl_.ClearBufferfv(GL_DEPTH, 0, farthest_depth);
    batcher_.begin({.depth_only = true}, {.world_to_clip = world_to_clip});
    batcher_.add_unordered(casters_[layer]);
    batcher_.end();
}

}  // namespace mdlrt::detail::render
