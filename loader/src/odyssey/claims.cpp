#include "odyssey/claims.hpp"

#include <algorithm>
#include <cassert>

namespace mdlrt::odyssey {
namespace {

constexpr std::uint32_t bytes_per_word = 64;

std::size_t words_for(std::size_t blob_size) {
    return blob_size / bytes_per_word + 1;
}

/// About what a sound file needs, in which a node of 80 bytes makes up to three claims. Any more go to the bitmap.
std::size_t notes_for(std::size_t blob_size) {
    constexpr std::size_t bytes_per_note = 32;
    return blob_size / bytes_per_note;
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
    assert(note.start < note.end && (note.end - 1) / bytes_per_word < word_count_);
    constexpr std::uint64_t all = ~std::uint64_t{0};
    const std::uint64_t writing = note.use == Use::write ? all : 0;
    std::uint64_t clash = 0;
    const auto mark_word = [&](Word& word, std::uint64_t bits) {
        clash |= bits & (word.written | (word.claimed & writing));
        word.claimed |= bits;
        word.written |= bits & writing;
    };
    const std::uint32_t last = note.end - 1;
    std::uint64_t bits = all << (note.start % bytes_per_word);
    for (std::uint32_t word = note.start / bytes_per_word; word < last / bytes_per_word; ++word, bits = all)
        mark_word(words_[word], bits);
    mark_word(words_[last / bytes_per_word], bits & (all >> (bytes_per_word - 1 - last % bytes_per_word)));
    return clash == 0;
}

}  // namespace mdlrt::odyssey
