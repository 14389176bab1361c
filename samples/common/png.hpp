// Makes pixels into the bytes of a PNG file.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace mdlrt::samples {

struct PngLayout {
    int width = 0;
    int height = 0;
    int channels = 4;  ///< Of one byte each: 3 for RGB, 4 for RGBA.
    bool bottom_up = false;
};

[[nodiscard]] std::vector<std::byte> encode_png(std::span<const std::byte> pixels, const PngLayout& layout);

}  // namespace mdlrt::samples
