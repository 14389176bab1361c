// In a crowd, an instance has left the cache by its next update. Asking for all its arrays at once lets the misses
// overlap.
#pragma once

#include <vector>

namespace mdlrt::detail {

template <class T>
void prefetch([[maybe_unused]] const std::vector<T>& items) noexcept {
#ifdef __GNUC__
    constexpr std::size_t cache_line = 64;
    const auto* const bytes = reinterpret_cast<const char*>(items.data());
    for (std::size_t at = 0; at < items.size() * sizeof(T); at += cache_line)
        __builtin_prefetch(bytes + at);
#endif
}

}  // namespace mdlrt::detail
