// A frame passes through these parts in turn. `FrameOrder` gives its items in drawing order, and `DrawStates` finds the
// program, vertex array and textures of each. `Batcher` groups those that are alike, puts what differs between them in
// a `Page`, and draws each group with one call. `HostState` surrounds it all.
#include <mdlrt/render/renderer.hpp>

#include "batcher.hpp"
#include "host_state.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <algorithm>

namespace mdlrt {

namespace render = detail::render;

class Renderer::State {
public:
    explicit State(const GetProcAddress& get_proc_address) : gl_(get_proc_address) {}

    DrawStats draw(const Camera& camera, std::span<const DrawList* const> lists) {
        DrawStats stats = lists.empty() ? DrawStats{} : draw_items(camera, lists);
        vertex_arrays_.end_frame(stats);
        textures_.end_frame(stats);
        return stats;
    }

    DrawOptions options;

private:
    DrawStats draw_items(const Camera& camera, std::span<const DrawList* const> lists) {
        const render::HostState borrowed{gl_};
        cache_.forget();
        states_.begin_frame(lists.front()->fog);
        batcher_.begin_frame(render::SceneBlock::of(camera, *lists.front()));
        order_.start(lists);
        for (auto pass = order_.next_pass(); !pass.empty(); pass = order_.next_pass())
            batcher_.add_pass(pass);
        return batcher_.end_frame();
    }

    const render::Gl gl_;
    render::StateCache cache_{gl_};
    render::Programs programs_{gl_, cache_};
    render::VertexArrays vertex_arrays_{gl_, cache_};
    render::Textures textures_{gl_, cache_};
    render::DrawStates states_{programs_, vertex_arrays_, textures_};
    render::Batcher batcher_{gl_, cache_, states_, vertex_arrays_};
    render::FrameOrder order_;
};

Result<Renderer> Renderer::create(const GetProcAddress& get_proc_address) {
    return detail::guarded("OpenGL",
                           [&]() -> Result<Renderer> { return Renderer{std::make_unique<State>(get_proc_address)}; });
}

Renderer::Renderer(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_options(DrawOptions options) noexcept {
    state_->options = std::move(options);
}

Result<DrawStats> Renderer::draw(const Camera& camera, const DrawList& list) {
    const DrawList* const only[]{&list};
    return draw_lists(camera, only);
}

Result<DrawStats> Renderer::draw_lists(const Camera& camera, std::span<const DrawList* const> lists) {
    return detail::guarded("OpenGL", [&]() -> Result<DrawStats> {
        if (std::find(lists.begin(), lists.end(), nullptr) != lists.end())
            return fail(ErrorCode::invalid_argument, "OpenGL", "one of the lists is null");
        return state_->draw(camera, lists);
    });
}

}  // namespace mdlrt
