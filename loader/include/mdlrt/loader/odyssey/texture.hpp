/// Odyssey's textures, found by name, and the TXI text that says how each is drawn.
/// Results own their data. These functions keep no state and are safe from any thread.
#pragma once

#include <mdlrt/loader/texture.hpp>

#include <glm/vec3.hpp>

namespace mdlrt::odyssey {

/// Names are in lower case, and empty when not set. Every number is finite.
struct Txi {
    enum class Blending { normal, additive, punch_through };
    enum class Bump { none, height_map, normal_map };
    /// `cycle` is a flipbook. `generated` is any effect that the game computes, such as `water`; we show it still.
    enum class Procedure { none, cycle, generated };

    Blending blending = Blending::normal;
    bool decal = false;           ///< Unlit.
    std::string environment_map;  ///< If set, alpha is shine and not transparency.
    bool bumpy_shiny = false;     ///< The environment map was named by `bumpyshinytexture`.
    float environment_alpha = 1;
    float water_alpha = 1;  ///< The opacity of a bumpy-shiny surface.
    std::string bump_map;   ///< Counts only if that texture's own `bump` is not `none`.

    Bump bump = Bump::none;  ///< What this texture's file holds.
    float bump_scale = 1;    ///< The strength of a height map.
    bool diffuse_bump = true;
    bool specular_bump = true;
    float bump_intensity = 1;
    float diffuse_bump_intensity = 1;
    float specular_bump_intensity = 1;
    glm::vec3 specular_colour{1};

    bool cube = false;
    bool mipmap = true;
    bool filter = true;
    bool clamp_u = false;
    bool clamp_v = false;

    Procedure procedure = Procedure::none;
    int columns = 1;  ///< Of a flipbook; at least 1.
    int rows = 1;
    float fps = 1;
    int file_range = 0;     ///< Not 0: the frames or faces are this many numbered files.
    int default_width = 2;  ///< Of a generated texture that has no image.
    int default_height = 2;
};

/// As in the game, a line that cannot be read is skipped and the last repeat wins. Skipping a known keyword's value
/// is a warning (rule "txi-value") that names `file`.
[[nodiscard]] Result<Txi> parse_txi(std::string_view text, std::string_view file = {},
                                    const WarningHandler& on_warning = {});

struct FoundTexture {
    /// Never null, and already shaped by the TXI: a flipbook has `frames` (shown at `txi.fps`), a cube map has six
    /// `faces`, and the sampling flags are set. Any bump map is a tangent-space normal map, red along +u and green
    /// along +v.
    TextureRef texture;
    Txi txi;
};

/// Whether a model's texture field names a texture: it does not if empty or `NULL`.
[[nodiscard]] bool names_texture(std::string_view name) noexcept;

/// Finds `name`, given without an extension, as a TPC, DDS or TGA. The TPC is used unless another lies in a
/// higher `Place`. Fails with `ErrorCode::not_found` if there is none. Nothing is cached.
[[nodiscard]] Result<FoundTexture> find_texture(const ResourceProvider& provider, std::string_view name,
                                                const LoadOptions& options = {});

}  // namespace mdlrt::odyssey
