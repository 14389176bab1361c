// One character, written in either format, for the promises that both must keep.
#pragma once

#include "support/scene.hpp"

namespace mdlrt::test {

/// "hand" hangs 10 along +Y from "hip", and so does "tail", whose mesh is on springs. Each clip lasts a second, loops
/// and fades in a quarter of one.
struct Character : Scene {
    enum Clip : std::size_t {
        walk,    ///< The hip slides 10 along +X. It has the markers "first", "middle" and "last" at 0, 0.5 and 1 s.
        crouch,  ///< The hip is 8 up.
        wave,    ///< Only the hand is driven: it is 4 along +X.
        reach,   ///< Only the hand is driven: it slides 4 up. It has the marker "grab" at 0.25 s.
    };

    explicit Character(Format format);

    /// With everything that its format remembers from frame to frame, and with attachments. The saved states that
    /// every release must open are of these models, so their nodes and clips may never change.
    Instance fully_dressed(std::uint64_t seed = 1);

    glm::vec3 hip() const { return position_of(actor, "hip"); }
    /// From the hip.
    glm::vec3 hand() const { return position_of(actor, "hand") - hip(); }

    Instance actor;
};

/// A fully dressed character in the middle of a frame, with a fade, a queue, an override and its effects under way.
Instance caught_in_action(Character& scene);

/// Restores bytes whose checksum is made to fit, and puts what comes of it through some frames. Aborts unless bytes
/// that are refused leave the instance as it was.
void fuzz_saved_state(std::string_view input);

/// Within what Source's packing keeps.
inline Near at(float x, float y, float z) {
    return {{x, y, z}, 0.01F};
}

}  // namespace mdlrt::test
