// One frame of the scene: update, collect and draw.
#pragma once

#include "player/viewer.hpp"
#include "player/workers.hpp"

namespace mdlrt::player {

/// Different instances update and collect in parallel with no lock, so each thread takes a share of the actors and
/// fills a list of its own. The lists are reused, so that a warm frame allocates nothing.
class FrameRunner {
public:
    explicit FrameRunner(std::size_t threads);

    [[nodiscard]] std::size_t threads() const { return workers_.count(); }

    /// Draws into whatever framebuffer is bound. Throws an `Error` if the renderer fails.
    void run(Viewer& viewer, float seconds, glm::ivec2 pixels, Renderer& renderer);

private:
    /// Threads that write to one cache line slow each other down. This is the longest line in common use.
    static constexpr std::size_t cache_line = 128;
    struct alignas(cache_line) Share {
        std::vector<Instance*> seen;
        DrawList list;
    };

    void update_crowd(Scene& scene, float seconds, const Camera& camera);
    void collect(Viewer& viewer, const Camera& camera);
    DrawStats submit(Viewer& viewer, const Camera& camera, Renderer& renderer);

    Workers workers_;
    std::vector<Share> shares_;
    std::vector<const DrawList*> lists_;
};

}  // namespace mdlrt::player
