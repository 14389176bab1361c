/// The memory that models live in: one reserved range in which a four-byte slot can hold an address.
/// An `Arena` is a handle. Its copies and its blocks share the range, which goes with the last of them.
/// Every call is safe from any thread.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace mdlrt {

enum class Placement {
    low,       ///< Below 4 GiB: a slot holds an absolute address.
    windowed,  ///< Inside one 4 GiB-aligned window: a slot holds the low half of the address.
};

struct ArenaOptions {
    /// Address space to reserve, at most 2 GiB. Memory is taken only as blocks use it.
    std::size_t capacity = std::size_t{sizeof(void*) == 8 ? 1024 : 256} << 20;
    /// A preference: `low` falls back to `windowed` where no low range is free. A 32-bit build is always `low`.
    Placement placement = Placement::low;
};

namespace detail {
class ArenaState;
}

/// One allocation, aligned to 64 bytes and not cleared. Returns to its arena when destroyed.
class Block {
public:
    Block() = default;
    Block(Block&& other) noexcept;
    Block& operator=(Block&& other) noexcept;
    ~Block();

    [[nodiscard]] std::byte* data() const noexcept { return bytes_.data(); }
    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

private:
    friend class Arena;
    std::shared_ptr<detail::ArenaState> arena_;
    std::span<std::byte> bytes_;
};

class Arena {
public:
    [[nodiscard]] static Result<Arena> create(const ArenaOptions& options = {});

    /// Fails with `ErrorCode::out_of_memory` if no free range is large enough; the arena goes on working.
    [[nodiscard]] Result<Block> allocate(std::size_t bytes) const;

    /// Gives the pages of free ranges back to the system. Until then the arena keeps them, because a copy into
    /// fresh pages costs several times more than the rest of a load.
    void trim() const noexcept;

    [[nodiscard]] Placement placement() const noexcept;
    [[nodiscard]] std::size_t capacity() const noexcept;
    [[nodiscard]] std::size_t bytes_in_use() const noexcept;

private:
    explicit Arena(std::shared_ptr<detail::ArenaState> state) : state_(std::move(state)) {}
    std::shared_ptr<detail::ArenaState> state_;
};

}  // namespace mdlrt
