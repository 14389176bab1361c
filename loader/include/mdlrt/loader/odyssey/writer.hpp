/// Writes binary Odyssey models from plain descriptions, deriving what the game's compiler derives: node numbers, face
/// planes, neighbours, bounds, index lists, bone maps, inverse binds, box trees and rest controllers.
/// Descriptions are values that own their data. Calls keep no reference to them and are safe from any thread.
/// A description that the format cannot hold is refused, naming the node. Names match without case, and where
/// several nodes share one it means the first, depth first.
#pragma once

#include <mdlrt/loader/odyssey/controllers.hpp>
#include <mdlrt/loader/options.hpp>

#include <memory>
#include <vector>

namespace mdlrt::odyssey {

/// What `parse_text` keeps of the model that a text was decompiled from, such as face planes and inverse binds, for the
/// writer to use in place of what it derives. Reset a node's after changing its mesh, or a skin's after moving a bone.
struct ExactNode;
struct ExactModel;

struct ControllerDesc {
    std::int32_t id = 0;
    std::vector<float> times;
    /// One row a time, of 1, 3 or 4 floats (x, y, z, w). A bezier row is a value and its two handles: 3 or 9 floats.
    std::vector<float> values;
    bool bezier = false;
    bool packed = false;                     ///< Stores each quaternion in one word.
    bool absolute = false;                   ///< An animation's positions are otherwise offsets from the node's own.
    std::optional<std::int16_t> base_field;  ///< By default it follows from `id` and `absolute`.
    /// If set, it is stored as the key's column byte, and `values` holds the rows' words bit for bit.
    std::optional<std::uint8_t> columns;
};

struct TriangleDesc {
    std::array<std::uint32_t, 3> vertices{};  ///< Counter-clockwise.
    std::int32_t material = 0;
};

struct TangentBasis {
    glm::vec3 along_v{0}, along_u{0}, normal{0};
};

struct BoundsDesc {
    glm::vec3 min{0}, max{0}, centre{0};
    float radius = 0;
};

struct VertexWeights {
    std::array<std::uint32_t, 4> bones{};  ///< Indices into `SkinDesc::bones`, read only where the weight is not 0.
    std::array<float, 4> weights{};
};

/// The bind pose is the nodes' `position` and `orientation`.
struct SkinDesc {
    std::vector<std::string> bones;  ///< Node names. At most 17 may carry weight; slots go in order of first use.
    std::vector<VertexWeights> weights;
};

struct DanglyDesc {
    std::vector<float> constraints;  ///< From 0 to 255, one a vertex.
    float displacement = 0, tightness = 0, period = 0;
};

/// Of an animated mesh. Each frame has one entry a vertex.
struct FramesDesc {
    float sample_period = 0;
    std::vector<std::vector<glm::vec3>> positions;
    std::vector<std::vector<glm::vec2>> uvs;
};

struct BoxDesc {
    glm::vec3 min{0}, max{0};
    std::int32_t face = -1;        ///< If -1, the left and then the right subtree follow.
    std::int32_t split_plane = 0;  ///< Derived if 0.
};

/// Each vertex attribute has one entry a position, or none.
struct MeshDesc {
    /// A saber has 16: for each half, the spine from hilt to tip and then the outer edge. Or all 176.
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Derived if empty.
    std::vector<glm::vec2> uvs, lightmap_uvs;
    std::array<std::vector<glm::vec2>, 2> extra_uvs;
    std::vector<TriangleDesc> triangles;
    bool tangents = false;  ///< Derives `tangent_basis` from the UVs, if that is empty.
    std::vector<TangentBasis> tangent_basis;
    std::optional<BoundsDesc> bounds;  ///< Derived if empty.

    std::string texture, lightmap;
    glm::vec3 diffuse{0.8f}, ambient{0.2f}, self_illumination{0};
    float alpha = 1;
    std::int32_t transparency_hint = 0;  ///< If any is above 0, siblings are sorted as the game's compiler does.
    bool render = true, shadow = true, beaming = false, background = false, rotate_texture = false;
    std::optional<bool> lightmapped;  ///< By default, whether `lightmap` is named.
    bool animate_uv = false;
    glm::vec2 uv_direction{0};
    float uv_jitter = 0, uv_jitter_speed = 0;
    bool dirt = false, hide_in_holograms = false;  ///< K2 only, like the next two.
    std::int16_t dirt_texture = 1, dirt_coordinate_space = 1;

    // Each is read only in its own type of node.
    SkinDesc skin;
    DanglyDesc dangly;
    FramesDesc frames;
    std::vector<BoxDesc> boxes;  ///< A walkmesh's tree, depth first. Derived if empty.
};

struct LightDesc {
    glm::vec3 colour{1};
    float radius = 5, multiplier = 1;
    std::int32_t priority = 5, dynamic_type = 1;
    bool ambient_only = false, affects_dynamic = true, shadow = true, fading = true, generate_flare = false;
    float flare_radius = 0;
    std::vector<std::string> flare_textures;
    std::vector<float> flare_sizes, flare_positions;
    std::vector<glm::vec3> flare_colour_shifts;
};

/// An emitter's other parameters, such as its birthrate, are controllers.
struct EmitterDesc {
    std::string update = "Fountain", render = "Normal", blend = "Normal";
    std::string texture, chunk_model, depth_texture;
    std::uint32_t flags = 0;  ///< Of `emitter_flag`.
    std::int32_t grid_x = 0, grid_y = 0, spawn_type = 0, branch_count = 0, control_point_smoothing = 0;
    float dead_space = 0, blast_radius = 0, blast_length = 0;
    bool two_sided = false, loop = false, frame_blending = false;
    std::int16_t render_order = 0;
};

struct ReferenceDesc {
    std::string model;
    bool reattachable = false;
};

struct NodeDesc {
    std::string name;
    std::string parent;  ///< An earlier node; if empty, the root.
    NodeType type = NodeType::dummy;
    glm::vec3 position{0};
    glm::quat orientation{1.0F, glm::vec3{0.0F}};
    float scale = 1;
    std::optional<std::int16_t> number;  ///< By default, counted in list order or matched to the supermodel's.
    std::vector<ControllerDesc> controllers;
    /// Adds one-key controllers for the transform, a mesh's alpha and self-illumination, and a light's colour, radius
    /// and multiplier, wherever `controllers` has none.
    bool rest_controllers = true;

    // Each is read only in its own type of node.
    MeshDesc mesh;
    LightDesc light;
    EmitterDesc emitter;
    ReferenceDesc reference;

    int line = 0;  ///< Of the text that it came from, for errors.
    std::shared_ptr<const ExactNode> exact;
};

/// A node of an animation.
struct TrackDesc {
    std::string node;
    std::vector<ControllerDesc> controllers;
    /// An earlier track's node, or "" for the root. By default the track hangs where the geometry node of its name
    /// does, and the ancestors that are missing are added.
    std::optional<std::string> parent;
    std::optional<std::int16_t> number;  ///< By default, matched to the geometry's.
    FramesDesc frames;                   ///< For an animated mesh.
    int line = 0;
};

struct EventDesc {
    float time = 0;
    std::string name;
};

struct AnimationDesc {
    std::string name;
    float length = 1, transition = 0.25f;
    std::vector<TrackDesc> tracks;
    std::vector<EventDesc> events;  ///< Written in time order.
    std::string root_name;
    bool prune = false;  ///< Drops what lies outside `root_name`'s subtree, and branches without controllers.
    int line = 0;
    std::optional<std::int32_t> node_count;  ///< For the header. By default, how many nodes it has before pruning.
    bool sort_events = true;
};

/// An edge of a room's walkmesh, numbered as in its .wok, and the row of the layout that lies beyond it.
struct RoomLink {
    std::uint32_t edge = 0;
    std::int32_t room = -1;
};

/// Where an edge lay in the AABB node when the room was decompiled, so that its link can follow it through an edit.
struct RoomEdge {
    std::uint32_t edge = 0;
    std::array<std::uint32_t, 2> vertices{};
    std::array<glm::vec3, 2> ends{};
};

/// What a room's text says of its .wok. `write_model` does not read it.
struct RoomDesc {
    glm::vec3 layout_position{0};
    std::vector<RoomLink> links;
    std::vector<RoomEdge> edges;
    std::vector<std::byte> walkmesh;         ///< The .wok that was decompiled with the room, unchecked.
    std::uint32_t walkmesh_fingerprint = 0;  ///< Of what it stands for, as that then was.
};

struct ModelDesc {
    std::string name;
    Game game = Game::k1;
    std::string supermodel;
    std::uint16_t class_flags = 0;
    float animation_scale = 1;
    std::string animation_root;   ///< If empty, the root.
    std::vector<NodeDesc> nodes;  ///< The first is the root.
    std::vector<AnimationDesc> animations;
    /// Starts the name table. A node takes the next free entry that spells its name, or adds one.
    std::vector<std::string> names;
    bool affected_by_fog = true;
    glm::vec3 box_min{-5, -5, -1}, box_max{5, 5, 10};
    float radius = 7;  ///< Raised to 40 by any emitter.
    RoomDesc room;
    std::shared_ptr<const ExactModel> exact;
};

/// What a model must know of its supermodel for the supermodel's animations to bind.
struct Numbering {
    struct Entry {
        std::string name;
        int parent = -1;
        std::int16_t number = 0;
    };
    std::vector<Entry> nodes;     ///< Depth first. Empty if there is no supermodel.
    std::int32_t node_count = 0;  ///< From the header.
};

struct WrittenModel {
    std::vector<std::byte> mdl, mdx;
    Numbering numbering;  ///< For writing models that name this one as their supermodel.
    Game game = Game::k1;
};

[[nodiscard]] Result<WrittenModel> write_model(const ModelDesc& model, const Numbering& supermodel = {},
                                               const Limits& limits = {});

}  // namespace mdlrt::odyssey
