// Where the samples are written. Every call throws if it fails.
#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace mdlrt::samples {

/// The colour, from 0 to 1, at a point of a texture. v = 0 is the bottom.
using Painter = std::function<glm::vec4(glm::vec2 uv)>;

/// The top row comes first.
std::vector<glm::u8vec4> paint_pixels(glm::ivec2 size, const Painter& paint);

class Folder {
public:
    explicit Folder(std::filesystem::path path) : path_(std::move(path)) {}

    /// `name` is relative, and its folders are made.
    void write(std::string_view name, std::span<const std::byte> bytes) const;
    void write(std::string_view name, std::string_view text) const {
        write(name, std::as_bytes(std::span{text.data(), text.size()}));
    }
    void write_tga(std::string_view name, glm::ivec2 size, const Painter& paint) const;

private:
    std::filesystem::path path_;
};

}  // namespace mdlrt::samples
