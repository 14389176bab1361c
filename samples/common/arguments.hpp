// Makes a command line on Windows what it is elsewhere.
#pragma once

#include <string>
#include <vector>

namespace mdlrt::samples {

/// The arguments of `main` after the program's name, as UTF-8.
std::vector<std::string> utf8_arguments(int argc, const char* const* argv);

/// The paths that fit the `*` and `?` in `argument`, in order, where the shell leaves that to the program. Otherwise,
/// or if none fits, the argument itself.
std::vector<std::string> expand_wildcards(const std::string& argument);

}  // namespace mdlrt::samples
