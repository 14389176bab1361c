// A controller's keys as numbers, for the decompiler, `diff`, `dump --keys` and the player.
#pragma once

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <span>

namespace mdlrt::convert {

/// Borrows the data, which a load has checked to hold every row.
struct KeyRows {
    KeyRows(const odyssey::ControllerKey& stored, std::span<const U32> data) noexcept
        : key(stored), packed(key.kind() == odyssey::ValueKind::packed_quaternion),
          values_in_a_row(key.bezier() ? 3 : 1), width(packed ? 4 : key.words_per_row() / values_in_a_row) {
        if (key.rows == 0) return;
        times = {reinterpret_cast<const F32*>(data.data()) + key.first_time.get(), key.rows.get()};
        words = data.subspan(key.first_value, times.size() * key.words_per_row());
    }
    KeyRows(const odyssey::Node& node, const odyssey::ControllerKey& stored) noexcept
        : KeyRows(stored, node.controller_data.span()) {}

    [[nodiscard]] std::span<const U32> words_of(std::size_t row) const noexcept {
        return words.subspan(row * key.words_per_row(), key.words_per_row());
    }

    /// `part` is 0 for the value, and 1 and 2 for a bezier key's incoming and outgoing handles.
    [[nodiscard]] glm::vec4 value(std::size_t row, std::size_t part = 0) const noexcept {
        if (packed) return odyssey::unpack_quaternion(words[row]);
        glm::vec4 numbers{0.0F};
        for (std::size_t index = 0; index < width; ++index)
            numbers[static_cast<int>(index)] = std::bit_cast<float>(words_of(row)[part * width + index].get());
        return numbers;
    }

    odyssey::ControllerKey key;
    bool packed;
    std::size_t values_in_a_row;
    std::size_t width;  ///< Floats in one value; 0 for a kind that the game skips.
    std::span<const F32> times;
    std::span<const U32> words;
};

}  // namespace mdlrt::convert
