// AddressSanitizer sees the arena as one mapping, so the arena must tell it which bytes are off limits.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define MDLRT_POISONING 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MDLRT_POISONING 1
#endif
#endif

#ifdef MDLRT_POISONING
#include <sanitizer/asan_interface.h>
#endif

namespace mdlrt {

#ifdef MDLRT_POISONING
inline constexpr std::size_t red_zone = 128;
inline void poison(const std::byte* start, std::size_t size) noexcept {
    __asan_poison_memory_region(start, size);
}
inline void unpoison(const std::byte* start, std::size_t size) noexcept {
    __asan_unpoison_memory_region(start, size);
}
#else
inline constexpr std::size_t red_zone = 0;
inline void poison(const std::byte*, std::size_t) noexcept {}
inline void unpoison(const std::byte*, std::size_t) noexcept {}
#endif

/// Where the next file or block starts after one that ends at `end`: past a red zone, on a cache line.
/// Whoever puts several files in one block poisons the gaps.
constexpr std::size_t start_after(std::size_t end) noexcept {
    return (end + red_zone + 63) & ~std::size_t{63};
}

}  // namespace mdlrt
