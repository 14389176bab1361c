#include "resources/name_index.hpp"

#include "resources/archive_file.hpp"
#include "resources/matching.hpp"

#include <mdlrt/loader/names.hpp>

#include <bit>
#include <cassert>

namespace mdlrt {
namespace {

// The table is open, with linear probing, and at most half full. The low bits of a slot are a name's number plus one.
// The rest is part of the hash, so that passing another name seldom costs a trip to its text.
constexpr std::uint32_t number_bits = 2 * max_archive_entries - 1;

std::uint32_t hash_of(std::string_view name) noexcept {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}(name));
}

/// True of nearly every name, and far cheaper to test than to normalise.
bool is_plainly_normal(std::string_view name) {
    if (name.empty() || name.front() == '/' || name.front() == '.' || name.back() == '/') return false;
    const auto is = [](char letter, char wanted) -> int { return letter == wanted; };
    const auto is_odd = [&](char letter) { return is(letter, '\\') | (1 - is(letter, fold_case(letter))); };
    char odd = static_cast<char>(is_odd(name[0]));
    for (std::size_t at = 1; at < name.size(); ++at)  // No branches, so that it vectorises.
        odd |= static_cast<char>(is_odd(name[at]) | (is(name[at - 1], '/') & (is(name[at], '/') | is(name[at], '.'))));
    return odd == 0;
}

}  // namespace

void NameIndex::reserve(std::uint64_t bytes) {
    constexpr std::uint64_t most_on_trust = 32 << 20;
    text_.reserve(static_cast<std::size_t>(std::min(bytes, most_on_trust)));
}

void NameIndex::add(std::string_view name) {
    assert(slots_.empty() && ends_.size() <= max_archive_entries);
    if (is_plainly_normal(name))
        text_ += name;
    else if (const std::optional<std::string> normal = normalise_name(name); normal && !is_apple_double(*normal))
        text_ += *normal;
    ends_.push_back(static_cast<std::uint32_t>(text_.size()));
}

void NameIndex::seal() {
    slots_.assign(std::bit_ceil(2 * ends_.size()), 0);
    for (std::uint32_t number = 0; number + 1 < ends_.size(); ++number) {
        if (name(number).empty()) continue;
        const std::uint32_t hash = hash_of(name(number));
        std::uint32_t& slot = slots_[slot_of(name(number), hash)];
        if (slot == 0) slot = (hash & ~number_bits) | (number + 1);
    }
}

std::string_view NameIndex::name(std::size_t number) const noexcept {
    return {text_.data() + ends_[number], ends_[number + 1] - ends_[number]};
}

std::size_t NameIndex::slot_of(std::string_view wanted, std::uint32_t hash) const noexcept {
    assert(!slots_.empty());
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash & mask;
    const auto holds_wanted = [&](std::uint32_t entry) {
        return ((entry ^ hash) & ~number_bits) == 0 && name((entry & number_bits) - 1) == wanted;
    };
    while (slots_[slot] != 0 && !holds_wanted(slots_[slot]))
        slot = (slot + 1) & mask;
    return slot;
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const noexcept {
    const std::uint32_t slot = slots_[slot_of(name, hash_of(name))];
    if (slot == 0) return std::nullopt;
    return (slot & number_bits) - 1;
}

void NameIndex::visit(const NameVisitor& visit) const {
    for (const std::uint32_t slot : slots_)
        if (slot != 0) visit(name((slot & number_bits) - 1));
}

}  // namespace mdlrt
