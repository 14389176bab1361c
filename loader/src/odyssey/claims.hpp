// Tracks, with two bits for each byte of a blob, which bytes loading rewrites and which it has checked.
// If the two met, a rewrite could undo a check, or an offset could be relocated twice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace mdlrt::odyssey {

class Claims {
public:
    static constexpr std::size_t scratch_bytes(std::size_t blob_size) { return (blob_size / 64 + 1) * sizeof(Word); }

    /// `scratch` is `scratch_bytes(blob_size)` long and aligned.
    Claims(std::byte* scratch, std::size_t blob_size) : words_(reinterpret_cast<Word*>(scratch)) {
        std::memset(scratch, 0, scratch_bytes(blob_size));
    }

    /// For bytes that will be rewritten: false if any is already claimed in either way. `size` is not 0.
    bool claim_to_write(std::size_t start, std::size_t size) {
        std::uint64_t clash = 0;
        for_words(start, size, [&](Word& word, std::uint64_t bits) {
            clash |= word.claimed & bits;
            word.claimed |= bits;
            word.written |= bits;
        });
        return clash == 0;
    }

    /// For bytes that are only checked, and so may be shared: false if any is rewritten. `size` is not 0.
    bool claim_to_read(std::size_t start, std::size_t size) {
        std::uint64_t clash = 0;
        for_words(start, size, [&](Word& word, std::uint64_t bits) {
            clash |= word.written & bits;
            word.claimed |= bits;
        });
        return clash == 0;
    }

private:
    struct Word {
        std::uint64_t claimed;
        std::uint64_t written;
    };

    template <class Visit>
    void for_words(std::size_t start, std::size_t size, Visit visit) {
        constexpr std::uint64_t all = ~std::uint64_t{0};
        const std::size_t last = start + size - 1;
        std::uint64_t bits = all << (start % 64);
        for (std::size_t word = start / 64; word < last / 64; ++word, bits = all)
            visit(words_[word], bits);
        visit(words_[last / 64], bits & (all >> (63 - last % 64)));
    }

    Word* words_;
};

}  // namespace mdlrt::odyssey
