#include "player/timing.hpp"

#include "common/words.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

namespace mdlrt::player {

void print_times(const FrameTimes& first, std::vector<FrameTimes> frames, std::size_t instances, std::size_t threads) {
    fmt::print("{}, {}, on {}\n", samples::counted(instances, "instance"), samples::counted(frames.size(), "frame"),
               reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    // Scripts read this line, so its words do not follow its numbers.
    fmt::print("{} draw calls and {} triangles a frame\n\n", frames.back().drawn.draw_calls,
               frames.back().drawn.triangles);
    fmt::print("{:<8} {:>10} {:>10} {:>10}\n", "ms", "median", "worst", "first");
    const auto print_row = [&](const char* name, float FrameTimes::*stage) {
        std::sort(frames.begin(), frames.end(), [&](const auto& a, const auto& b) { return a.*stage < b.*stage; });
        fmt::print("{:<8} {:>10.3f} {:>10.3f} {:>10.3f}\n", name, 1000.0F * (frames[frames.size() / 2].*stage),
                   1000.0F * (frames.back().*stage), 1000.0F * (first.*stage));
    };
    print_row("update", &FrameTimes::update);
    print_row("collect", &FrameTimes::collect);
    print_row("submit", &FrameTimes::submit);
    print_row("total", &FrameTimes::total);
    fmt::print("\nthreads that update and collect: {}\n", threads);
}

}  // namespace mdlrt::player
