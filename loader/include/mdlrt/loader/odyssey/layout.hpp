/// The records of a binary Odyssey model, KotOR 1 and 2 on PC. These structs are both the file and the loaded model.
/// On disk a `Ptr32` holds an offset from the model header (file byte 12); loading makes it an address.
/// In a loaded `Image` every pointer and array below is safe to follow, for as long as the image lives and from any
/// thread. Floats are never checked: any may be NaN.
#pragma once

#include <mdlrt/loader/fields.hpp>

namespace mdlrt::odyssey {

enum class Game { k1, k2 };

/// The first word of the model header: an address in the original compiler, which serves as a version stamp.
namespace stamp {
inline constexpr std::uint32_t k1 = 4273776, k2 = 4285200, k1_xbox = 4254992, k2_xbox = 4285872;
}

/// A pointer, a count, and a capacity that nothing reads: the engine's array, to be read as a range.
template <class T, bool HasCapacity = true>
struct Array {
    Ptr32<T> first;
    U32 sizes[HasCapacity ? 2 : 1];  ///< The count, then the capacity.

    [[nodiscard]] std::size_t size() const noexcept { return sizes[0]; }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] const T* begin() const noexcept { return first.get(); }
    [[nodiscard]] const T* end() const noexcept { return begin() + size(); }
    [[nodiscard]] std::span<const T> span() const noexcept { return {begin(), size()}; }
    const T& operator[](std::size_t index) const noexcept { return begin()[index]; }
};

/// An array that only the compiler or the running engine uses. Its words mean nothing.
struct UnusedArray {
    U32 words[3];
};

/// The 12 bytes before the model header, which are not loaded.
struct FileHeader {
    U32 zero;
    U32 content_size;
    U32 mdx_size;
};

/// Compared as a whole word, never bit by bit.
enum class NodeType : std::uint16_t {
    dummy = 0x001,
    light = 0x003,
    emitter = 0x005,
    camera = 0x009,
    reference = 0x011,
    trimesh = 0x021,
    skin = 0x061,
    anim_mesh = 0x0A1,
    dangly = 0x121,
    aabb = 0x221,
    trigger = 0x401,
    saber = 0x821,
};

/// The keyword of text models ("danglymesh"), or "unknown".
[[nodiscard]] std::string_view to_string(NodeType type) noexcept;

[[nodiscard]] constexpr bool is_mesh(NodeType type) noexcept {
    return type == NodeType::trimesh || type == NodeType::skin || type == NodeType::anim_mesh ||
           type == NodeType::dangly || type == NodeType::aabb || type == NodeType::saber;
}

/// The low nibble of `ControllerKey::columns`. Other values do nothing.
enum class ValueKind : std::uint8_t { scalar = 1, packed_quaternion = 2, vector = 3, quaternion = 4 };

/// One animated property. Its times and values lie in the node's `controller_data`.
struct ControllerKey {
    I32 id;          ///< Means what it does for the kind of geometry node that the key binds to.
    I16 base_field;  ///< -1 if values are absolute. Position keys otherwise add to the node header's position.
    U16 rows;
    U16 first_time;
    U16 first_value;
    U8 columns;
    U8 padding[3];

    [[nodiscard]] ValueKind kind() const noexcept { return static_cast<ValueKind>(columns & 0x0F); }
    /// Rows are value, incoming handle, outgoing handle. Quaternions ignore the bit.
    [[nodiscard]] bool bezier() const noexcept { return (columns & 0x1D) == 0x11; }
    [[nodiscard]] constexpr std::uint32_t words_per_row() const noexcept {
        // A nibble for each column byte from 0x00 to 0x04, and from 0x10 to 0x14.
        const std::uint64_t widths = (columns & 0x10) != 0 ? 0x49130 : 0x43110;
        return static_cast<std::uint32_t>(widths >> (4 * (columns & 0x0F))) & 0x0F;
    }
};

struct GeometryHeader;

/// Begins every node. A node has three indices that often coincide: its number, its name index, and its
/// depth-first position in the tree, which skins use.
struct Node {
    Unaligned<NodeType> type;  ///< Only an animation's node can have an unknown type; it is then empty.
    I16 number;                ///< What animations bind by.
    U16 name_index;
    U16 padding;
    Ptr32<GeometryHeader> owner;
    Ptr32<Node> parent;
    Vec3 position;
    QuatWxyz orientation;
    Array<Ptr32<Node>> children;  ///< In an animation, an element can be null.
    Array<ControllerKey> controller_keys;
    Array<U32> controller_data;  ///< Floats and packed quaternions, as raw words.
};

/// Begins both a model and an animation.
struct GeometryHeader {
    static constexpr U8 model_kind = 2, animation_kind = 5, resident = 0x80;

    U32 function_addresses[2];  ///< Cleared by loading.
    Chars<32> name;
    Ptr32<Node> root;
    I32 node_count;  ///< A numbering counter, never a size.
    UnusedArray release_lists[2];
    Ptr32<std::byte> resource;  ///< Of a loaded model: its block.
    U8 kind;
    U8 padding[3];
};

struct Event {
    F32 time;
    Chars<32> name;
};

struct ModelHeader;

struct Animation {
    GeometryHeader geometry;
    F32 length;
    F32 transition;
    Chars<32> root_name;  ///< Where the compiler pruned the tree; playback ignores it.
    Array<Event> events;
    Ptr32<ModelHeader> model;
};

namespace class_flag {
inline constexpr std::uint16_t effect = 0x01, force_distortion = 0x02, character = 0x04, door = 0x08, lightsaber = 0x10,
                               item = 0x20, ambient = 0x40, heat_distortion = 0x80, all_rooms = 0x100,
                               unpacked_quaternions = 0x200, placeable = 0x400;
}

struct ModelHeader {
    GeometryHeader geometry;
    U16 class_flags;
    U8 padding;
    U8 affected_by_fog;
    I32 reference_count;  ///< Written by the registry, under its lock.
    Array<Ptr32<Animation>> animations;
    Ptr32<ModelHeader> supermodel;  ///< Null until the registry links it.
    Vec3 box_min, box_max;          ///< Constants in real files, as is the radius: not the model's bounds.
    F32 radius;
    F32 animation_scale;
    Chars<32> supermodel_name;
    Ptr32<Node> animation_root;    ///< A geometry node, or null.
    Ptr32<std::byte> vertex_data;  ///< On disk, where the rows start in the MDX.
    U32 vertex_data_size;
    Ptr32<std::byte> mdx_resource;
    Array<Ptr32<char>> names;
};

struct LightNode {
    Node node;
    F32 flare_radius;
    UnusedArray flare_handles;
    Array<F32> flare_sizes;  ///< The four flare arrays can differ in length.
    Array<F32> flare_positions;
    Array<Vec3> flare_colour_shifts;
    Array<Ptr32<char>> flare_textures;
    I32 priority, ambient_only, dynamic_type, affects_dynamic, shadow, generate_flare, fading;
};

namespace emitter_flag {
inline constexpr std::uint32_t point_to_point = 0x1, bezier = 0x2, wind = 0x4, tinted = 0x8, bounce = 0x10,
                               random_first_frame = 0x20, inherit = 0x40, inherit_velocity = 0x80,
                               inherit_local = 0x100, splat = 0x200, inherit_part = 0x400, depth_texture = 0x800,
                               random_frames = 0x1000;
}

struct EmitterNode {
    Node node;
    F32 dead_space, blast_radius, blast_length;
    I32 branch_count, control_point_smoothing, grid_x, grid_y, spawn_type;
    Chars<32> update, render, blend, texture;
    Chars<16> chunk_model;
    I32 two_sided, loop;
    I16 render_order;
    U8 frame_blending;
    Chars<32> depth_texture;
    U8 padding;
    U32 flags;
};

struct ReferenceNode {
    Node node;
    Chars<32> model;
    I32 reattachable;
};

struct Face {
    Vec3 normal;
    F32 distance;       ///< normal . p + distance = 0
    I32 material;       ///< The surface type on a walkmesh; any value elsewhere.
    I16 neighbours[3];  ///< Not checked: real files hold junk here.
    U16 vertices[3];    ///< Counter-clockwise.
};

namespace row_flag {
inline constexpr std::uint32_t position = 0x01, uv0 = 0x02, uv1 = 0x04, uv2 = 0x08, uv3 = 0x10, normal = 0x20,
                               colour = 0x40, tangent_basis = 0x80;
}

/// Byte offsets within an MDX row, -1 if absent. Read rows through `Image::rows`, which knows the exceptions.
struct RowOffsets {
    I32 position, normal, colour, uv[4], tangent_basis, unused[3];
};

/// Begins every kind of mesh. `K1MeshFields` or `K2MeshFields` follow, then `MeshTail`, then the kind's own fields.
struct MeshNode {
    static constexpr std::int32_t triangle_list = 3, triangle_strip = 4;

    Node node;
    U32 function_addresses[2];
    Array<Face> faces;
    Vec3 box_min, box_max;  ///< Real vertices can lie outside.
    F32 sphere_radius;
    Vec3 sphere_centre;
    Vec3 diffuse, ambient;
    I32 transparency_hint;
    Chars<32> texture, lightmap;
    Array<Ptr32<std::byte>> compiler_index_lists;
    Array<U32> compiler_triangles;
    Array<U32> index_counts;
    Array<U32> index_offsets;  ///< These stay offsets; see `Image::indices`.
    Array<U32> index_handles;
    U32 extra_index_offset;  ///< Neither checked nor used, like the next two.
    I32 extra_index_handle;
    U32 extra_index_count;
    I32 primitive;
    U32 compiler_scratch;
    I32 animate_uv;
    Vec2 uv_direction;  ///< Junk unless `animate_uv`, like the jitter.
    F32 uv_jitter, uv_jitter_speed;
    U32 row_size;
    U32 row_flags;
    RowOffsets row_offsets;
    U16 vertex_count;
    U16 uv_set_count;
    U8 lightmapped, rotate_texture, background, shadow, beaming, render;
};

struct K1MeshFields {
    U8 padding[2];
};

struct K2MeshFields {
    U8 dirt_enabled;
    U8 padding;
    I16 dirt_texture, dirt_coordinate_space;
    U8 hide_in_holograms;
    U8 more_padding[3];
};

struct MeshTail {
    F32 surface_area;
    U32 zero;
    U32 first_row;          ///< Byte offset in the vertex data.
    Ptr32<Vec3> positions;  ///< A copy of the rows' positions, or null.
};

/// Where a mesh kind's own fields begin, from the start of the node.
[[nodiscard]] constexpr std::size_t mesh_header_size(Game game) noexcept {
    return sizeof(MeshNode) + (game == Game::k1 ? sizeof(K1MeshFields) : sizeof(K2MeshFields)) + sizeof(MeshTail);
}

/// The tables are indexed by depth-first position. The two bind tables are at least as long as `bone_map`, which
/// can be longer or shorter than the tree.
struct SkinFields {
    static constexpr NodeType type = NodeType::skin;

    UnusedArray compiler_weights;
    I32 weights_offset, slots_offset;
    Array<F32, false> bone_map;  ///< Each node's slot, or -1.
    Array<QuatWxyz> bind_rotations;
    Array<Vec3> bind_translations;
    Array<U32> unused;
    I16 slot_nodes[17];  ///< Not checked, and junk after the last used slot: invert `bone_map` instead.
    U8 padding[2];
};

struct DanglyFields {
    static constexpr NodeType type = NodeType::dangly;

    Array<F32> constraints;  ///< From 0 to 255, one a vertex in sound files; can be shorter.
    F32 displacement, tightness, period;
    Ptr32<Vec3> rest_positions;  ///< One a vertex. Not a pointer in a mesh with no vertices.
};

/// Frame `s` of vertex `i` is entry `i * frames + s`.
struct AnimMeshFields {
    static constexpr NodeType type = NodeType::anim_mesh;

    F32 sample_period;
    Array<Vec3> compiler_positions, compiler_uvs, compiler_normals;
    Ptr32<Vec3> positions;
    Ptr32<Vec2> uvs;
    U32 position_frames, uv_frames;
};

struct AabbBox {
    Vec3 min, max;
    Ptr32<AabbBox> left, right;
    I32 face;  ///< In a leaf; otherwise -1.
    I32 split_plane;
};

struct AabbFields {
    static constexpr NodeType type = NodeType::aabb;

    Ptr32<AabbBox> root;  ///< Points at the model header if there is no tree; see `Image::aabb_tree`.
};

/// A saber keeps its vertices here, and has no MDX rows.
struct SaberFields {
    static constexpr NodeType type = NodeType::saber;

    Ptr32<Vec3> positions;
    Ptr32<Vec2> uvs;
    Ptr32<Vec3> normals;
    U32 buffer_handles[2];
};

/// The node as its kind, or null if it is another.
[[nodiscard]] inline const MeshNode* as_mesh(const Node& node) noexcept {
    return is_mesh(node.type) ? reinterpret_cast<const MeshNode*>(&node) : nullptr;
}
[[nodiscard]] inline const LightNode* as_light(const Node& node) noexcept {
    return node.type == NodeType::light ? reinterpret_cast<const LightNode*>(&node) : nullptr;
}
[[nodiscard]] inline const EmitterNode* as_emitter(const Node& node) noexcept {
    return node.type == NodeType::emitter ? reinterpret_cast<const EmitterNode*>(&node) : nullptr;
}
[[nodiscard]] inline const ReferenceNode* as_reference(const Node& node) noexcept {
    return node.type == NodeType::reference ? reinterpret_cast<const ReferenceNode*>(&node) : nullptr;
}

}  // namespace mdlrt::odyssey
