// Skinning on the CPU, for either format's vertex rows.
#pragma once

#include <mdlrt/engine/draw_list.hpp>

#include <cstring>

namespace mdlrt::detail {

template <class T>
T read_attribute(const std::byte* vertices, const Attribute& attribute, std::size_t row) noexcept {
    T value;
    std::memcpy(&value, vertices + attribute.offset + row * attribute.stride, sizeof value);
    return value;
}

/// The weighted sum of one row's bones. The layout has weights and bones, and `palette` is not empty.
Matrix34 blend_bones(const std::byte* vertices, const VertexLayout& layout, std::size_t row,
                     std::span<const Matrix34> palette) noexcept;

}  // namespace mdlrt::detail
