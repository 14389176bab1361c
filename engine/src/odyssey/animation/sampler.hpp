// A clip sampled on its own, with no instance.
#pragma once

#include "odyssey/animation/key_cursor.hpp"

#include <mdlrt/engine/model.hpp>

namespace mdlrt::odyssey::runtime {

/// `clip` is bound to `model`, and lives as long. Null means the rest pose.
std::unique_ptr<Sampler> make_sampler(const LinkedModel& model, const BoundClip* clip);

}  // namespace mdlrt::odyssey::runtime
