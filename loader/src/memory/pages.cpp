#include "memory/pages.hpp"

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace mdlrt::pages {

#ifdef _WIN32

std::byte* reserve(std::uintptr_t address, std::size_t size) noexcept {
    const auto at = [size](std::uintptr_t place) {
        return static_cast<std::byte*>(VirtualAlloc(reinterpret_cast<void*>(place), size, MEM_RESERVE, PAGE_NOACCESS));
    };
#ifdef _WIN64
    // Left to choose, the system may spend the low addresses that other arenas prefer.
    constexpr std::uintptr_t first_window = 16, windows_tried = 64;  // Of 4 GiB each.
    for (std::uintptr_t window = first_window; address == 0 && window < first_window + windows_tried; ++window)
        if (std::byte* const start = at(window << 32)) return start;
#endif
    return at(address);
}

void release(std::byte* start, std::size_t) noexcept {
    VirtualFree(start, 0, MEM_RELEASE);
}

bool commit(std::byte* start, std::size_t size) noexcept {
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void discard(std::byte* start, std::size_t size) noexcept {
    VirtualAlloc(start, size, MEM_RESET, PAGE_READWRITE);
}

#else

std::byte* reserve(std::uintptr_t address, std::size_t size) noexcept {
    // A hint, not MAP_FIXED: the system then picks another place rather than replace a mapping.
    void* const wanted = reinterpret_cast<void*>(address);
    void* const start = mmap(wanted, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    if (address == 0 || start == wanted) return static_cast<std::byte*>(start);
    munmap(start, size);
    return nullptr;
}

void release(std::byte* start, std::size_t size) noexcept {
    munmap(start, size);
}

bool commit(std::byte* start, std::size_t size) noexcept {
#ifdef MADV_HUGEPAGE
    // One fault then does the work of 512. It is only advice: where it is not taken, the pages are small.
    madvise(start, size, MADV_HUGEPAGE);
#endif
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
}

void discard(std::byte* start, std::size_t size) noexcept {
    madvise(start, size, MADV_DONTNEED);
}

#endif

}  // namespace mdlrt::pages
