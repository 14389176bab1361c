// Each format's half of `mdlrt dump`. Both load the one file, unlinked, and throw an `Error` to refuse it.
#pragma once

#include "cli/commands.hpp"
#include "cli/json.hpp"

namespace mdlrt::cli {

Json dump_odyssey(const Arena& arena, const ModelFiles& files, const LoadOptions& options);
Json dump_source(const Arena& arena, const ModelFiles& files, const LoadOptions& options);

}  // namespace mdlrt::cli
