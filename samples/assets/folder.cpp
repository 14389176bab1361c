#include "folder.hpp"

#include <mdlrt/loader/names.hpp>

#include <glm/common.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <fstream>

namespace mdlrt::samples {

std::vector<glm::u8vec4> paint_pixels(glm::ivec2 size, const Painter& paint) {
    std::vector<glm::u8vec4> pixels;
    for (int y = size.y - 1; y >= 0; --y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec4 colour = paint((glm::vec2{x, y} + 0.5f) / glm::vec2{size});
            pixels.emplace_back(glm::clamp(colour, 0.0f, 1.0f) * 255.0f + 0.5f);
        }
    }
    return pixels;
}

void Folder::write(std::string_view name, std::span<const std::byte> bytes) const {
    const std::filesystem::path path = path_ / path_from_utf8(name);
    std::filesystem::create_directories(path.parent_path());
    std::ofstream file{path, std::ios::binary};
    file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    if (!file.flush()) throw std::runtime_error{"cannot write " + path_to_utf8(path)};
}

void Folder::write_tga(std::string_view name, glm::ivec2 size, const Painter& paint) const {
    const std::vector<glm::u8vec4> pixels = paint_pixels(size, paint);
    std::string bytes;
    const auto append = [](void* text, void* data, int count) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), count);
    };
    stbi_write_tga_to_func(append, &bytes, size.x, size.y, 4, pixels.data());
    write(name, bytes);
}

}  // namespace mdlrt::samples
