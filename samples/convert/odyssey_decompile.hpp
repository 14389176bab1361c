// Writes a binary Odyssey model as text that `odyssey::compile_text` turns back into the same model. The text is in the
// dialect of the community's tools. What that has no words for goes in marks: see docs/text-models.md.
#pragma once

#include <mdlrt/loader/odyssey/text.hpp>

namespace mdlrt::convert {

/// `room` is from `describe_room`, if there is a .wok. What text cannot hold of a damaged mesh is a warning.
/// Throws an `Error` if the text would pass the limit `file_bytes`, or if no text could hold the model.
std::string decompile(const odyssey::Image& image, const odyssey::RoomDesc& room = {}, const LoadOptions& options = {});

}  // namespace mdlrt::convert
