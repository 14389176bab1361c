#include <mdlrt/render/renderer.hpp>

#include "host_state.hpp"
#include "programs.hpp"
#include "uniforms.hpp"
#include "uploads.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <algorithm>

namespace mdlrt {
namespace {

using namespace detail;

/// Items whose uniforms go in one upload: bounds the buffer, whatever the size of the crowd.
constexpr std::size_t run_length = 1024;
/// The widest vertex row that every driver accepts.
constexpr std::uint32_t widest_row = 2048;

bool fits(const Range& range, std::size_t size) {
    return range.count == 0 || std::uint64_t{range.first} + range.count <= size;
}

bool drawable(const DrawItem& item, const DrawList& list) {
    if (!fits(item.stream, list.stream.size()) || !fits(item.palette, list.palettes.size()) ||
        !fits(item.lights, list.lights.size()))
        return false;
    if (item.geometry == nullptr) return item.stream.count != 0;
    const bool placed = item.stream.count != 0 ? item.stream.count >= item.vertex_count : bool{item.layout.position};
    return placed && item.layout.position.stride <= widest_row && item.indices.count != 0 &&
           fits(item.indices, item.geometry->indices.size());
}

/// GL takes an offset into a buffer in the guise of a pointer.
const void* as_pointer(std::size_t offset) {
    return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

class Renderer::State {
public:
    explicit State(const Gl& gl) : gl_(gl) {
        gl_.GenVertexArrays(1, &vertex_array_);
        gl_.GenBuffers(1, &stream_buffer_);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        gl_.DeleteVertexArrays(1, &vertex_array_);
        gl_.DeleteBuffers(1, &stream_buffer_);
    }

    DrawStats draw(const Camera& camera, const DrawList& list) {
        const HostState borrowed{gl_};
        list.sort_into(order_);
        std::erase_if(order_, [&](std::uint32_t index) { return !drawable(list.items[index], list); });

        const auto stream = std::as_bytes(std::span{list.stream});
        gl_.BindVertexArray(vertex_array_);
        gl_.BindBuffer(GL_ARRAY_BUFFER, stream_buffer_);
        gl_.BufferData(GL_ARRAY_BUFFER, std::ssize(stream), stream.data(), GL_STREAM_DRAW);

        DrawStats stats{.draw_calls = order_.size()};
        for (std::size_t first = 0; first < order_.size(); first += run_length) {
            const auto run = std::span{order_}.subspan(first, std::min(run_length, order_.size() - first));
            uniforms_.upload(camera, list, run);
            for (std::size_t place = 0; place < run.size(); ++place) {
                uniforms_.bind(place);
                stats.triangles += draw_item(list.items[run[place]], list.fog);
            }
        }
        uploads_.end_frame(stats);
        return stats;
    }

private:
    /// Returns the number of triangles.
    std::size_t draw_item(const DrawItem& item, const Fog& fog) {
        const Features features = Features::of(item, fog);
        programs_.use(features);
        bind_textures(item.material, features);
        set_pipeline(item.material);
        if (item.geometry != nullptr) uploads_.bind(*item.geometry);
        point_at_rows(item, features);
        if (item.stream.count != 0) point_at_stream(item.stream);

        if (item.geometry == nullptr) {
            gl_.DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(item.stream.count));
            return item.stream.count / 3;
        }
        gl_.DrawElements(GL_TRIANGLES, static_cast<GLsizei>(item.indices.count), GL_UNSIGNED_SHORT,
                         as_pointer(item.indices.first * sizeof(std::uint16_t)));
        return item.indices.count / 3;
    }

    void bind_textures(const Material& material, const Features& features) {
        uploads_.bind(base_unit, GL_TEXTURE_2D, material.base, material.base_frame);
        if (features.lightmap) uploads_.bind(lightmap_unit, GL_TEXTURE_2D, material.lightmap);
        if (features.normal_map) uploads_.bind(normal_unit, GL_TEXTURE_2D, material.normal_map, material.normal_frame);
        if (features.cube_map) uploads_.bind(environment_unit, GL_TEXTURE_CUBE_MAP, material.environment);
        if (features.sphere_map) uploads_.bind(environment_unit, GL_TEXTURE_2D, material.environment);
        if (features.mask) uploads_.bind(mask_unit, GL_TEXTURE_2D, material.mask);
        if (features.iris) uploads_.bind(iris_unit, GL_TEXTURE_2D, material.iris);
    }

    void set_pipeline(const Material& material) const {
        set_enabled(gl_, GL_BLEND, material.blend != Blend::opaque);
        if (material.blend == Blend::additive)
            gl_.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
        else
            gl_.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        set_enabled(gl_, GL_CULL_FACE, !material.two_sided);
        set_enabled(gl_, GL_DEPTH_TEST, material.depth_test);
        gl_.DepthMask(material.depth_write);
        gl_.PolygonMode(GL_FRONT_AND_BACK, material.wireframe ? GL_LINE : GL_FILL);
    }

    /// Points an input into the bound array buffer, or turns it off if `stride` is 0.
    void point(Input input, std::size_t offset, std::uint32_t stride, GLint size, GLenum type = GL_FLOAT) const {
        if (stride == 0) return gl_.DisableVertexAttribArray(input);
        gl_.EnableVertexAttribArray(input);
        gl_.VertexAttribPointer(input, size, type, GL_FALSE, static_cast<GLsizei>(stride), as_pointer(offset));
    }

    void point_at_rows(const DrawItem& item, const Features& features) const {
        const auto feed = [&](Input input, const Attribute& from, bool wanted, GLint size, GLenum type = GL_FLOAT) {
            point(input, from.offset, wanted ? from.stride : 0, size, type);
        };
        const VertexLayout& layout = item.layout;
        const bool stored = item.stream.count == 0;
        feed(position_input, layout.position, stored, 3);
        feed(normal_input, layout.normal, stored, 3);
        feed(uv_input, layout.uv, stored, 2);
        feed(colour_input, {}, false, 4);
        feed(lightmap_uv_input, layout.lightmap_uv, features.lightmap, 2);
        feed(tangent_input, layout.tangent, features.normal_map, layout.bitangent ? 3 : 4);
        feed(bitangent_input, layout.bitangent, features.normal_map, 3);
        feed(weights_input, layout.weights, features.skinned(), features.three_bones ? 3 : 4);
        feed(bones_input, layout.bones, features.skinned(), 4, features.three_bones ? GL_UNSIGNED_BYTE : GL_FLOAT);
    }

    void point_at_stream(const Range& stream) const {
        constexpr std::uint32_t stride = sizeof(StreamVertex);
        const std::size_t start = std::size_t{stream.first} * stride;
        gl_.BindBuffer(GL_ARRAY_BUFFER, stream_buffer_);
        point(position_input, start + offsetof(StreamVertex, position), stride, 3);
        point(normal_input, start + offsetof(StreamVertex, normal), stride, 3);
        point(uv_input, start + offsetof(StreamVertex, uv), stride, 2);
        point(colour_input, start + offsetof(StreamVertex, colour), stride, 4);
    }

    const Gl gl_;
    Programs programs_{gl_};
    Uploads uploads_{gl_};
    Uniforms uniforms_{gl_};
    GLuint vertex_array_ = 0;
    GLuint stream_buffer_ = 0;
    std::vector<std::uint32_t> order_;
};

Result<Renderer> Renderer::create(const GetProcAddress& get_proc_address) {
    return guarded("OpenGL", [&]() -> Result<Renderer> {
        if (!get_proc_address) return fail(ErrorCode::invalid_argument, "OpenGL", "get_proc_address is empty");
        const auto load = [](void* finder, const char* name) {
            return reinterpret_cast<GLADapiproc>((*static_cast<GetProcAddress*>(finder))(name));
        };
        Gl gl{};
        GetProcAddress finder = get_proc_address;
        if (gladLoadGLContextUserPtr(&gl, load, &finder) == 0)
            return fail(ErrorCode::invalid_argument, "OpenGL", "no context is current on this thread");
        if (gl.VERSION_3_3 == 0 || gl.EXT_texture_compression_s3tc == 0)
            return fail(ErrorCode::unsupported, "OpenGL", "needs version 3.3 and GL_EXT_texture_compression_s3tc");
        return Renderer{std::make_unique<State>(gl)};
    });
}

Renderer::Renderer(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Result<DrawStats> Renderer::draw(const Camera& camera, const DrawList& list) {
    return guarded("OpenGL", [&]() -> Result<DrawStats> { return state_->draw(camera, list); });
}

}  // namespace mdlrt
