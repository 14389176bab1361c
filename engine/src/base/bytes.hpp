// Counting memory.
#pragma once

#include <cstddef>

namespace mdlrt::detail {

/// The memory that some vectors hold.
template <class... Tables>
std::size_t bytes_of(const Tables&... tables) noexcept {
    return (... + (tables.capacity() * sizeof(typename Tables::value_type)));
}

}  // namespace mdlrt::detail
