// Counts heap allocations, for the promises that a load's do not grow and that a frame makes none; and throws.
#pragma once

#include <cstddef>

// Throws are counted by standing in front of the C++ runtime, which needs a shared one and a C library with dlsym.
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34 && defined(__x86_64__) && !defined(MDLRT_SANITIZED)
#define MDLRT_COUNTS_THROWS
#endif

namespace mdlrt::test {

#ifdef MDLRT_COUNTS_THROWS
/// On this thread so far.
std::size_t throw_count() noexcept;
#endif

/// Calls of `operator new` on this thread so far.
std::size_t allocation_count() noexcept;

template <class Work>
std::size_t allocations_in(Work&& work) {
    const std::size_t before = allocation_count();
    work();
    return allocation_count() - before;
}

}  // namespace mdlrt::test
