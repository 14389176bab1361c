// A texture's file, read a piece at a time, so that its pixels go straight to where they stay. Faults are thrown.
#pragma once

#include "textures/pixels.hpp"

#include <cstring>

namespace mdlrt::textures {

[[noreturn]] void refuse(ErrorCode code, const char* field, std::uint64_t offset, std::string message);

class TextureFile {
public:
    /// Refuses a file that is past the limit.
    TextureFile(const Resource& resource, const Limits& limits);

    [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
    /// Refuses the file as truncated unless it has `length` bytes at `offset`.
    void require(std::uint64_t offset, std::uint64_t length, const char* field) const;

    /// The start of the file. `Header` is a layout struct.
    template <class Header>
    [[nodiscard]] Header header() {
        require(0, sizeof(Header), "header");
        Header value;
        std::memcpy(&value, view(0, sizeof value).data(), sizeof value);
        return value;
    }

    // The rest take a range that `require` has passed.

    /// Valid until the next call.
    [[nodiscard]] Bytes view(std::uint64_t offset, std::uint64_t length);
    /// Adds these bytes to the end of `pixels`.
    void append(std::uint64_t offset, std::uint64_t length, std::vector<std::byte>& pixels);
    /// Adds `count` packed pixels to the end of `pixels`, as RGBA.
    void append_widened(std::uint64_t offset, std::uint64_t count, const PackedPixel& layout,
                        std::vector<std::byte>& pixels);

private:
    [[nodiscard]] bool in_window(std::uint64_t offset, std::uint64_t length) const noexcept {
        return offset >= window_at_ && offset + length <= window_at_ + window_.size();
    }

    const Resource& resource_;
    std::uint64_t size_;
    std::uint64_t window_at_ = 0;
    std::vector<std::byte> window_;
};

Texture read_tga(TextureFile& file, const Limits& limits);

}  // namespace mdlrt::textures
