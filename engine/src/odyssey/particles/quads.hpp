// Turns an emitter's particles into triangles in world space.
#pragma once

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>

#include "odyssey/particles/emitter.hpp"

namespace mdlrt::odyssey::particles {

/// A stretch of triangles that is drawn with one blend.
enum class QuadSet {
    frames,      ///< Each particle's own frame.
    neighbours,  ///< With frame blending: the frames around it, to be added on top.
};

/// The particle as it is `seconds` after the emitter's last tick.
Particle between_ticks(Particle particle, const Carry& carry, float seconds) noexcept;

/// A box that holds all the quads, however they face.
Bounds bounds_of(const Emitter& emitter, float seconds_since_tick) noexcept;

/// Appends six vertices for each quad, and returns where they are.
Range append_quads(const Emitter& emitter, float seconds_since_tick, QuadSet set, const Camera& camera,
                   std::vector<StreamVertex>& stream);

}  // namespace mdlrt::odyssey::particles
