// Reading the controllers of one node, of the geometry or of an animation. The keys stay where they lie.
#pragma once

#include "base/numbers.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <glm/vec4.hpp>

#include <algorithm>
#include <bitset>

namespace mdlrt::odyssey::runtime {

/// Floats in one value, or 0 for a kind that the game skips.
inline int width_of(const ControllerKey& key) noexcept {
    switch (key.kind()) {
    case ValueKind::scalar: return 1;
    case ValueKind::vector: return 3;
    case ValueKind::packed_quaternion:
    case ValueKind::quaternion: return 4;
    }
    return 0;
}

/// The first `rows` keys of one controller.
struct Keys {
    Keys(const Node& node, const ControllerKey& key, std::size_t count) noexcept
        : times(reinterpret_cast<const F32*>(node.controller_data.begin()) + key.first_time),
          values(reinterpret_cast<const F32*>(node.controller_data.begin()) + key.first_value), rows(count),
          words(key.words_per_row()), packed(key.kind() == ValueKind::packed_quaternion) {}

    /// Whether every number is small enough that mixing two of them cannot overflow.
    bool usable() const noexcept {
        constexpr float largest = 1e32F;
        const auto small = [](float number) { return std::abs(number) <= largest; };
        return (rows == 1 || std::all_of(times, times + rows, small)) &&
               (packed || std::all_of(values, values + rows * words, small));
    }

    /// One row's value. A quaternion is x, y, z, w.
    glm::vec4 value(std::size_t row, int width) const noexcept {
        const F32* const first = values + row * words;
        if (packed) return unpack_quaternion(*reinterpret_cast<const U32*>(first));
        if (width == 1) return {first[0].get(), 0.0F, 0.0F, 0.0F};
        return {first[0].get(), first[1].get(), first[2].get(), width == 4 ? first[3].get() : 0.0F};
    }

    const F32* times;
    const F32* values;
    std::size_t rows;
    std::size_t words;  ///< In each row of `values`.
    bool packed;
};

inline glm::quat to_quat(const glm::vec4& value) noexcept {
    return {value.w, glm::vec3{value}};
}

/// What the values of a position controller are added to, when it drives `node`.
inline glm::vec3 origin_of(const Node& node, const ControllerKey& key) noexcept {
    return key.base_field != -1 ? node.position.get() : glm::vec3{0.0F};
}

/// Offers `take(key, info)` each of `keyed`'s controllers that can drive a node of that `type`. Of two with one id the
/// later wins, unless `take` returns false for it.
template <class Take>
void for_each_controller(const Node& keyed, NodeType type, Take take) {
    // An id is the offset of a four-byte field.
    std::bitset<controller::detonate / sizeof(float) + 1> taken;
    for (std::size_t index = keyed.controller_keys.size(); index-- > 0;) {
        const ControllerKey& key = keyed.controller_keys[index];
        const ControllerInfo* const info = find_controller(type, key.id);
        if (info == nullptr || key.rows == 0 || info->width != width_of(key)) continue;
        if (auto field = taken[info->id / sizeof(float)]; !field) field = take(key, *info);
    }
}

/// How far `time` is from one key's time to the next's, from 0 to 1.
inline float fraction_between(const F32* times, std::size_t interval, float time) noexcept {
    constexpr float shortest = 1e-30F;
    const float start = times[interval];
    return detail::bounded((time - start) / std::max(times[interval + 1] - start, shortest), 0.0F, 1.0F);
}

/// A float or a vector, `done` of the way from one key to the next.
template <class Value>
inline Value interpolate(const F32* rows, bool bezier, std::size_t interval, float done) noexcept {
    const float left = 1.0F - done;
    const auto* const values = reinterpret_cast<const Unaligned<Value>*>(rows);
    if (!bezier) return values[interval].get() * left + values[interval + 1].get() * done;

    // Each key is a value and its two handles, incoming and then outgoing.
    const auto* const keys = values + 3 * interval;
    const Value from = keys[0], leaving = keys[2], to = keys[3], arriving = keys[4];
    return from * (left * left * left) + (from + leaving) * (3.0F * left * left * done) +
           (to + arriving) * (3.0F * left * done * done) + to * (done * done * done);
}

}  // namespace mdlrt::odyssey::runtime
