// The fixture for tests of pixels: a renderer and a small picture to assert on. The camera looks down at the unit
// square, which fills the picture.
#pragma once

#include "player/canvas.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/render/renderer.hpp>

#include "support/catch.hpp"

namespace mdlrt::test {

/// Equal to another if no channel differs by more than rounding would explain.
struct Rgb {
    int red = 0, green = 0, blue = 0;
    bool operator==(const Rgb& other) const;
};
std::ostream& operator<<(std::ostream& stream, const Rgb& colour);

inline constexpr Rgb black{0, 0, 0}, white{255, 255, 255}, red{255, 0, 0}, green{0, 255, 0}, blue{0, 0, 255};
constexpr Rgb grey(int level) {
    return {level, level, level};
}

using Texel = std::array<std::uint8_t, 4>;
/// Unfiltered. `texels` holds as many frames or faces as it has room for.
std::shared_ptr<Texture> texture_of(int width, int height, const std::vector<Texel>& texels, int faces = 1);

class Picture {
public:
    using Pixels = std::vector<player::Canvas::Pixel>;
    static constexpr int side = 32;

    Picture();

    /// A white, unlit square from (0, 0) to (1, 1), with every attribute. The list keeps its geometry.
    DrawItem& add_square();
    /// Clears the picture to `background`, lets `draw` draw on it, and checks that GL reports no error.
    Pixels paint(const std::function<void()>& draw);
    /// Draws the list on `background`. `prepare` and `inspect` run just before and after the renderer.
    DrawStats shoot(const std::function<void()>& prepare = {}, const std::function<void()>& inspect = {});
    /// Replaces the list with the instance, under white light from above.
    DrawStats shoot(Instance& instance);
    /// Of the last picture, from its bottom left at (0, 0) to (1, 1).
    [[nodiscard]] Rgb at(float x, float y) const;
    Rgb shoot_centre();
    [[nodiscard]] Renderer& renderer() const;

    Camera camera;
    DrawList list;
    DrawOptions options;  ///< `paint` gives them to the renderer.
    glm::vec3 background{0.0F};

private:
    friend struct ContextCloser;
    /// One for all tests, since compiling shaders is most of their time.
    struct Shared;
    Shared& shared_;
    Pixels pixels_;
};

}  // namespace mdlrt::test
