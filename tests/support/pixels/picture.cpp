#include "support/pixels/picture.hpp"

#include "player/window.hpp"
#include "support/results.hpp"

#include <SDL_video.h>
#include <glad/gl.h>

#include <ostream>

namespace mdlrt::test {

struct Picture::Shared {
    player::Window window{{side, side}, false};
    player::Canvas canvas{0};
    Renderer renderer = must(Renderer::create(SDL_GL_GetProcAddress));

    static inline std::unique_ptr<Shared> made;
    static Shared& get() { return *(made ? made : made = std::make_unique<Shared>()); }
};

/// The driver must not have begun to shut down when the context goes.
struct ContextCloser : Catch::TestEventListenerBase {
    using TestEventListenerBase::TestEventListenerBase;
    void testRunEnded(const Catch::TestRunStats& /*stats*/) override { Picture::Shared::made.reset(); }
};
CATCH_REGISTER_LISTENER(ContextCloser)

bool Rgb::operator==(const Rgb& other) const {
    constexpr int rounding = 3;
    return std::max({std::abs(red - other.red), std::abs(green - other.green), std::abs(blue - other.blue)}) <=
           rounding;
}

std::ostream& operator<<(std::ostream& stream, const Rgb& colour) {
    return stream << '(' << colour.red << ", " << colour.green << ", " << colour.blue << ')';
}

std::shared_ptr<Texture> texture_of(int width, int height, const std::vector<Texel>& texels, int faces) {
    auto texture = std::make_shared<Texture>();
    texture->width = width;
    texture->height = height;
    texture->faces = faces;
    texture->frames = static_cast<int>(texels.size()) / (width * height * faces);
    texture->smooth = texture->mipmap = false;
    const auto bytes = std::as_bytes(std::span{texels});
    texture->pixels.assign(bytes.begin(), bytes.end());
    return texture;
}

Picture::Picture() : shared_(Shared::get()) {
    camera = {.position = {0.5F, 0.5F, 10.0F}, .vertical_fov = 2.0F * std::atan(0.05F), .width = side, .height = side};
    list.ambient = glm::vec3{0.0F};
    list.sun_colour = glm::vec3{1.0F};
    list.to_sun = {0.0F, 0.0F, 1.0F};
    renderer().set_options(options);
}

DrawItem& Picture::add_square() {
    struct Row {
        glm::vec3 position;
        glm::vec3 normal{0, 0, 1};
        glm::vec4 tangent{1, 0, 0, 1};
        glm::vec3 minus_y{0, -1, 0};
        glm::vec4 weights{0.5F, 0.5F, 7.0F, 7.0F};
        glm::vec4 float_slots{0.0F, 9000.0F, -1.0F, -1.0F};
        Texel byte_slots{0, 200, 0, 2};
    };
    static const std::array<Row, 4> rows{{{{0, 0, 0}}, {{1, 0, 0}}, {{1, 1, 0}}, {{0, 1, 0}}}};
    const auto at = [](std::size_t offset) { return Attribute{static_cast<std::uint32_t>(offset), sizeof(Row)}; };

    const auto geometry = std::make_shared<Geometry>();
    geometry->vertices = std::as_bytes(std::span{rows});
    geometry->indices = {0, 1, 2, 0, 2, 3};
    list.sources.push_back(geometry);
    list.items.push_back({.geometry = geometry.get(),
                          .layout = {.position = at(0),
                                     .normal = at(offsetof(Row, normal)),
                                     .uv = at(0),
                                     .lightmap_uv = at(0),
                                     .tangent = at(offsetof(Row, tangent)),
                                     .weights = at(offsetof(Row, weights)),
                                     .bones = at(offsetof(Row, float_slots))},
                          .vertex_count = 4,
                          .indices = {0, 6},
                          .material = {.shading = Shading::unlit}});
    return list.items.back();
}

Renderer& Picture::renderer() const {
    return shared_.renderer;
}

Picture::Pixels Picture::paint(const std::function<void()>& draw) {
    shared_.canvas.begin({side, side}, {.size = {side, side}}, background);
    renderer().set_options(options);
    draw();
    REQUIRE(glGetError() == GL_NO_ERROR);
    shared_.canvas.resolve();
    return pixels_ = shared_.canvas.read();
}

DrawStats Picture::shoot(const std::function<void()>& prepare, const std::function<void()>& inspect) {
    DrawStats stats;
    paint([&] {
        if (prepare) prepare();
        REQUIRE(glGetError() == GL_NO_ERROR);
        stats = must(renderer().draw(camera, list));
        if (inspect) inspect();
    });
    return stats;
}

DrawStats Picture::shoot(Instance& instance) {
    list.clear();
    list.sun_colour = glm::vec3{2.0F};
    instance.update(0.0F);
    instance.collect(camera, list);
    return shoot();
}

Rgb Picture::at(float x, float y) const {
    const player::Canvas::Pixel& pixel = pixels_.at(static_cast<int>(y * side) * side + static_cast<int>(x * side));
    return {pixel[0], pixel[1], pixel[2]};
}

Rgb Picture::shoot_centre() {
    shoot();
    return at(0.5F, 0.5F);
}

}  // namespace mdlrt::test
