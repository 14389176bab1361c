/// The records of a Source model's bones and of what hangs on them. See layout.hpp for what loading guarantees.
#pragma once

#include <mdlrt/loader/source/offsets.hpp>

#include <glm/ext/matrix_float4x3.hpp>

namespace mdlrt::source {

inline constexpr std::size_t max_bones = 256;

/// Three rows of a rotation and a translation, applied to column vectors.
struct Matrix3x4 {
    F32 rows[3][4];

    [[nodiscard]] glm::mat4x3 get() const noexcept {
        const auto column = [&](int c) { return glm::vec3{rows[0][c].get(), rows[1][c].get(), rows[2][c].get()}; };
        return {column(0), column(1), column(2), column(3)};
    }
    void set(const glm::mat4x3& matrix) noexcept {
        for (int cell = 0; cell < 12; ++cell)
            rows[cell / 4][cell % 4] = matrix[cell % 4][cell / 4];
    }
};

namespace bone_flag {
inline constexpr std::uint32_t physically_simulated = 0x1, physics_procedural = 0x2, always_procedural = 0x4,
                               screen_align_sphere = 0x8, screen_align_cylinder = 0x10, used_by_hitbox = 0x100,
                               used_by_attachment = 0x200, used_by_lod0 = 0x400, used_by_bone_merge = 0x40000,
                               used_by_anything = 0x7FF00, fixed_alignment = 0x100000, zero_frame_position = 0x200000,
                               zero_frame_rotation64 = 0x400000, zero_frame_rotation32 = 0x800000;
}

/// A file may hold other values, which select no record.
enum class Procedure : std::int32_t {
    none,
    axis_interp,
    quat_interp,
    aim_at_bone,
    aim_at_attachment,
    jiggle,
    twist_master,
    twist_slave,
};

struct AxisInterpBone {
    static constexpr Procedure kinds[] = {Procedure::axis_interp};
    I32 control;
    I32 axis;           ///< 0 to 2.
    Vec3 positions[6];  ///< For +X, -X, +Y, -Y, +Z, -Z.
    QuatXyzw rotations[6];
};

struct QuatInterpTrigger {
    F32 inverse_tolerance;
    QuatXyzw trigger;
    Vec3 position;
    QuatXyzw rotation;
};

struct QuatInterpBone {
    static constexpr Procedure kinds[] = {Procedure::quat_interp};
    I32 control;                           ///< May be a root.
    Table<QuatInterpTrigger, 4> triggers;  ///< May be empty, or longer than the engine's 32.
};

struct AimAtBone {
    static constexpr Procedure kinds[] = {Procedure::aim_at_bone, Procedure::aim_at_attachment};
    I32 parent;
    I32 target;  ///< A bone or an attachment, by the bone's `procedure`.
    Vec3 aim, up, base_position;
};

namespace jiggle_flag {
inline constexpr std::uint32_t flexible = 0x1, rigid = 0x2, yaw_limit = 0x4, pitch_limit = 0x8, angle_limit = 0x10,
                               fixed_length = 0x20, base_spring = 0x40, boing = 0x80;
}

struct Boing {
    F32 impact_speed, impact_cosine, damping_rate, frequency, amplitude;
};

/// Angles are in radians.
struct JiggleBone {
    static constexpr Procedure kinds[] = {Procedure::jiggle};
    struct Spring {
        F32 stiffness, damping;
    };
    struct AngleRange {
        F32 min, max, friction, bounce;
    };
    struct BaseRange {
        F32 min, max, friction;
    };

    U32 flags;
    F32 length, tip_mass;
    Spring yaw, pitch, along;
    F32 angle_limit;
    AngleRange yaw_range, pitch_range;
    F32 base_mass;
    Spring base;
    BaseRange base_ranges[3];  ///< Along the bone's X, Y and Z.

    [[nodiscard]] const Boing* boing() const noexcept {
        return (flags & jiggle_flag::boing) != 0 ? at_offset<Boing>(this, sizeof *this) : nullptr;
    }
};

struct TwistTarget {
    I32 bone;
    F32 weight;
    Vec3 base_position;
    QuatXyzw base_rotation;
};

/// Only a master's record is followed: slaves do nothing.
struct TwistBone {
    static constexpr Procedure kinds[] = {Procedure::twist_master};
    U8 inverse;
    U8 padding[3];
    Vec3 up;
    I32 parent;
    QuatXyzw inverse_base;
    I32 child;
    Table<TwistTarget, 40> targets;
};

struct Bone {
    Text<0> name;
    I32 parent;  ///< -1, or lower than this bone's own number.
    I32 unused_controllers[6];
    Vec3 position;
    QuatXyzw rotation;
    Vec3 euler;  ///< The same rotation in radians: the base of run-length tracks.
    Vec3 position_scale, rotation_scale;
    Matrix3x4 pose_to_bone;
    QuatXyzw alignment;
    U32 flags;
    Unaligned<Procedure> procedure;
    Offset<std::byte, 168> procedure_record;
    I32 physics_bone;
    Text<176> surface_property;
    U32 contents;
    I32 unused[8];

    /// The bone's `AxisInterpBone`, `QuatInterpBone`, `AimAtBone`, `JiggleBone` or `TwistBone`; null if it has none.
    template <class Record>
    [[nodiscard]] const Record* procedural() const noexcept {
        for (const Procedure kind : Record::kinds) {
            if (procedure == kind) return reinterpret_cast<const Record*>(procedure_record());
        }
        return nullptr;
    }
};

/// A second copy of the bones' fields, as arrays of `count`. Only their ranges are checked: evaluate from `Bone`.
struct LinearBones {
    I32 count;
    Offset<U32, 4> flags;
    Offset<I32, 8> parents;
    Offset<Vec3, 12> positions;
    Offset<QuatXyzw, 16> rotations;
    Offset<Vec3, 20> eulers;
    Offset<Matrix3x4, 24> pose_to_bone;
    Offset<Vec3, 28> position_scales;
    Offset<Vec3, 32> rotation_scales;
    Offset<QuatXyzw, 36> alignments;
    I32 unused[6];
};

/// What a bone controller drives, and what a movement has extracted.
namespace motion_flag {
inline constexpr std::uint32_t x = 0x1, y = 0x2, z = 0x4, x_rotation = 0x8, y_rotation = 0x10, z_rotation = 0x20,
                               linear_x = 0x40, linear_y = 0x80, linear_z = 0x100, linear_x_rotation = 0x200,
                               linear_y_rotation = 0x400, linear_z_rotation = 0x800, types = 0x3FFFF, wraps = 0x40000;
}

struct BoneController {
    I32 bone;
    U32 type;
    F32 start, end;  ///< Units or degrees.
    I32 rest;        ///< On a scale of 0 to 255.
    I32 input;       ///< Unchecked: 0 to 3, or 4 for the mouth.
    I32 unused[8];
};

struct Hitbox {
    I32 bone;
    I32 group;
    Vec3 min, max;  ///< A box's corners, or a capsule's two centres in either order.
    Text<32> name;
    I32 unused[8];  ///< Version 49 keeps `angles` and `radius` in the first four.

    /// Version 49: the pitch, yaw and roll, in degrees, by which a box is turned about its bone's origin.
    [[nodiscard]] glm::vec3 angles() const noexcept {
        const auto angle = [&](int index) { return std::bit_cast<float>(unused[index].get()); };
        return {angle(0), angle(1), angle(2)};
    }
    /// Version 49: above 0 for a capsule.
    [[nodiscard]] float radius() const noexcept { return std::bit_cast<float>(unused[3].get()); }
};

struct HitboxSet {
    Text<0> name;
    Table<Hitbox, 4> hitboxes;
};

struct Attachment {
    static constexpr std::uint32_t world_aligned = 0x10000;
    Text<0> name;
    U32 flags;
    I32 bone;
    Matrix3x4 local;
    I32 unused[8];
};

/// For authoring tools.
struct SourceBoneTransform {
    Text<0> name;
    Matrix3x4 pre, post;
};

struct IkLink {
    I32 bone;
    Vec3 knee_direction;
    Vec3 unused;
};

struct IkChain {
    Text<0> name;
    I32 link_type;
    Table<IkLink, 8> links;  ///< Any number, though the solver needs three.
};

struct IkLock {
    I32 chain;  ///< Unchecked: it names a chain of whichever model plays it.
    F32 position_weight, local_rotation_weight;
    U32 flags;
    I32 unused[4];
};

}  // namespace mdlrt::source
