/// A texture of either game, ready for a graphics API. It owns its pixels, and is shared and read-only once loaded.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

#include <memory>
#include <span>
#include <vector>

namespace mdlrt {

/// Block formats stay compressed; every other stored format is widened to `rgba8`.
enum class PixelFormat { rgba8, bc1, bc2, bc3 };

/// A number that this process never returns twice, for caching by identity: addresses are reused.
[[nodiscard]] std::uint64_t unique_id() noexcept;

/// One level of one face of one frame. Its first row is at v = 0, in both games.
struct Surface {
    int width = 0;
    int height = 0;
    std::span<const std::byte> bytes;
};

struct Texture : std::enable_shared_from_this<Texture> {
    std::uint64_t id = unique_id();
    std::string origin;  ///< The file it came from.
    PixelFormat format = PixelFormat::rgba8;
    int width = 0;  ///< Of one face of one frame.
    int height = 0;
    int levels = 1;  ///< Each halves both sides, down to 1. The chain may stop early.
    int faces = 1;   ///< 6 in a cube map: +X, -X, +Y, -Y, +Z, -Z.
    int frames = 1;
    bool bottom_up = false;  ///< Whether v = 0 is the picture's bottom. Matters only when showing it as a picture.
    bool clamp_u = false;
    bool clamp_v = false;
    bool smooth = true;
    bool mipmap = true;
    std::vector<std::byte> pixels;  ///< By frame, then face, then level from the largest.
    /// Not 0: the host's own texture (for `Renderer`, a GL name; a cube map if `faces` is 6), used in place of
    /// `pixels`.
    std::uintptr_t host_handle = 0;
    bool has_alpha = true;  ///< False if its file says that its alpha means nothing, as a VTF may.

    /// Arguments are clamped to what exists. The bytes are empty if `pixels` is too short to hold them.
    [[nodiscard]] Surface surface(int frame, int face, int level) const noexcept;
    /// That surface as `rgba8`, whatever `format` is: blocks are decoded. Empty if its bytes are.
    [[nodiscard]] std::vector<std::byte> rgba(int frame, int face, int level) const;
};

using TextureRef = std::shared_ptr<const Texture>;

/// Reads a TPC, TGA, DDS or VTF, told apart by the extension of the resource's origin. Safe from any thread.
/// No separate TXI is read, so a TGA is one picture.
[[nodiscard]] Result<TextureRef> load_texture(const Resource& file, const LoadOptions& options = {});
/// Opens `name`, such as "materials/models/alyx/eye.vtf", and reads it as the extension of that name says, whatever
/// the provider calls its origin. Fails with `ErrorCode::not_found` if there is no such file.
[[nodiscard]] Result<TextureRef> load_texture(const ResourceProvider& provider, std::string_view name,
                                              const LoadOptions& options = {});

}  // namespace mdlrt
