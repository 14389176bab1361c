// Finds the models that a command line names: one model, a creature or an area, and what is attached.
#pragma once

#include "cli/commands.hpp"

namespace mdlrt::cli {

/// `source` is MODEL, or the creature's row. Throws an `Error` if it cannot be loaded, or if a choice among the
/// arguments fits none of its models.
[[nodiscard]] gltf::Scene load_subject(Session& session, const ExportArguments& arguments, const std::string& source);

}  // namespace mdlrt::cli
