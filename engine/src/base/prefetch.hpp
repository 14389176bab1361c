// In a crowd, an instance has left the cache by its next update. Asking for all its arrays at once lets the misses
// overlap.
#pragma once

#include <vector>

namespace mdlrt::detail {

inline void prefetch_line([[maybe_unused]] const void* address) noexcept {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

template <class T>
void prefetch(const std::vector<T>& items) noexcept {
    constexpr std::size_t cache_line = 64;
    const auto* const bytes = reinterpret_cast<const char*>(items.data());
    for (std::size_t at = 0; at < items.size() * sizeof(T); at += cache_line)
        prefetch_line(bytes + at);
}

}  // namespace mdlrt::detail
