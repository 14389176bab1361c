// Counts heap allocations, for the promises that a load's do not grow and that a frame makes none.
#pragma once

#include <cstddef>

namespace mdlrt::test {

/// Calls of `operator new` on this thread so far.
std::size_t allocation_count() noexcept;

template <class Work>
std::size_t allocations_in(Work&& work) {
    const std::size_t before = allocation_count();
    work();
    return allocation_count() - before;
}

}  // namespace mdlrt::test
