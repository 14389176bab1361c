// A small skinner that knows a model only by its parts, as an importer does, to hold those to what the engine does.
#pragma once

#include <mdlrt/engine/parts.hpp>

namespace mdlrt::test {

/// Reads the parts of any model, however damaged, and bakes its first clips to a few keys. Throws `std::logic_error`
/// if a number is not finite, an index is out of range or an array has the wrong length.
void check_parts(const Model& model);

/// Poses and skins a sound model from its parts: at rest, and at some keys of a few clips, with its face flexed and at
/// each level of detail in turn. Throws `std::logic_error` unless that gives what `Sampler` and `Model::skin` do, and
/// what each draw item shows. Returns how many corners of drawn triangles it compared.
std::size_t compare_parts(const ModelRef& model);

}  // namespace mdlrt::test
