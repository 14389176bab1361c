// Plays clips in turn and on top of one another, and hears when one ends.
#include "recipes.hpp"

using namespace mdlrt;

void play_clips(const Library& library) {
    Instance owl{must(library.find("models/owl"))};
    must(owl.play("hover"));                                  // Cross-fades from whatever was playing.
    must(owl.play("idle", {.queue = true}));                  // Starts when `hover` next reaches its end.
    must(owl.play("bow", {.loop = false, .overlay = true}));  // Plays once, on top of both.

    for (int frame = 0; frame < 3 * frame_rate; ++frame) {
        owl.update(frame_seconds);
        for (const Event& event : owl.events()) {
            if (event.kind == Event::Kind::finished)
                std::printf("%s finished after %.1f s\n", std::string{event.clip}.c_str(), owl.clock());
        }
    }
}
