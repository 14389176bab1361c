// A clip sampled on its own, with no instance.
#pragma once

#include "odyssey/animation/key_cursor.hpp"

#include <mdlrt/engine/model.hpp>

namespace mdlrt::odyssey::runtime {

/// `skeleton` and `clip` are `model`'s, which the sampler keeps alive. A null clip means the rest pose.
std::unique_ptr<Sampler> make_sampler(std::shared_ptr<const mdlrt::Model> model, const Skeleton& skeleton,
                                      const BoundClip* clip);

}  // namespace mdlrt::odyssey::runtime
