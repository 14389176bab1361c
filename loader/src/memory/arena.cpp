// A model's pointers have 32 bits, so the arena is one reservation that a 32-bit slot can address: below 4 GiB, or
// inside one 4 GiB-aligned window. Pages are committed as the blocks reach them.
#include <mdlrt/loader/arena.hpp>

#include "memory/pages.hpp"
#include "memory/poison.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <mutex>
#include <utility>
#include <vector>

namespace mdlrt {
namespace {

constexpr std::uint64_t window_size = std::uint64_t{1} << 32;
constexpr std::size_t largest_capacity = std::size_t{1} << 31;
constexpr std::size_t commit_step = 2 * pages::huge;

constexpr std::size_t round_up(std::size_t size, std::size_t step) {
    return (size + step - 1) / step * step;
}

std::uint64_t distance_to_multiple(const std::byte* address, std::uint64_t step) {
    return (step - reinterpret_cast<std::uintptr_t>(address) % step) % step;
}

struct Reservation {
    std::byte* start = nullptr;
    std::size_t size = 0;
    std::byte* base = nullptr;  ///< Where the arena begins inside it.
};

Reservation reserve_low(std::size_t capacity) {
    constexpr std::uint64_t probe_step = 0x10000000;
    for (std::uint64_t address = probe_step; address + capacity < window_size; address += probe_step) {
        if (std::byte* start = pages::reserve(static_cast<std::uintptr_t>(address), capacity))
            return {start, capacity, start};
    }
    return {};
}

/// Twice the capacity holds a stretch that neither crosses a window's edge nor starts on one, which would read as null.
/// The stretch begins on a huge page.
Reservation reserve_windowed(std::size_t capacity) {
    const std::size_t size = 2 * (capacity + pages::huge);
    std::byte* const start = pages::reserve(0, size);
    if (start == nullptr) return {};
    std::byte* const aligned = start + distance_to_multiple(start, pages::huge);
    const std::uint64_t to_edge = distance_to_multiple(aligned, window_size);
    return {start, size, to_edge > capacity ? aligned : aligned + to_edge + pages::huge};
}

Reservation reserve(std::size_t capacity, Placement placement) {
    if (sizeof(void*) == 4) {
        std::byte* const start = pages::reserve(0, capacity);
        return {start, capacity, start};
    }
    const Reservation low = placement == Placement::low ? reserve_low(capacity) : Reservation{};
    return low.start != nullptr ? low : reserve_windowed(capacity);
}

}  // namespace

/// First fit over free ranges in address order, which keeps reusing the lowest, warmest pages.
class detail::ArenaState {
public:
    ArenaState(std::size_t capacity, Placement placement)
        : capacity_(capacity), free_{{0, capacity}}, reservation_(reserve(capacity, placement)) {}
    ArenaState(const ArenaState&) = delete;
    ArenaState& operator=(const ArenaState&) = delete;
    ~ArenaState() {
        if (!reserved()) return;
        unpoison(reservation_.base, committed_);
        pages::release(reservation_.start, reservation_.size);
    }

    bool reserved() const { return reservation_.start != nullptr; }
    bool low() const { return std::uint64_t{reinterpret_cast<std::uintptr_t>(reservation_.base)} < window_size; }
    std::size_t capacity() const { return capacity_; }

    std::size_t in_use() {
        const std::lock_guard lock{mutex_};
        return in_use_;
    }

    std::byte* allocate(std::size_t bytes) {
        if (bytes > capacity_) return nullptr;
        const std::size_t size = footprint(bytes);
        const std::lock_guard lock{mutex_};
        // Room for the range that freeing this block may add, so that freeing cannot fail.
        const std::size_t most_ranges = blocks_ + quarantine_.size() + 2;
        if (free_.capacity() < most_ranges) free_.reserve(2 * most_ranges);

        auto range = first_fit(size);
        if (range == free_.end()) {
            end_quarantine();
            range = first_fit(size);
        }
        if (range == free_.end() || !commit_to(range->start + size)) return nullptr;

        std::byte* const start = reservation_.base + range->start;
        range->start += size;
        range->size -= size;
        if (range->size == 0) free_.erase(range);
        in_use_ += size;
        ++blocks_;
        unpoison(start, bytes);
        return start;
    }

    void free(std::span<std::byte> block) noexcept {
        Range range{static_cast<std::size_t>(block.data() - reservation_.base), footprint(block.size())};
        poison(block.data(), range.size);
        const std::lock_guard lock{mutex_};
        assert(blocks_ > 0 && range.start + range.size <= committed_);
        in_use_ -= range.size;
        --blocks_;
        if constexpr (red_zone > 0) {
            std::swap(range, quarantine_[next_quarantined_]);
            next_quarantined_ = (next_quarantined_ + 1) % quarantine_.size();
        }
        merge(range);
    }

    void trim() noexcept {
        const std::lock_guard lock{mutex_};
        end_quarantine();
        for (const Range& range : free_) {
            const std::size_t start = round_up(range.start, pages::granule);
            const std::size_t end = std::min(range.start + range.size, committed_) / pages::granule * pages::granule;
            if (start < end) pages::discard(reservation_.base + start, end - start);
        }
    }

private:
    struct Range {
        std::size_t start = 0;
        std::size_t size = 0;
    };

    static std::size_t footprint(std::size_t bytes) { return start_after(std::max<std::size_t>(bytes, 1)); }

    std::vector<Range>::iterator first_fit(std::size_t size) {
        return std::find_if(free_.begin(), free_.end(), [&](const Range& range) { return range.size >= size; });
    }

    bool commit_to(std::size_t end) {
        if (end <= committed_) return true;
        const std::size_t more = std::min(round_up(end, commit_step), capacity_) - committed_;
        if (!pages::commit(reservation_.base + committed_, more)) return false;
        poison(reservation_.base + committed_, more);
        committed_ += more;
        return true;
    }

    void merge(Range range) noexcept {
        if (range.size == 0) return;
        auto next = std::partition_point(free_.begin(), free_.end(),
                                         [&](const Range& other) { return other.start < range.start; });
        if (next != free_.end() && range.start + range.size == next->start) {
            range.size += next->size;
            next = free_.erase(next);
        }
        if (next != free_.begin() && next[-1].start + next[-1].size == range.start)
            next[-1].size += range.size;
        else
            free_.insert(next, range);
    }

    void end_quarantine() noexcept {
        for (Range& range : quarantine_)
            merge(std::exchange(range, {}));
    }

    std::size_t capacity_;
    std::vector<Range> free_;
    Reservation reservation_;
    std::mutex mutex_;
    std::size_t committed_ = 0;
    std::size_t in_use_ = 0;
    std::size_t blocks_ = 0;
    /// Under AddressSanitizer, freed blocks wait here so that a stale pointer still meets poison.
    std::array<Range, red_zone == 0 ? 1 : 16> quarantine_{};
    std::size_t next_quarantined_ = 0;
};

Block::Block(Block&& other) noexcept : arena_(std::move(other.arena_)), bytes_(std::exchange(other.bytes_, {})) {}

Block& Block::operator=(Block&& other) noexcept {
    Block old{std::move(other)};
    std::swap(arena_, old.arena_);
    std::swap(bytes_, old.bytes_);
    return *this;
}

Block::~Block() {
    if (arena_) arena_->free(bytes_);
}

Result<Arena> Arena::create(const ArenaOptions& options) {
    return detail::guarded({}, [&]() -> Result<Arena> {
        if (options.capacity == 0 || options.capacity > largest_capacity)
            return fail(ErrorCode::invalid_argument, {}, "an arena's capacity must be from 1 byte to 2 GiB");
        auto state =
            std::make_shared<detail::ArenaState>(round_up(options.capacity, pages::granule), options.placement);
        if (!state->reserved()) {
            return fail(ErrorCode::out_of_memory, {},
                        fmt::format("no address space for an arena of {} bytes", options.capacity));
        }
        return Arena{std::move(state)};
    });
}

Result<Block> Arena::allocate(std::size_t bytes) const {
    return detail::guarded({}, [&]() -> Result<Block> {
        std::byte* const start = state_->allocate(bytes);
        if (start == nullptr) {
            return fail(ErrorCode::out_of_memory, {},
                        fmt::format("the arena is full: {} bytes are needed, and {} of its capacity of {} are in use",
                                    bytes, bytes_in_use(), capacity()));
        }
        Block block;
        block.arena_ = state_;
        block.bytes_ = {start, bytes};
        return block;
    });
}

void Arena::trim() const noexcept {
    state_->trim();
}

Placement Arena::placement() const noexcept {
    return state_->low() ? Placement::low : Placement::windowed;
}

std::size_t Arena::capacity() const noexcept {
    return state_->capacity();
}

std::size_t Arena::bytes_in_use() const noexcept {
    return state_->in_use();
}

}  // namespace mdlrt
