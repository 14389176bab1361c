#include "base/name_index.hpp"

#include "base/random.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace mdlrt::detail {
namespace {

/// `fold_case` on eight letters at once. Adding to a byte's low seven bits carries into its top bit if it is at least
/// some letter, and the bit that makes a capital small lies two below that.
std::uint64_t fold_word(std::uint64_t letters) noexcept {
    constexpr std::uint64_t each = 0x0101010101010101, top = 0x80;
    const std::uint64_t low_bits = letters & (top - 1) * each;
    const std::uint64_t from_a = low_bits + (top - 'A') * each, past_z = low_bits + (top - 'Z' - 1) * each;
    return letters | (from_a & ~past_z & ~letters & top * each) >> 2;
}

}  // namespace

std::uint32_t hash_name(std::string_view name) noexcept {
    // Systems load a program at another address in each run.
    static constexpr char seed = 0;
    std::uint64_t hash = reinterpret_cast<std::uintptr_t>(&seed) + name.size();
    const auto mix_in = [&](std::uint64_t word) { hash = Random{hash ^ fold_word(word)}.next(); };
    const auto word_at = [&](std::size_t at) {
        std::uint64_t word = 0;
        std::memcpy(&word, name.data() + at, sizeof word);
        return word;
    };

    if (name.size() >= sizeof hash) {
        // The last word may overlap the one before it.
        for (std::size_t at = 0; at + sizeof hash < name.size(); at += sizeof hash)
            mix_in(word_at(at));
        mix_in(word_at(name.size() - sizeof hash));
    } else {
        std::uint64_t word = 0;
        for (const char letter : name)
            word = word << 8 | static_cast<unsigned char>(letter);
        mix_in(word);
    }
    return static_cast<std::uint32_t>(hash);
}

void NameIndex::reserve(std::size_t names) {
    if (2 * names <= slots_.size()) return;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * names)))) {
        if (slot.number == vacant) continue;
        std::size_t at = slot.hash & (slots_.size() - 1);
        while (slots_[at].number != vacant)
            at = (at + 1) & (slots_.size() - 1);
        slots_[at] = slot;
    }
}

}  // namespace mdlrt::detail
