#include "draw/skinning.hpp"

#include "base/numbers.hpp"

#include <mdlrt/internal/simd.hpp>

#include <array>

namespace mdlrt::detail {

Matrix34 blend_bones(const std::byte* vertices, const VertexLayout& layout, std::size_t row,
                     std::span<const Matrix34> palette) noexcept {
    Float4 sums[3] = {Float4(0.0F), Float4(0.0F), Float4(0.0F)};
    const auto add = [&](const Matrix34& bone, float weight) {
        for (int index = 0; index < 3; ++index)
            sums[index] += Float4::load_unaligned(&bone.rows[index].x) * weight;
    };

    if (layout.bone_format == BoneFormat::four_floats) {
        const auto weights = read_attribute<std::array<float, 4>>(vertices, layout.weights, row);
        const auto slots = read_attribute<std::array<float, 4>>(vertices, layout.bones, row);
        for (std::size_t index = 0; index < 4; ++index) {
            if (slots[index] >= 0.0F) add(palette[index_from(slots[index], palette.size())], weights[index]);
        }
    } else {
        const auto weights = read_attribute<std::array<float, 3>>(vertices, layout.weights, row);
        const auto slots = read_attribute<std::array<std::uint8_t, 4>>(vertices, layout.bones, row);
        for (std::size_t index = 0; index < std::min<std::size_t>(slots[3], 3); ++index)
            add(palette[std::min<std::size_t>(slots[index], palette.size() - 1)], weights[index]);
    }

    Matrix34 blended;
    for (int index = 0; index < 3; ++index)
        sums[index].store_unaligned(&blended.rows[index].x);
    return blended;
}

}  // namespace mdlrt::detail
