// An SDL window with a current OpenGL 3.3 core context.
#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <memory>

struct SDL_Window;

namespace mdlrt::player {

class Window {
public:
    /// A hidden window needs no display. Throws an `Error` if there is no OpenGL, or nowhere to show a visible one.
    Window(glm::ivec2 size, bool visible);

    [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
    [[nodiscard]] void* context() const { return context_.get(); }
    [[nodiscard]] glm::ivec2 pixels() const;

private:
    struct Video {
        explicit Video(bool visible);
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
        ~Video();
    };

    Video video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    std::unique_ptr<void, void (*)(void*)> context_;
};

/// The sample character, which lies beside the folder of the program.
std::filesystem::path sample_model();

}  // namespace mdlrt::player
