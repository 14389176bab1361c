// A body part's flexes as morph targets. Flexes that have one weight and one ramp always move together, so across the
// meshes they are one target. A flex with two sides is two: each takes its side's share of every delta.
#pragma once

#include <mdlrt/engine/parts.hpp>
#include <mdlrt/internal/budget.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::source::runtime {

/// Throws an `Error` if they take more than `bytes`.
[[nodiscard]] std::vector<MorphTarget> morph_targets_of(const Image& image, const Submodel& model,
                                                        detail::Budget& bytes);

/// The weight of each of those, from every flex weight of the header.
[[nodiscard]] std::vector<float> weigh_morph_targets(const Submodel& model, std::span<const float> flex_weights);

}  // namespace mdlrt::source::runtime
