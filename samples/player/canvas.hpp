// The framebuffer that the player draws into, whether the picture goes to the window or to a file.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace mdlrt::player {

/// In pixels, from the bottom left.
struct Rectangle {
    glm::ivec2 corner{0};
    glm::ivec2 size{1};
};

/// Needs a current context for all its life. Its calls throw an `Error` if they fail.
class Canvas {
public:
    using Pixel = std::array<std::uint8_t, 3>;

    explicit Canvas(int samples);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    /// Starts a picture of that size: clears it, and aims drawing at `viewport`.
    void begin(glm::ivec2 size, const Rectangle& viewport, const glm::vec3& background);
    /// Merges the samples. What is drawn next, such as the panels, goes on the merged picture.
    void resolve() const;

    // These take the merged picture.
    void copy_to_window() const;
    /// The bottom row comes first.
    [[nodiscard]] std::vector<Pixel> read() const;
    [[nodiscard]] std::vector<std::byte> png() const;

private:
    enum Framebuffer { sampled, merged };

    void resize(glm::ivec2 size);
    void copy(Framebuffer from, unsigned to) const;

    int samples_;
    glm::ivec2 size_{0};
    std::array<unsigned, 2> framebuffers_{};
    std::array<unsigned, 3> renderbuffers_{};
};

}  // namespace mdlrt::player
