// Makes standard output and standard error on Windows what they are elsewhere. Print with fmt, which alone writes
// every alphabet to a Windows console.
#pragma once

#include <cstdio>

namespace mdlrt::samples {

/// Call this before printing anything. Returns false if nobody can read standard error, as when a program with a
/// window is started by a double click on Windows. What is printed is then dropped.
bool open_console();

/// Whether `stream` is a terminal that obeys escape codes. A Windows console is asked to.
bool enable_escape_codes(std::FILE* stream);

}  // namespace mdlrt::samples
