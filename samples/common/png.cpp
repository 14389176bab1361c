#include "common/png.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <cassert>
#include <new>

namespace mdlrt::samples {

std::vector<std::byte> encode_png(std::span<const std::byte> pixels, const PngLayout& layout) {
    assert(std::ssize(pixels) == std::ptrdiff_t{layout.width} * layout.height * layout.channels);
    const auto append = [](void* context, void* bytes, int count) {
        auto& file = *static_cast<std::vector<std::byte>*>(context);
        file.insert(file.end(), static_cast<std::byte*>(bytes), static_cast<std::byte*>(bytes) + count);
    };
    std::vector<std::byte> png;
    stbi_flip_vertically_on_write(layout.bottom_up ? 1 : 0);
    if (stbi_write_png_to_func(append, &png, layout.width, layout.height, layout.channels, pixels.data(), 0) == 0)
        throw std::bad_alloc{};
    return png;
}

}  // namespace mdlrt::samples
