// Makes models into one glTF 2.0 file. This is all that the command sees of the folder.
#pragma once

#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/odyssey/area.hpp>

namespace mdlrt::gltf {

/// An export whose data would pass this is refused.
inline constexpr std::size_t most_bytes = std::size_t{1} << 30;

using Settings = std::vector<std::pair<std::string, float>>;

/// What a model lacks is ignored: a setting's name, or a body or skin past its last.
struct Options {
    std::vector<std::string> clips;  ///< Patterns for `fits`. With none, every clip is taken.
    bool no_clips = false;
    int lod = 0;
    int body = 0;
    int skin = 0;
    Settings parameters;
    Settings flexes;
    bool hidden = false;  ///< Also take the meshes that the game never draws.
};

/// One model of a scene.
struct Piece {
    enum class Role : std::uint8_t { main, attachment, room, reference };

    ModelRef model;
    Role role = Role::main;
    std::string hook;       ///< Of an attachment: on the first earlier piece that has it.
    std::string held_clip;  ///< If not empty, it stands as this clip ends, and has no animations.
    std::string texture;    ///< Odyssey: in place of its own, as is the next.
    std::string environment_map;
    glm::vec3 position{0.0F};  ///< Of a room.
};

struct Scene {
    std::string name;           ///< For errors.
    std::vector<Piece> pieces;  ///< At least one. The first decides the axes and the unit.
    odyssey::AreaLayout layout;
    odyssey::AreaVisibility visibility;
    std::vector<std::string> absent;  ///< Models that it should have had.
};

enum class Container : std::uint8_t { binary, text };

struct Exported {
    std::string bytes;
    std::vector<std::string> left_out;  ///< A line for each kind of thing.

    /// Those lines for a terminal.
    [[nodiscard]] std::string notes(std::string_view source) const;
};

/// Throws an `Error` for an unknown hook, a held clip that cannot be read, or a scene past a limit.
[[nodiscard]] Exported export_scene(const Library& library, const Scene& scene, const Options& options,
                                    Container container);

/// Whether a whole name fits a pattern, ignoring case. `*` stands for any run of bytes, and `?` for one.
[[nodiscard]] bool fits(std::string_view pattern, std::string_view name);

}  // namespace mdlrt::gltf
