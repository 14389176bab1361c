// What the words after `mdlrt` ask for.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mdlrt::cli {

inline constexpr int exit_refused = 1, exit_usage = 2;

struct Invocation {
    std::function<int()> run;    ///< Returns the exit status, or refuses by throwing.
    int refusal = exit_refused;  ///< The exit status if it throws.
};

/// Prints help and mistakes of usage at once, and the invocation then only returns their status.
Invocation parse_options(const std::vector<std::string>& typed);

}  // namespace mdlrt::cli
