/// The records of a Source model's animations and sequences. See layout.hpp for what loading guarantees.
/// Whatever is reached through a `Location` may lie in another file, so loading checks none of it.
#pragma once

#include <mdlrt/loader/source/skeleton_layout.hpp>

namespace mdlrt::source {

/// Of sequences and of animations.
namespace clip_flag {
inline constexpr std::uint32_t looping = 0x1, snap = 0x2, delta = 0x4, autoplay = 0x8, post = 0x10, all_zeros = 0x20,
                               frame_animation = 0x40, cycle_pose = 0x80, realtime = 0x100, local = 0x200,
                               hidden = 0x400, forward_declaration = 0x800, world = 0x4000, no_force_loop = 0x8000;
}

/// Unchecked. In block 0, `offset` counts from the `Animation`; in a later block, from that block's start.
/// Block -1 has no data.
struct Location {
    I32 block;
    I32 offset;
};

/// A range of the .ani file. The first entry of the table is a placeholder.
struct AnimationBlock {
    I32 start, end;
};

namespace track_flag {
inline constexpr std::uint8_t constant_position = 0x01, constant_rotation48 = 0x02, position_tracks = 0x04,
                              rotation_tracks = 0x08, delta = 0x10, constant_rotation64 = 0x20;
}

/// One link of a run-length animation. Its rotation follows it, then its position.
struct BoneTracks {
    static constexpr U8 no_bone = 255;
    U8 bone;
    U8 flags;
    I16 next;  ///< From this record; 0 ends the chain.
};

/// Begins a run of a track: `valid` 16-bit values follow, and the last is held until `total` frames are covered.
struct Run {
    U8 valid, total;
};

namespace frame_flag {
inline constexpr std::uint8_t constant_position48 = 0x01, constant_rotation48 = 0x02, position48 = 0x04,
                              rotation48 = 0x08, position96 = 0x10, constant_position96 = 0x20,
                              constant_rotation48s = 0x40, rotation48s = 0x80;
}

/// Version 49's other encoding. A `frame_flag` byte for each bone follows it.
struct FrameAnimation {
    I32 constants_offset, frames_offset;
    I32 frame_size;
    I32 unused[3];
};

/// Six run-length tracks: a position, then Euler angles.
struct PackedTransforms {
    F32 scales[6];
    I16 offsets[6];  ///< From this record; 0 or less is a track of zeros.
};

struct TransformSample {
    Vec3 position;
    QuatXyzw rotation;
};

struct Envelope {
    F32 start, peak, tail, end;
};

enum class IkRuleType : std::int32_t { self = 1, world, ground, release, attachment, unlatch };

struct IkRule {
    I32 index;
    Unaligned<IkRuleType> type;
    I32 chain, bone, slot;
    F32 height, radius, floor;
    Vec3 position;
    QuatXyzw rotation;
    Offset<PackedTransforms, 60> packed_errors;
    I32 unused2;
    I32 first_frame;
    Offset<TransformSample, 72> errors;
    Envelope envelope;
    F32 unused3, contact, drop, top;
    I32 unused6[3];
    Text<120> attachment;
    I32 unused[7];
};

struct LocalHierarchy {
    I32 bone, new_parent;
    Envelope envelope;
    I32 first_frame;
    Offset<PackedTransforms, 28> transforms;
    I32 unused[4];
};

struct Movement {
    I32 end_frame;
    U32 motion_flags;
    F32 start_speed, end_speed;
    F32 angle;  ///< Total yaw in degrees at `end_frame`.
    Vec3 direction, position;
};

struct Animation {
    I32 header_offset;
    Text<4> name;
    F32 fps;
    U32 flags;
    I32 frame_count;  ///< Not negative, but it may be 0 or huge.
    Table<Movement, 20> movements;
    I32 ik_zero_frames_offset;  ///< Unchecked.
    I32 unused[5];
    Location data;  ///< With sections, only its block means anything.
    // Unchecked, up to the sections.
    I32 ik_rule_count;
    I32 ik_rules_offset;        ///< From this record; if 0, use the next.
    I32 block_ik_rules_offset;  ///< In `data.block`; 0 for none.
    I32 local_hierarchy_count;
    I32 local_hierarchy_offset;  ///< In `data.block`.
    Offset<Location, 80> section_table;
    I32 section_frames;  ///< Not negative; 0 for no sections.
    // Unchecked.
    I16 zero_frame_span, zero_frame_count;
    I32 zero_frames_offset;
    F32 unused_stall_time;

    /// Empty, or a location for every `section_frames` frames and one more for the last frame.
    [[nodiscard]] std::span<const Location> sections() const noexcept {
        return section_table(section_frames > 0 ? static_cast<std::size_t>(frame_count / section_frames) + 2 : 0);
    }
};

struct Event {
    static constexpr std::uint32_t named = 0x400;  ///< In `type`: known by `name`, not `number`.
    F32 cycle;
    I32 number;
    U32 type;
    Chars<64> options;
    Text<76> name;
};

namespace layer_flag {
inline constexpr std::uint32_t post = 0x10, spline = 0x40, cross_fade = 0x80, no_blend = 0x200, local = 0x1000,
                               pose = 0x4000;
}

struct AutoLayer {
    I16 sequence;   ///< One of this file's; layers may form a cycle.
    I16 parameter;  ///< Unchecked.
    U32 flags;
    Envelope envelope;
};

struct Name {
    Text<0> name;
};

struct Sequence {
    I32 header_offset;
    Text<4> name;
    Text<8> activity;
    U32 flags;
    I32 unused_activity_number;
    I32 activity_weight;
    Table<Event, 24> events;
    Vec3 min, max;
    I32 unused_blend_count;
    Offset<I16, 60> animation_grid;
    I32 unused_movement;
    I32 grid_size[2];   ///< Neither is negative; a forward declaration's are 0.
    I32 parameters[2];  ///< Unchecked: out of range means none.
    F32 parameter_start[2], parameter_end[2];
    I32 unused_parameter_parent;
    F32 fade_in, fade_out;
    I32 entry_node, exit_node;  ///< From 1; 0 is none.
    U32 node_flags;
    F32 unused_phases[3];
    I32 unused_links[2];
    I32 ik_rule_count;  ///< Unchecked.
    Table<AutoLayer, 148> layers;
    Offset<F32, 156> weight_list;  ///< See `Header::weights`.
    Offset<F32, 160> pose_key_list;
    Table<IkLock, 164> ik_locks;
    SizedText<172> key_values;
    I32 cycle_parameter;  ///< Unchecked.
    Offset<Name, 184> modifier_list;
    I32 modifier_count;
    I32 unused[5];

    /// Cell (x, y) is at `y * grid_size[0] + x`. The numbers are unchecked: one out of range means animation 0.
    [[nodiscard]] std::span<const I16> animations() const noexcept {
        return animation_grid(static_cast<std::size_t>(grid_size[0]) * static_cast<std::size_t>(grid_size[1]));
    }
    /// Empty, or the `grid_size[axis]` keys of axis 0 or 1.
    [[nodiscard]] std::span<const F32> pose_keys(int axis) const noexcept {
        const std::size_t across = static_cast<std::uint32_t>(grid_size[0]);
        const auto keys = pose_key_list(across + static_cast<std::uint32_t>(grid_size[1]));
        return keys.empty() ? keys : axis == 0 ? keys.first(across) : keys.subspan(across);
    }
    [[nodiscard]] std::span<const Name> activity_modifiers() const noexcept {
        return modifier_list(static_cast<std::uint32_t>(modifier_count));
    }
};

struct PoseParameter {
    Text<0> name;
    U32 flags;
    F32 start, end, loop;
};

struct Include {
    Text<0> label;
    Text<4> name;  ///< As "models/m_anm.mdl", in any case and with either slash.
};

}  // namespace mdlrt::source
