/// Draws a draw list with OpenGL 3.3 core, in the host's context. The host owns the window, the context and the
/// framebuffer; the renderer owns its shaders and its copies of geometry and textures.
/// Every call, the destructor included, needs the context that the renderer was created in to be current. Models may
/// be released on any thread: their copies are deleted by the next `draw`.
#pragma once

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt {

struct DrawStats {
    std::size_t draw_calls = 0;  ///< Items that are alike share one.
    std::size_t triangles = 0;
    std::size_t uploads = 0;     ///< Geometries and texture frames that this call sent to GL.
    std::size_t geometries = 0;  ///< Held in GL after this call, like `textures`.
    std::size_t textures = 0;
};

class Renderer {
public:
    /// Finds a GL function by name, as `SDL_GL_GetProcAddress` does.
    using GetProcAddress = std::function<void*(const char* name)>;

    /// Fails if no context is current, or if it lacks OpenGL 3.3 or S3TC textures.
    [[nodiscard]] static Result<Renderer> create(const GetProcAddress& get_proc_address);
    /// A renderer that was moved from can only be assigned to or destroyed.
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    /// Draws into the bound framebuffer's first draw buffer, within the host's viewport and scissor, and clears
    /// nothing. Depth is OpenGL's usual: nearer is less. All other GL state is neither relied on nor changed. An item
    /// whose ranges leave their arrays is skipped. Fails only if memory runs out or the driver refuses a shader.
    Result<DrawStats> draw(const Camera& camera, const DrawList& list);
    /// Likewise for lists that several threads have filled: draws them as one frame, as if they were joined end to end.
    /// The ambient light, the sun and the fog are those of the first. Fails if one is null.
    Result<DrawStats> draw_lists(const Camera& camera, std::span<const DrawList* const> lists);

private:
    class State;
    explicit Renderer(std::unique_ptr<State> state) noexcept;
    std::unique_ptr<State> state_;
};

}  // namespace mdlrt
