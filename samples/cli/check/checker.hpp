// Turns what the user named into files, and checks each once.
#pragma once

#include "cli/commands.hpp"
#include "common/folder_walk.hpp"

#include <set>

namespace mdlrt::cli {

/// Each file that was met is counted, skipped, or the subject of an error.
struct CheckOutcome {
    std::vector<Finding> findings;  ///< In the order in which they were found, and no two alike.
    std::size_t models = 0;
    std::size_t other_files = 0;  ///< Checked by themselves, or with a model that needs them.
    std::set<std::string> model_files;
    std::vector<samples::Skipped> skipped;
};

/// Throws if a game cannot be mounted.
CheckOutcome check_paths(const CheckArguments& arguments);

}  // namespace mdlrt::cli
