// From packed pixels to RGBA. A pixel is handled as one little-endian word, by shifts and masks that are the same for
// all, so the same expression serves for one pixel and for a vector of four.
#include "textures/pixels.hpp"

#include <mdlrt/internal/simd.hpp>

#include <cassert>
#include <cstring>

namespace mdlrt::textures {
namespace {

using Word = std::uint32_t;
using Words = simd::Vector<Word>;

constexpr int byte_bits = 8;
constexpr Word byte_mask = 0xFF;
constexpr Word opaque = byte_mask << 3 * byte_bits;

template <std::size_t Size>
Word load_word(const std::byte* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, Size);
    return word;
}

/// Four pixels of `Size` bytes. Each is loaded as a whole word, so up to three bytes past the last are read.
template <std::size_t Size>
Words load_four(const std::byte* bytes) {
    if constexpr (Size == sizeof(Word)) return simd::load_bytes<Word>(bytes);
    const auto pixel = [bytes](std::size_t lane) { return load_word<sizeof(Word)>(bytes + lane * Size); };
    return Words{pixel(0), pixel(1), pixel(2), pixel(3)};
}

/// Stores `convert` of each pixel of `Size` bytes. It must ignore the rest of a word.
template <std::size_t Size, class Convert>
void convert_each(const std::byte* stored, std::span<std::byte> rgba, Convert convert) {
    std::byte* out = rgba.data();
    std::size_t left = rgba.size() / sizeof(Word);
    if constexpr (Convert::takes_vectors) {
        constexpr std::size_t pixels_read = Words::size + (sizeof(Word) - 1) / Size;
        for (; left >= pixels_read; left -= Words::size, stored += Words::size * Size, out += simd::vector_bytes) {
            const Words words = convert(load_four<Size>(stored));
            std::memcpy(out, &words.data, simd::vector_bytes);
        }
    }
    for (; left > 0; --left, stored += Size, out += sizeof(Word)) {
        const Word word = convert(load_word<Size>(stored));
        std::memcpy(out, &word, sizeof word);
    }
}

/// Any order of whole bytes.
class ByteShuffle {
public:
    static constexpr bool takes_vectors = true;

    explicit ByteShuffle(const PackedPixel& layout) : absent_alpha_(layout.rgba[3].bits == 0 ? opaque : 0) {
        for (std::size_t channel = 0; channel < shifts_.size(); ++channel) {
            shifts_[channel] = layout.rgba[channel].shift;
            masks_[channel] = layout.rgba[channel].bits == 0 ? 0 : byte_mask;
        }
    }

    template <class W>
    W operator()(W word) const {
        const auto channel = [&](int index) {
            return ((word >> shifts_[index]) & W(masks_[index])) << index * byte_bits;
        };
        return channel(0) | channel(1) | channel(2) | channel(3) | W(absent_alpha_);
    }

private:
    std::array<int, 4> shifts_{};
    std::array<Word, 4> masks_{};
    Word absent_alpha_;
};

/// The order of nearly every real picture, which takes half the work of a `ByteShuffle`.
template <bool HasAlpha>
struct SwapRedAndBlue {
    static constexpr bool takes_vectors = true;

    template <class W>
    W operator()(W word) const {
        constexpr Word red_and_blue = 0x00FF00FF;
        const W pair = word & W(red_and_blue);
        const W swapped = (word ^ pair) | (pair << 2 * byte_bits) | (pair >> 2 * byte_bits);
        return HasAlpha ? swapped : swapped | W(opaque);
    }
};

/// Channels of under eight bits. Each is scaled to a byte in fixed point, which is exact for values this small.
class ChannelScaler {
public:
    static constexpr bool takes_vectors = false;  // SSE2 cannot multiply 32-bit lanes, and these formats are rare.

    explicit ChannelScaler(const PackedPixel& layout)
        : absent_alpha_(layout.rgba[3].bits == 0 ? opaque : 0), bias_(layout.rounds_down ? 0 : one / 2) {
        for (std::size_t channel = 0; channel < fields_.size(); ++channel) {
            const Word largest = (Word{1} << layout.rgba[channel].bits) - 1;
            const Word scale = largest == 0 ? 0 : (byte_mask * one + largest - 1) / largest;
            fields_[channel] = {layout.rgba[channel].shift, largest, scale};
        }
    }

    Word operator()(Word word) const {
        const auto channel = [&](int index) {
            const Field& field = fields_[index];
            return (((word >> field.shift) & field.mask) * field.scale + bias_) / one << index * byte_bits;
        };
        return channel(0) | channel(1) | channel(2) | channel(3) | absent_alpha_;
    }

private:
    static constexpr Word one = 1 << 16;

    struct Field {
        int shift;
        Word mask, scale;
    };
    std::array<Field, 4> fields_{};
    Word absent_alpha_;
    Word bias_;
};

}  // namespace

void widen(const PackedPixel& layout, Bytes stored, std::span<std::byte> rgba) {
    assert(layout.bytes >= 1 && layout.bytes <= 4 && stored.size() / layout.bytes >= rgba.size() / sizeof(Rgba));
    static constexpr PackedPixel bgra = byte_order("bgra"), bgr = byte_order("bgr");
    const std::byte* const in = stored.data();
    if (layout == bgra) return convert_each<4>(in, rgba, SwapRedAndBlue<true>{});
    if (layout == bgr) return convert_each<3>(in, rgba, SwapRedAndBlue<false>{});
    if (layout.rgba[0].bits % byte_bits != 0) {
        assert(layout.bytes == 2);
        return convert_each<2>(in, rgba, ChannelScaler{layout});
    }
    const ByteShuffle shuffle{layout};
    switch (layout.bytes) {
    case 1: return convert_each<1>(in, rgba, shuffle);
    case 2: return convert_each<2>(in, rgba, shuffle);
    case 3: return convert_each<3>(in, rgba, shuffle);
    default: return convert_each<4>(in, rgba, shuffle);
    }
}

}  // namespace mdlrt::textures
