/// The records of a Source model's meshes and faces, and of its .vvd and .vtx files.
/// See layout.hpp for what loading guarantees.
#pragma once

#include <mdlrt/loader/source/offsets.hpp>

#include <glm/vec4.hpp>

namespace mdlrt::source {

inline constexpr int max_lods = 8;

struct MaterialName {
    Text<0> name;
    I32 unused[15];
};

/// Half floats or fixed-point values, by `header_flag::flexes_converted`. The longer form adds a 16-bit wrinkle.
struct VertexDelta {
    U16 vertex;  ///< Within the mesh. Unchecked: a root LOD may have dropped it.
    U8 speed, side;
    U16 position[3], normal[3];
};

struct Flex {
    I32 weight;  ///< One of the header's `flex_weights`.
    F32 ramp[4];
    RecordTable<VertexDelta, 20> delta_table;
    I32 paired_weight;  ///< Of the face's other side; 0 for none.
    U8 has_wrinkles;
    U8 padding[3];
    I32 unused[6];

    [[nodiscard]] std::size_t delta_size() const noexcept { return sizeof(VertexDelta) + (has_wrinkles != 0 ? 2 : 0); }
    [[nodiscard]] Records<VertexDelta> deltas() const noexcept { return delta_table(delta_size()); }
};

struct Mesh {
    static constexpr std::int32_t eye = 1;  ///< A `material_type`.
    I32 skin_column;
    I32 model_offset;
    I32 vertex_count;
    I32 first_vertex;  ///< From its model's first.
    Table<Flex, 16> flexes;
    I32 material_type;
    I32 eyeball;  ///< Unchecked.
    I32 id;
    Vec3 centre;
    U32 unused_vertex_data;
    I32 lod_vertex_counts[max_lods];
    I32 unused[8];
};

struct Eyeball {
    Text<0> name;
    I32 bone;
    Vec3 centre;
    F32 spread, radius;
    Vec3 up, forward;
    I32 unused_texture[2];
    F32 iris_scale;
    I32 unused2;
    // Flex weights are unchecked: an eye without lids names weight 0 even if there is none.
    I32 lid_inputs[2][3];  ///< Of the upper lid, then the lower: lowered, neutral, raised.
    F32 lid_targets[2][3];
    I32 lid_outputs[2];
    I32 unused3[4];
    U8 lids_by_rules;
    U8 padding[3];
    I32 unused4[7];
};

/// One choice of a body part.
struct Submodel {
    Chars<64> name;
    I32 type;
    F32 radius;
    Table<Mesh, 72> meshes;
    I32 vertex_count;
    I32 vertex_bytes, tangent_bytes;  ///< Offsets into the fixed-up arrays of the .vvd.
    I32 unused_attachments[2];
    Table<Eyeball, 100> eyeballs;
    I32 unused[10];
};

struct BodyPart {
    Text<0> name;
    I32 model_count;
    I32 base;  ///< What `body` is divided by to choose a model. Unchecked.
    Offset<Submodel, 12> model_list;

    [[nodiscard]] std::span<const Submodel> models() const noexcept {
        return model_list(static_cast<std::uint32_t>(model_count));
    }
};

struct Mouth {
    I32 bone;
    Vec3 inwards;  ///< In the bone's space. Valve calls it "forward", but it points down the throat.
    I32 weight;    ///< Unchecked.
};

struct FlexController {
    Text<0> category;
    Text<4> name;
    I32 unused_global_number;
    F32 min, max;
};

/// For editors. The offsets lead to `FlexController` records, and are unchecked.
struct FlexSlider {
    Text<0> name;
    I32 controller_offsets[3];
    U8 remap, stereo;
    U8 padding[2];
};

enum class FlexOpcode : std::int32_t {
    constant = 1,
    controller,
    weight,
    add,
    subtract,
    multiply,
    divide,
    negate,
    max = 13,
    min,
    two_way_low,
    two_way_high,
    n_way,
    combo,
    dominate,
    lower_lid,
    upper_lid,
};

/// Unchecked: an operation that cannot run does nothing.
struct FlexOp {
    Unaligned<FlexOpcode> code;
    I32 operand;  ///< The bits of a float, for a constant.
};

struct FlexRule {
    I32 weight;
    Table<FlexOp, 4> ops;
};

struct FlexDriverControl {
    I32 component;  ///< 0 to 2.
    I32 controller;
    F32 min, max;
};

struct BoneFlexDriver {
    I32 bone;
    Table<FlexDriverControl, 4> controls;
    I32 unused[3];
};

struct Vertex {
    F32 weights[3];
    U8 bones[3];
    U8 bone_count;  ///< At most 3. The slots beyond it may hold anything.
    Vec3 position, normal;
    Vec2 uv;
};

/// A direction, and the sign of the bitangent.
using Tangent = Unaligned<glm::vec4>;

namespace vvd {

struct Fixup {
    I32 lod, first_vertex, count;
};

struct Header {
    Chars<4> id;
    I32 version, checksum, lod_count;
    I32 lod_vertex_counts[max_lods];
    Table<Fixup, 48> fixups;  ///< Applied by loading, which leaves none.
    Offset<Vertex, 56> vertices;
    Offset<Tangent, 60> tangents;
};

}  // namespace vvd

/// The tree of a .vtx mirrors the body parts, models and meshes of its .mdl.
namespace vtx {

/// What most version 49 compilers append to each strip group and strip.
inline constexpr std::size_t long_form_bytes = 8;

struct Vertex {
    U8 unused_weight_order[3];
    U8 unused_bone_count;
    U16 mesh_vertex;
    U8 unused_bones[3];
};

struct Strip {
    static constexpr U8 triangle_list = 1, triangle_strip = 2;  ///< In the long form, 2 and 4 are lists of quads.
    I32 index_count, first_index;
    I32 unused_vertex_count, unused_first_vertex;
    I16 unused_bone_count;
    U8 flags;
    I32 unused_bone_changes[2];
};

struct StripGroup {
    static constexpr U8 flexed = 1, hardware_skinned = 2, delta_flexed = 4;
    Table<Vertex, 0> vertices;
    Table<U16, 8> indices;
    RecordTable<Strip, 16> strips;  ///< See `Image::strips`.
    U8 flags;
};

struct Mesh {
    static constexpr U8 teeth = 1, eyes = 2;
    RecordTable<StripGroup, 0> groups;  ///< See `Image::strip_groups`.
    U8 flags;
};

struct Lod {
    Table<Mesh, 0> meshes;
    F32 switch_point;  ///< Negative for the shadow LOD.
};

struct Model {
    Table<Lod, 0> lods;
};

struct BodyPart {
    Table<Model, 0> models;
};

struct Replacement {
    I16 material;  ///< Unchecked.
    Text<2> name;
};

struct ReplacementList {
    Table<Replacement, 0> replacements;
};

struct Header {
    I32 version, vertex_cache_size;
    U16 bones_per_strip, bones_per_triangle;
    I32 bones_per_vertex, checksum, lod_count;
    Offset<ReplacementList, 24> replacement_lists;  ///< None, or one for each LOD.
    Table<BodyPart, 28> body_parts;
};

}  // namespace vtx
}  // namespace mdlrt::source
