// The system's virtual memory calls.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mdlrt::pages {

/// A multiple of the page size and of the reservation granularity, on every supported system.
inline constexpr std::size_t granule = std::size_t{64} << 10;
/// The usual size of a huge page, which the system uses only for a committed range that is aligned to it.
inline constexpr std::size_t huge = std::size_t{2} << 20;

/// Reserves inaccessible address space at exactly `address` (0: anywhere), replacing nothing. Null on failure.
std::byte* reserve(std::uintptr_t address, std::size_t size) noexcept;
void release(std::byte* start, std::size_t size) noexcept;
/// Makes reserved pages accessible, and asks for huge ones where a program needs no privilege to have them.
bool commit(std::byte* start, std::size_t size) noexcept;
/// Lets the system have the pages back. They stay accessible, with any content.
void discard(std::byte* start, std::size_t size) noexcept;

}  // namespace mdlrt::pages
