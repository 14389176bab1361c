// The uniform blocks of a run of items, packed into one buffer and sent in one call.
#pragma once

#include "gl.hpp"

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::detail {

class Uniforms {
public:
    explicit Uniforms(const Gl& gl);
    Uniforms(const Uniforms&) = delete;
    Uniforms& operator=(const Uniforms&) = delete;
    ~Uniforms();

    /// Sends the scene's block and those of the items that `run` picks from the list.
    void upload(const Camera& camera, const DrawList& list, std::span<const std::uint32_t> run);
    /// Binds the blocks of the item at that place in the run.
    void bind(std::size_t place) const;

private:
    struct Offsets {
        GLintptr item, palette;
    };

    template <class T>
    GLintptr append(std::span<const T> values);

    const Gl& gl_;
    GLuint buffer_ = 0;
    GLint alignment_ = 0;
    std::vector<std::byte> bytes_;
    std::vector<Offsets> offsets_;
};

}  // namespace mdlrt::detail
