// What `mdlrt check` prints, as text and as JSON.
#pragma once

#include "cli/check/checker.hpp"

namespace mdlrt::cli {

struct CheckReport {
    CheckOutcome outcome;     ///< Its findings are those to show, in the order to show them.
    std::size_t ignored = 0;  ///< How many findings --ignore and --only have left out.
    std::vector<std::string> remarks;
};

/// The findings go to standard output, and the summary to standard error.
void print_check_text(const CheckReport& report);
void print_check_json(const CheckReport& report);

}  // namespace mdlrt::cli
