// In a crowd, an instance has left the cache by its next turn, and so has its part of the draw list. Asking for all
// that is about to be used lets the misses overlap.
#pragma once

#include <algorithm>
#include <vector>

namespace mdlrt::detail {

inline void prefetch_line([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile("");  // Or g++ finds that a function of nothing but prefetches has no effect, and drops its calls.
#endif
}

inline void prefetch_bytes(const void* first, std::size_t count) noexcept {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < count; at += cache_line)
        prefetch_line(static_cast<const char*>(first) + at);
}

template <class T>
void prefetch(const std::vector<T>& items) noexcept {
    prefetch_bytes(items.data(), items.size() * sizeof(T));
}

/// The room that the next `count` items would take.
template <class T>
void prefetch_room(const std::vector<T>& items, std::size_t count) noexcept {
    prefetch_bytes(items.data() + items.size(), std::min(count, items.capacity() - items.size()) * sizeof(T));
}

}  // namespace mdlrt::detail
