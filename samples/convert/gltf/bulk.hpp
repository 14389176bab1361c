// Exports every model of a folder or a game, each to a file of its own.
#pragma once

#include "cli/commands.hpp"

namespace mdlrt::cli {

/// With no `folder`, the models are the mounted games'. Goes on past one that fails, and returns the exit status.
[[nodiscard]] int export_in_bulk(const ExportArguments& arguments, const std::string& folder,
                                 const std::string& target);

}  // namespace mdlrt::cli
