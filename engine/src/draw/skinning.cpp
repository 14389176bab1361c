#include "draw/skinning.hpp"

#include "base/numbers.hpp"

#include <mdlrt/internal/simd.hpp>

#include <array>
#include <cassert>

namespace mdlrt::detail {

// The matrices are summed, and not the points that they give, so that one result serves a position and its normal.
// A row's slots come from the file unchecked, so each is kept within the palette.
Matrix34 blend_bones(const std::byte* vertices, const VertexLayout& layout, std::size_t row,
                     std::span<const Matrix34> palette) noexcept {
    assert(!palette.empty());
    using simd::Float4;
    Float4 sums[3] = {Float4(0.0F), Float4(0.0F), Float4(0.0F)};
    const auto add = [&](const Matrix34& bone, float weight) {
        for (int index = 0; index < 3; ++index)
            sums[index] += simd::load(&bone.rows[index].x) * weight;
    };

    if (layout.bone_format == BoneFormat::four_floats) {
        const auto weights = read_attribute<std::array<float, 4>>(vertices, layout.weights, row);
        const auto slots = read_attribute<std::array<float, 4>>(vertices, layout.bones, row);
        for (std::size_t index = 0; index < slots.size(); ++index) {
            const bool used = slots[index] >= 0.0F;
            if (used) add(palette[index_from(slots[index], palette.size())], weights[index]);
        }
    } else {
        const auto weights = read_attribute<std::array<float, 3>>(vertices, layout.weights, row);
        const auto slots = read_attribute<std::array<std::uint8_t, 4>>(vertices, layout.bones, row);
        const std::size_t used = std::min<std::size_t>(slots.back(), weights.size());  // The last byte is a count.
        for (std::size_t index = 0; index < used; ++index)
            add(palette[std::min<std::size_t>(slots[index], palette.size() - 1)], weights[index]);
    }

    Matrix34 blended;
    for (int index = 0; index < 3; ++index)
        simd::store(sums[index], &blended.rows[index].x);
    return blended;
}

}  // namespace mdlrt::detail
