// Writes small Source models from plain descriptions, for the samples and for tests.
// Numbers that refer to other records are written as given, so a description can make a faulty file on purpose.
// A value that the format cannot hold throws `std::runtime_error`.
#pragma once

#include <mdlrt/loader/source/layout.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mdlrt::convert {

using Bytes = std::vector<std::byte>;

inline constexpr glm::quat no_rotation{1.0F, glm::vec3{0.0F}};

struct Pose {
    glm::vec3 position{0};
    glm::quat rotation = no_rotation;
};

struct AxisInterpDesc {
    int control = 0, axis = 0;
    std::array<Pose, 6> results;  ///< For +X, -X, +Y, -Y, +Z, -Z.
};

struct QuatInterpDesc {
    struct Trigger {
        glm::quat when = no_rotation;
        float tolerance = 1;  ///< Radians.
        Pose result;
    };
    int control = 0;
    std::vector<Trigger> triggers;
};

struct AimAtDesc {
    int parent = 0, target = 0;
    bool at_attachment = false;
    glm::vec3 aim{1, 0, 0}, up{0, 0, 1}, base_position{0};
};

/// The records themselves: assign to their fields.
struct JiggleDesc {
    source::JiggleBone bone{};
    source::Boing boing{};
};

struct TwistDesc {
    struct Target {
        int bone = 0;
        float weight = 1;
        Pose base;
    };
    int parent = 0, child = 0;
    bool inverse = false;
    glm::vec3 up{0, 0, 1};
    glm::quat inverse_base = no_rotation;
    std::vector<Target> targets;
};

struct BoneDesc {
    std::string name;
    int parent = -1;
    glm::vec3 position{0};
    glm::vec3 angles{0};  ///< Radians about X, then Y, then Z.
    /// Any but the first also sets `bone_flag::always_procedural`.
    std::variant<std::monostate, AxisInterpDesc, QuatInterpDesc, AimAtDesc, JiggleDesc, TwistDesc> procedure;
    std::uint32_t flags = source::bone_flag::used_by_anything;
    glm::quat alignment{0.0F, glm::vec3{0.0F}};
    /// One step of a run-length track, of which a value may be 32,767 from its base.
    float position_scale = 1.0F / 256, rotation_scale = 1.0F / 8192;
};

struct BoneControllerDesc {
    int bone = 0;
    std::uint32_t type = source::motion_flag::x;
    float start = 0, end = 1;
    int input = 0, rest = 0;
};

struct AttachmentDesc {
    std::string name;
    int bone = 0;
    Pose local;
    std::uint32_t flags = 0;
};

struct HitboxDesc {
    int bone = 0, group = 0;
    glm::vec3 min{-1}, max{1};
    std::string name;
    glm::vec3 angles{0};  ///< Pitch, yaw and roll in degrees.
    float radius = 0;     ///< Above 0, a capsule from `min` to `max`.
};

struct HitboxSetDesc {
    std::string name;
    std::vector<HitboxDesc> hitboxes;
};

struct IkChainDesc {
    std::string name;
    std::vector<int> bones;
    glm::vec3 knee_direction{0};
};

struct IkLockDesc {
    int chain = 0;
    float position_weight = 1, local_rotation_weight = 0;
};

/// Final local values. Each list is empty, or has one value for all frames, or one for each.
struct TrackDesc {
    int bone = 0;
    std::vector<glm::vec3> positions, angles;
};

/// Start, peak, tail and end.
using EnvelopeDesc = std::array<float, 4>;

struct IkRuleDesc {
    source::IkRuleType type = source::IkRuleType::self;
    int chain = 0, bone = -1, slot = 0;
    EnvelopeDesc envelope{0, 0, 1, 1};
    TrackDesc errors;  ///< From `first_frame` on; its bone is not used.
    bool packed = true;
    int first_frame = 0;
    float height = 0, radius = 0, floor = 0, contact = 0;
    Pose placement;
    std::string attachment;
};

struct LocalHierarchyDesc {
    TrackDesc track;  ///< Relative to the new parent, from `first_frame` on.
    int new_parent = -1;
    EnvelopeDesc envelope{0, 0, 1, 1};
    int first_frame = 0;
};

struct MovementDesc {
    int end_frame = 0;
    float start_speed = 0, end_speed = 0, angle = 0;
    glm::vec3 direction{1, 0, 0}, position{0};
    std::uint32_t flags = source::motion_flag::linear_x;
};

struct AnimationDesc {
    std::string name;
    int frames = 1;
    float fps = 30;
    std::uint32_t flags = 0;        ///< `clip_flag::frame_animation` chooses that encoding.
    std::vector<TrackDesc> tracks;  ///< In rising bone order.
    /// Picks the older packed types: 48-bit rotations with w left out and, in a frame animation, half floats.
    bool compact = false;
    int section_frames = 0;
    int block = 0;                    ///< Above 0, the data, IK rules and local hierarchy go in the .ani.
    std::vector<int> section_blocks;  ///< In place of `block`, for the first sections.
    std::vector<MovementDesc> movements;
    std::vector<IkRuleDesc> ik_rules;
    std::vector<LocalHierarchyDesc> local_hierarchy;
};

struct EventDesc {
    float cycle = 0;
    std::string name;  ///< Empty for an event that is known by its number.
    std::string options;
    int number = 0;
};

struct LayerDesc {
    int sequence = 0;
    std::uint32_t flags = 0;
    EnvelopeDesc envelope{};
    int parameter = 0;
};

struct BlendAxisDesc {
    int size = 1;
    int parameter = -1;
    float start = 0, end = 0;
    std::vector<float> keys;  ///< Written only if an axis has some.
};

struct SequenceDesc {
    std::string name;
    std::vector<int> animations{0};  ///< Row by row. Empty makes a grid of 0 by 0, as a forward declaration has.
    std::uint32_t flags = 0;
    std::string activity;
    int activity_weight = 1;
    BlendAxisDesc across, down;
    std::vector<float> weights;  ///< Bones past the end have 1.
    std::vector<LayerDesc> layers;
    std::vector<EventDesc> events;
    std::vector<IkLockDesc> ik_locks;
    float fade_in = 0.2F, fade_out = 0.2F;
    int entry_node = 0, exit_node = 0;
    bool reversible = false;
    int cycle_parameter = 0;
    std::vector<std::string> activity_modifiers;
    std::string key_values;
    glm::vec3 min{0}, max{0};
};

struct ParameterDesc {
    std::string name;
    float start = 0, end = 1, loop = 0;
};

struct VertexDesc {
    struct Influence {
        int bone = 0;
        float weight = 1;
    };
    glm::vec3 position{0}, normal{0, 0, 1};
    glm::vec2 uv{0};
    std::vector<Influence> bones{1};
    glm::vec4 tangent{1, 0, 0, 1};
};

struct FlexDesc {
    struct Delta {
        int vertex = 0;
        glm::vec3 position{0}, normal{0};
        float side = 0;
        float wrinkle = 0;  ///< Written only if the flex has `wrinkles`.
    };
    int weight = 0;
    std::vector<Delta> deltas;
    int paired_weight = 0;
    EnvelopeDesc ramp{0, 1, 10, 11};
    bool wrinkles = false;
};

struct MeshDesc {
    int skin_column = 0;
    std::vector<VertexDesc> vertices;  ///< Those that coarser LODs use come first.
    /// The corners of clockwise triangles for each LOD. The last list serves the LODs after it.
    std::vector<std::vector<std::uint16_t>> lods;
    std::vector<FlexDesc> flexes;
    int eyeball = -1;
    std::uint8_t strip_flags = source::vtx::Strip::triangle_list;
};

struct EyeballDesc {
    struct Lid {
        std::array<int, 3> inputs{};
        std::array<float, 3> targets{};
        int output = 0;
    };
    int bone = 0;
    glm::vec3 centre{0}, up{0, 0, 1}, forward{1, 0, 0};  ///< `forward` is the way that the eye looks.
    float radius = 0.5F, iris_scale = 1, spread = 0;
    std::array<Lid, 2> lids;  ///< Upper, then lower.
};

struct SubmodelDesc {
    std::string name;
    std::vector<MeshDesc> meshes;
    std::vector<EyeballDesc> eyeballs;
};

struct BodyPartDesc {
    std::string name;
    std::vector<SubmodelDesc> models;
};

struct LodDesc {
    float switch_point = 0;  ///< Negative for the shadow LOD, which also sets the header's flag.
    std::vector<std::pair<int, std::string>> replacements;
};

struct FlexControllerDesc {
    std::string name;
    float min = 0, max = 1;
};

struct FlexRuleDesc {
    struct Op {
        source::FlexOpcode code = source::FlexOpcode::constant;
        float operand = 0;  ///< Written as an integer, except in a constant.
    };
    int weight = 0;
    std::vector<Op> ops;
};

struct FlexDriverDesc {
    int bone = 0, component = 0, controller = 0;
    float min = 0, max = 1;
};

struct MouthDesc {
    int bone = 0, weight = 0;
    glm::vec3 inwards{-1, 0, 0};
};

struct SourceModel {
    std::string name = "fixture.mdl";  ///< Under "models/". A long one goes in the second header.
    int version = 48;
    std::int32_t checksum = 0x5EED;
    std::uint32_t flags = 0;
    std::vector<BoneDesc> bones;
    std::vector<AnimationDesc> animations;
    std::vector<SequenceDesc> sequences;
    std::vector<ParameterDesc> parameters;
    std::vector<std::string> includes;  ///< As "models/other.mdl".
    std::vector<BoneControllerDesc> bone_controllers;
    std::vector<AttachmentDesc> attachments;
    std::vector<HitboxSetDesc> hitbox_sets;
    std::vector<IkChainDesc> ik_chains;
    std::vector<IkLockDesc> autoplay_locks;
    std::vector<std::string> nodes;
    std::vector<std::uint8_t> transitions;  ///< Row by row; entries past the end are 0.

    std::vector<BodyPartDesc> body_parts;
    std::vector<LodDesc> lods{1};
    std::vector<std::string> materials, material_folders;
    std::vector<std::vector<int>> skins;  ///< Empty for one family that has each material in turn.
    std::vector<std::string> flex_weights;
    std::vector<FlexControllerDesc> flex_controllers;
    std::vector<FlexRuleDesc> flex_rules;
    std::vector<FlexDriverDesc> flex_drivers;
    std::vector<MouthDesc> mouths;
    float flex_scale = 0;  ///< Not 0: deltas are fixed-point values of this step, rather than half floats.

    std::string surface_property = "default", key_values;
    float mass = 1;
    std::uint32_t contents = 1;
    glm::vec3 hull_min{0}, hull_max{0};
    int allowed_root_lods = 0;
    bool second_header = true;
    bool fixups = false;  ///< Sort the .vvd by LOD.
    bool long_vtx = false;
    std::size_t corners_per_group = 65535;
};

/// A file that the model does not need is empty.
struct SourceFiles {
    Bytes mdl, vvd, vtx, ani;

    /// Calls `write(name, bytes)` for each file that is not empty, with a name such as "models/fixture.dx90.vtx".
    template <class Write>
    void for_each(const std::string& stem, Write write) const {
        for (const auto& [extension, bytes] :
             {std::pair{".mdl", &mdl}, {".vvd", &vvd}, {".dx90.vtx", &vtx}, {".ani", &ani}}) {
            if (!bytes->empty()) write(stem + extension, *bytes);
        }
    }
};

[[nodiscard]] SourceFiles write_source(const SourceModel& model);

/// Each bone's transform in the model's space, at rest.
[[nodiscard]] std::vector<Pose> rest_pose(const std::vector<BoneDesc>& bones);

/// A version 7.2 texture with one level. `rgba` has four bytes a pixel, with the top row first.
[[nodiscard]] Bytes write_vtf(int width, int height, std::span<const std::uint8_t> rgba, bool clamped = false);

}  // namespace mdlrt::convert
