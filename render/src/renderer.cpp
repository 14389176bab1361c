// A frame passes through these parts in turn. `FrameOrder` gives its items in drawing order, and `DrawStates` finds the
// program, vertex array and textures of each. `Batcher` groups those that are alike, puts what differs between them in
// a `Page`, and draws each group with one call. `ShadowMap` first sends the casters the same way.
// `HostState` surrounds it all.
#include <mdlrt/render/renderer.hpp>

#include "batcher.hpp"
#include "host_state.hpp"
#include "shadow_map.hpp"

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
        batcher_.take_stats();  // The last frame may have failed half way.
        const DrawList& first = *lists.front();
        const bool shaded = options.view == SurfaceView::shaded;
        render::FrameSettings frame{.view = options.view,
                                    .fog = first.fog.mode != Fog::Mode::off,
                                    .linear_blending = options.linear_blending && gl_.draws_to_srgb()};
        render::SceneBlock scene = render::SceneBlock::of(camera, first);
        if (first.shadow && shaded) shadow_map_.draw(lists, options.shadow_resolution, frame, scene);

        batcher_.begin(frame, scene);
        order_.start(lists);
        for (auto pass = order_.next_pass(); !pass.empty(); pass = order_.next_pass())
            if (shaded || pass.front().item->pass < Pass::particles) batcher_.add_pass(pass);
        batcher_.end();
        return batcher_.take_stats();
    }

    const render::Gl gl_;
    render::StateCache cache_{gl_};
    render::Programs programs_{gl_, cache_};
    render::VertexArrays vertex_arrays_{gl_, cache_};
    render::Textures textures_{gl_, cache_};
    render::DrawStates states_{programs_, vertex_arrays_, textures_};
    render::Batcher batcher_{gl_, cache_, states_, vertex_arrays_, options.bone_colour};
    render::ShadowMap shadow_map_{gl_, cache_, batcher_};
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
