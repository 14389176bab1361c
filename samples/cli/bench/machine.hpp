// What the figures are set against, and the state of the machine that they start from.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace mdlrt::cli::bench {

/// A `memcpy` that the compiler cannot drop, though nothing reads the copy.
void copy_bytes(std::span<const std::byte> bytes, std::byte* into);
/// Nanoseconds for one product of 3x4 matrices that are in the cache: the least that a bone can cost.
[[nodiscard]] double time_product();

/// So that the time of a pass does not depend on what ran before it.
void empty_caches();
/// Has the heap keep its pages between passes, as the arena does, where the C library allows that.
void keep_heap_pages();
/// The bytes of heap in use, with the allocator's overhead. Empty where the C library does not say.
[[nodiscard]] std::optional<std::size_t> heap_in_use();

}  // namespace mdlrt::cli::bench
