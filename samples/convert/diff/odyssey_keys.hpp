// A controller's keys as numbers, for `diff` and `dump --keys`.
#pragma once

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <span>

namespace mdlrt::diff {

struct KeyRows {
    KeyRows(const odyssey::Node& node, const odyssey::ControllerKey& key) noexcept
        : packed(key.kind() == odyssey::ValueKind::packed_quaternion), values_in_a_row(key.bezier() ? 3 : 1),
          width(packed ? 4 : key.words_per_row() / values_in_a_row),
          times(reinterpret_cast<const F32*>(node.controller_data.begin()) + (key.rows != 0 ? key.first_time.get() : 0),
                key.rows.get()),
          words(node.controller_data.begin() + (key.rows != 0 ? key.first_value.get() : 0),
                std::size_t{key.rows} * key.words_per_row()) {}

    /// `part` is 0 for the value, and 1 and 2 for a bezier key's incoming and outgoing handles.
    [[nodiscard]] glm::vec4 value(std::size_t row, std::size_t part = 0) const noexcept {
        if (packed) return odyssey::unpack_quaternion(words[row]);
        glm::vec4 numbers{0.0F};
        for (std::size_t index = 0; index < width; ++index)
            numbers[static_cast<int>(index)] =
                std::bit_cast<float>(words[(row * values_in_a_row + part) * width + index].get());
        return numbers;
    }

    bool packed;
    std::size_t values_in_a_row;
    std::size_t width;  ///< Floats in one value; 0 for a kind that the game skips.
    std::span<const F32> times;
    std::span<const U32> words;
};

}  // namespace mdlrt::diff
