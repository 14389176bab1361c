// Tracks which bytes of a blob loading rewrites, and which it has checked.
// If the two met, a rewrite could undo a check, or an offset could be relocated twice.
#pragma once

#include <cstddef>
#include <cstdint>

namespace mdlrt::odyssey {

/// Compilers write records nearly in the order that we walk them. A claim past all earlier ones cannot clash, so it is
/// only noted in a list. Any other is settled in a bitmap, once the notes that reach it have been moved there.
class Claims {
public:
    enum class Use : std::uint32_t {
        read,   ///< Only checked, so other readers may share it.
        write,  ///< Rewritten, so shared with nothing.
    };

    static std::size_t scratch_bytes(std::size_t blob_size);
    /// `scratch` is `scratch_bytes(blob_size)` long and aligned.
    Claims(std::byte* scratch, std::size_t blob_size);

    /// Returns false on a clash. The range is not empty, and lies in the blob.
    bool claim(std::uint32_t start, std::uint32_t end, Use use) {
        if (start < frontier_ || next_note_ == notes_end_) [[unlikely]]
            return claim_in_bitmap({start, end, use});
        *next_note_++ = {start, end, use};
        frontier_ = end;
        return true;
    }

private:
    struct Note {
        std::uint32_t start, end;
        Use use;
    };
    /// Two bits for each of 64 bytes.
    struct Word {
        std::uint64_t claimed, written;
    };

    bool claim_in_bitmap(const Note& note);
    bool mark(const Note& note);

    std::uint32_t frontier_ = 0;
    Word* words_;
    std::size_t word_count_;
    bool words_cleared_ = false;
    Note* notes_;
    Note* next_note_;
    Note* notes_end_;
};

}  // namespace mdlrt::odyssey
