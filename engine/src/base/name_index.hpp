// Finds the entries of a table by name, ignoring case. It holds only their numbers, so each call is given `name_of`,
// which returns the name of the entry that has a number.
#pragma once

#include <mdlrt/loader/names.hpp>

#include <cassert>
#include <cstdint>
#include <vector>

namespace mdlrt::detail {

/// The same for names that differ only in case. It changes from run to run, so no file can be made to collide.
std::uint32_t hash_name(std::string_view name) noexcept;

/// A hash table that is at most half full. A name whose slot is taken goes in the next that is free.
class NameIndex {
public:
    bool empty() const noexcept { return size_ == 0; }
    std::size_t bytes() const noexcept { return slots_.capacity() * sizeof(Slot); }
    /// Makes room for that many names in all.
    void reserve(std::size_t names);

    template <class NameOf>
    std::optional<std::size_t> find(std::string_view name, NameOf name_of) const noexcept {
        if (empty()) return std::nullopt;
        const Slot& slot = slots_[place_of(name, hash_name(name), name_of)];
        return slot.number != vacant ? std::optional<std::size_t>{slot.number} : std::nullopt;
    }

    /// The first entry of a name keeps it. Returns that entry's number.
    template <class NameOf>
    std::size_t add(std::string_view name, std::size_t number, NameOf name_of) {
        assert(number < vacant);
        if (2 * (size_ + 1) > slots_.size()) reserve(size_ + 1);
        const std::uint32_t hash = hash_name(name);
        Slot& slot = slots_[place_of(name, hash, name_of)];
        if (slot.number != vacant) return slot.number;
        slot = {hash, static_cast<std::uint32_t>(number)};
        ++size_;
        return number;
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;

    struct Slot {
        std::uint32_t hash = 0;
        std::uint32_t number = vacant;
    };

    /// The slot that has the name, or else the one where it would go.
    template <class NameOf>
    std::size_t place_of(std::string_view name, std::uint32_t hash, NameOf& name_of) const noexcept {
        const auto is_called = [&](std::string_view other) { return other == name || same_name(other, name); };
        for (std::size_t at = hash;; ++at) {
            at &= slots_.size() - 1;
            const Slot& slot = slots_[at];
            if (slot.number == vacant || (slot.hash == hash && is_called(name_of(slot.number)))) return at;
        }
    }

    std::vector<Slot> slots_;  ///< A power of two of them.
    std::size_t size_ = 0;
};

}  // namespace mdlrt::detail
