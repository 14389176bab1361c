// The names in an archive or a folder, in three flat arrays, so that indexing 100,000 of them makes a handful of
// allocations.
#pragma once

#include "resources/store.hpp"

namespace mdlrt {

class NameIndex {
public:
    /// Makes room for about this many bytes of names.
    void reserve(std::uint64_t bytes);
    /// Names are numbered from 0 as they are added, in any spelling. One that climbs out of the archive, or is
    /// macOS's `._NAME`, keeps its number but is never found.
    void add(std::string_view name);
    /// Call once, after the last `add`. Of equal names, the first wins.
    void seal();

    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const noexcept;
    void visit(const NameVisitor& visit) const;

private:
    [[nodiscard]] std::string_view name(std::size_t number) const noexcept;
    /// The slot that holds `wanted`, or the empty one where it would go.
    [[nodiscard]] std::size_t slot_of(std::string_view wanted, std::uint32_t hash) const noexcept;

    std::string text_;
    std::vector<std::uint32_t> ends_{0};  ///< Name n is `text_` from `ends_[n]` to `ends_[n + 1]`.
    std::vector<std::uint32_t> slots_;    ///< An open hash table: a number plus one, under its hash's top bits.
};

}  // namespace mdlrt
