#include "source/materials/vtf_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace mdlrt::source {
namespace {

using namespace textures;
using Kind = VtfFormat::Kind;

constexpr VtfFormat in_bytes(std::string_view order) {
    return {Kind::packed, byte_order(order)};
}

constexpr VtfFormat in_16_bits(PackedPixel::Channel r, PackedPixel::Channel g, PackedPixel::Channel b,
                               PackedPixel::Channel a = {}) {
    return {Kind::packed, {2, {r, g, b, a}}};
}

constexpr VtfFormat in_blocks(Blocks blocks) {
    return {Kind::blocks, {}, blocks};
}

std::optional<VtfFormat> look_up(int number, unsigned minor_version) {
    // Version 7.5 dropped three formats that stood before these two.
    const int ati2n = minor_version < 5 ? 37 : 34;
    if (number == ati2n) return in_blocks(Blocks::bc5);
    if (number == ati2n + 1) return in_blocks(Blocks::bc4);
    switch (number) {
    case 0:
    case 23:  // UVWQ8888
    case 26:  // UVLX8888
        return in_bytes("rgba");
    case 1: return in_bytes("abgr");
    case 2: return in_bytes("rgb");
    case 3: return in_bytes("bgr");
    case 4: return in_16_bits({0, 5}, {5, 6}, {11, 5});
    case 5: return in_bytes("i");
    case 6: return in_bytes("ia");
    case 8: return in_bytes("a");
    case 9: return VtfFormat{Kind::blue_screen, byte_order("rgb")};
    case 10: return VtfFormat{Kind::blue_screen, byte_order("bgr")};
    case 11: return in_bytes("gbar");  // Though it is called ARGB8888.
    case 12: return in_bytes("bgra");
    case 13:
    case 20: return in_blocks(Blocks::bc1);
    case 14: return in_blocks(Blocks::bc2);
    case 15: return in_blocks(Blocks::bc3);
    case 16: return in_bytes("bgrx");
    case 17: return in_16_bits({11, 5}, {5, 6}, {0, 5});
    case 18: return in_16_bits({10, 5}, {5, 5}, {0, 5});
    case 19: return in_16_bits({8, 4}, {4, 4}, {0, 4}, {12, 4});
    case 21: return in_16_bits({10, 5}, {5, 5}, {0, 5}, {15, 1});
    case 22: return in_bytes("rg");
    case 24: return VtfFormat{Kind::half, {8}};
    case 25: return VtfFormat{Kind::unsigned_16, {8}};
    case 27: return VtfFormat{Kind::single, {4}};
    case 28: return VtfFormat{Kind::single, {12}};
    case 29: return VtfFormat{Kind::single, {16}};
    default: return {};
    }
}

float read_channel(Kind kind, const std::byte* bytes) {
    if (kind == Kind::single) {
        float value = 0;
        std::memcpy(&value, bytes, sizeof value);
        return value;
    }
    std::uint16_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    if (kind == Kind::unsigned_16) return static_cast<float>(word) / 65535;
    // Near enough for eight bits: subnormals round to 0, and infinities are clamped like any large value.
    constexpr int fraction_bits = 10, leading_one = 1 << fraction_bits, exponent_mask = 31, bias = 15, sign = 0x8000;
    const int exponent = (word >> fraction_bits & exponent_mask) - bias;
    const float size =
        std::ldexp(static_cast<float>(leading_one | (word & (leading_one - 1))), exponent - fraction_bits);
    return (word & sign) != 0 ? -size : size;
}

void narrow(const VtfFormat& format, Bytes stored, std::span<std::byte> rgba) {
    const std::size_t channel_bytes = format.kind == Kind::single ? 4 : 2;
    const std::size_t channels = format.pixel.bytes / channel_bytes;
    const std::byte* in = stored.data();
    for (std::size_t out = 0; out < rgba.size(); out += 4) {
        rgba[out + 3] = std::byte{255};
        for (std::size_t channel = 0; channel < channels; ++channel, in += channel_bytes) {
            const float value = read_channel(format.kind, in);
            rgba[out + channel] = static_cast<std::byte>(value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0);
        }
    }
}

void clear_pure_blue(std::span<std::byte> rgba) {
    constexpr Rgba blue{0, 0, 255, 255};
    for (std::size_t at = 0; at < rgba.size(); at += 4) {
        if (std::memcmp(&rgba[at], blue.data(), 4) == 0) std::memset(&rgba[at], 0, 4);
    }
}

}  // namespace

VtfFormat VtfFormat::of(int number, unsigned minor_version, const char* field, std::uint64_t offset) {
    if (const std::optional<VtfFormat> format = look_up(number, minor_version)) return *format;
    const char* name = number == 7 ? " (P8, paletted)" : number == 70 ? " (BC7, of Strata Source)" : "";
    textures::refuse(ErrorCode::unsupported, field, offset,
                     fmt::format("VTF pixel format {}{} is not supported", number, name));
}

std::uint64_t VtfFormat::bytes(int width, int height) const {
    if (kind == Kind::blocks) return block_count(width, height) * block_bytes(blocks);
    return static_cast<std::uint64_t>(width) * height * pixel.bytes;
}

PixelFormat VtfFormat::loaded_as() const {
    if (kind != Kind::blocks) return PixelFormat::rgba8;
    switch (blocks) {
    case Blocks::bc1: return PixelFormat::bc1;
    case Blocks::bc2: return PixelFormat::bc2;
    case Blocks::bc3: return PixelFormat::bc3;
    default: return PixelFormat::rgba8;
    }
}

void VtfFormat::append(TextureFile& file, std::uint64_t offset, int width, int height,
                       std::vector<std::byte>& pixels) const {
    if (loaded_as() != PixelFormat::rgba8) return file.append(offset, bytes(width, height), pixels);
    const std::uint64_t count = static_cast<std::uint64_t>(width) * height;
    if (kind == Kind::packed || kind == Kind::blue_screen) {
        const std::size_t start = pixels.size();
        file.append_widened(offset, count, pixel, pixels);
        if (kind == Kind::blue_screen) clear_pure_blue(std::span{pixels}.subspan(start));
        return;
    }
    const Bytes stored = file.view(offset, bytes(width, height));
    const std::span<std::byte> rgba = extend(pixels, count * sizeof(Rgba));
    if (kind == Kind::blocks)
        decode_blocks(blocks, {width, height, stored}, rgba);
    else
        narrow(*this, stored, rgba);
}

}  // namespace mdlrt::source
