// Each format's half of `mdlrt dump`. Both load the one file, unlinked, and throw an `Error` to refuse it.
#pragma once

#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/odyssey/image.hpp>

namespace mdlrt::cli {

Json dump_odyssey(const Arena& arena, const ModelFiles& files, const LoadOptions& options, bool keys);
Json dump_source(const Arena& arena, const ModelFiles& files, const LoadOptions& options);

/// Adds to `dump_odyssey`'s nodes their controllers, and to its animations their nodes.
void add_keys(const odyssey::Image& image, Json& model);

}  // namespace mdlrt::cli
