/// Draws a draw list with OpenGL 3.3 core, in the host's context. The host owns the window, the context and the
/// framebuffer; the renderer owns its shaders and its copies of geometry and textures.
/// Every call, the destructor included, needs the context that the renderer was created in to be current. Models may
/// be released on any thread: their copies are deleted by the next `draw`.
#pragma once

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt {

/// What meshes are coloured by. All but `shaded` are for inspecting a model: they draw each mesh opaque, without its
/// lights, fog or shadows. Particles, blades and flares are left out.
enum class SurfaceView : std::uint8_t {
    shaded,
    uv,            ///< A chequer of 16 squares to the texture's side, in which red grows with u and green with v.
    normal_map,    ///< The normal map's texels as stored; a mesh that is drawn without one is flat, (0.5, 0.5, 1).
    bone_weights,  ///< A colour for each slot of the palette, mixed by the weights.
};

struct DrawOptions {
    /// Blends the items that have `Material::linear_light` in linear light. The others blend as ever, so one frame can
    /// hold both. It needs a draw buffer that is sRGB, such as `GL_SRGB8_ALPHA8`, and does nothing in any other.
    bool linear_blending = false;
    SurfaceView view = SurfaceView::shaded;
    /// For `SurfaceView::bone_weights`: the colour of a slot of the item's palette or, for slot -1, of an item that has
    /// none. It is called during `draw`, and must not throw. If it is empty, each slot has a hue and the rest is grey.
    std::function<glm::vec3(const DrawItem& item, int slot)> bone_colour;
    /// The side in texels of the map that `DrawList::shadow` is drawn with. It is kept within what the driver allows.
    int shadow_resolution = 1024;
};

struct DrawStats {
    std::size_t draw_calls = 0;  ///< Items that are alike share one. Like `triangles`, it counts the shadow map's too.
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
    /// The ambient light, the sun, the fog and the shadows' light are those of the first. Fails if one is null.
    Result<DrawStats> draw_lists(const Camera& camera, std::span<const DrawList* const> lists);

    /// Applies to every later `draw`. Makes no GL call, so it may be called for each frame.
    void set_options(DrawOptions options) noexcept;

private:
    class State;
    explicit Renderer(std::unique_ptr<State> state) noexcept;
    std::unique_ptr<State> state_;
};

}  // namespace mdlrt
