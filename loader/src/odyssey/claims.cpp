#include "odyssey/claims.hpp"

#include <algorithm>

namespace mdlrt::odyssey {
namespace {

std::size_t words_for(std::size_t blob_size) {
    return blob_size / 64 + 1;
}

/// More than a sound file needs: a node of 80 bytes makes three claims.
std::size_t notes_for(std::size_t blob_size) {
    return blob_size / 32;
}

}  // namespace

std::size_t Claims::scratch_bytes(std::size_t blob_size) {
    return words_for(blob_size) * sizeof(Word) + notes_for(blob_size) * sizeof(Note);
}

Claims::Claims(std::byte* scratch, std::size_t blob_size)
    : words_(reinterpret_cast<Word*>(scratch)), word_count_(words_for(blob_size)),
      notes_(reinterpret_cast<Note*>(words_ + word_count_)), next_note_(notes_),
      notes_end_(notes_ + notes_for(blob_size)) {}

bool Claims::claim_in_bitmap(const Note& note) {
    if (!words_cleared_) std::fill_n(words_, word_count_, Word{});
    words_cleared_ = true;
    while (next_note_ != notes_ && next_note_[-1].end > note.start)
        mark(*--next_note_);
    frontier_ = std::max(frontier_, note.end);
    return mark(note);
}

bool Claims::mark(const Note& note) {
    constexpr std::uint64_t all = ~std::uint64_t{0};
    const std::uint64_t writing = note.use == Use::write ? all : 0;
    std::uint64_t clash = 0;
    const auto mark_word = [&](Word& word, std::uint64_t bits) {
        clash |= bits & (word.written | (word.claimed & writing));
        word.claimed |= bits;
        word.written |= bits & writing;
    };
    const std::uint32_t last = note.end - 1;
    std::uint64_t bits = all << (note.start % 64);
    for (std::uint32_t word = note.start / 64; word < last / 64; ++word, bits = all)
        mark_word(words_[word], bits);
    mark_word(words_[last / 64], bits & (all >> (63 - last % 64)));
    return clash == 0;
}

}  // namespace mdlrt::odyssey
