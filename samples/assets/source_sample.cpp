#include "source_sample.hpp"

#include "paint.hpp"

#include "convert/source_physics.hpp"

#include <map>

namespace mdlrt::samples {
namespace {

using namespace convert;
using namespace owl;
namespace clip_flag = source::clip_flag;

constexpr float fps = 30;

/// Where each bone is in the model, facing +Y.
constexpr glm::vec3 hips{0, 0, 8}, neck{0, 0.3f, 17}, rump{0, -3, 9.5f}, shoulder_at{3.7f, 0, 15.8f},
    wrist_at{4.7f, -0.7f, 12}, ear_at{2.7f, 0.9f, 21.5f};

JiggleDesc springy_tuft() {
    JiggleDesc jiggle;
    jiggle.bone.flags =
        source::jiggle_flag::flexible | source::jiggle_flag::fixed_length | source::jiggle_flag::angle_limit;
    jiggle.bone.length = 3;
    jiggle.bone.yaw.stiffness = jiggle.bone.pitch.stiffness = 260;
    jiggle.bone.yaw.damping = jiggle.bone.pitch.damping = 8;
    jiggle.bone.angle_limit = 0.45f;
    return jiggle;
}

std::vector<BoneDesc> skeleton() {
    std::vector<BoneDesc> bones{{"root"},
                                {"body", root, to_source(hips)},
                                {"head", body, to_source(neck - hips)},
                                {"tail", body, to_source(rump - hips)},
                                {"blink", head}};
    const auto add_pair = [&](const std::string& name, int right_parent, int left_parent, glm::vec3 offset) {
        bones.push_back({name + "_right", right_parent, to_source(offset)});
        bones.push_back({name + "_left", left_parent, to_source(offset, -1)});
    };
    add_pair("shoulder", body, body, shoulder_at - hips);
    add_pair("wrist", shoulder, shoulder + 1, wrist_at - shoulder_at);
    add_pair("tuft", head, head, ear_at - neck);
    bones[tuft].procedure = bones[tuft + 1].procedure = springy_tuft();
    return bones;
}

/// One moment of a clip. Angles are in radians: roll, pitch (positive looks down) and yaw.
struct Posture {
    float lift = 0, lean = 0;
    glm::vec3 head{0};
    float tail = 0, wings = 0, wing_tips = 0, lids = 0;
};

/// Rises to 1 at `start`, and falls again at `end`.
float held(float time, float start, float end, float ease) {
    return ramp(start, start + ease, time) * ramp(end + ease, end, time);
}

Posture watch(float time) {
    const float breath = std::sin(tau * time / 2);
    const float left = held(time, 1, 2.2f, 0.3f), right = held(time, 2.2f, 3.6f, 0.35f),
                tilt = held(time, 4.4f, 5.4f, 0.3f);
    return {.lean = 0.015f * breath,
            .head = {0.45f * tilt, -0.08f * left, 0.95f * left - 0.8f * right},
            .tail = 0.3f * held(time, 3.8f, 3.95f, 0.15f),
            .wings = 0.03f * (1 + breath),
            .lids = held(time, 2.2f, 2.35f, 0.12f) + held(time, 4.9f, 5.05f, 0.12f)};
}

Posture hover(float time) {
    const float beat = tau * time / 0.6f;
    return {.lift = 4 - 0.7f * std::sin(beat - 0.5f),
            .lean = 0.25f,
            .head = {0, -0.22f, 0},
            .tail = 0.25f + 0.15f * std::cos(beat),
            .wings = 1.35f + 0.75f * std::sin(beat),
            .wing_tips = -0.45f * std::cos(beat)};
}

Posture bow(float time) {
    const float down = held(time, 0.2f, 1.5f, 0.6f);
    return {.lean = 0.3f * down,
            .head = {0, 0.3f * down, 0},
            .tail = 0.3f * down,
            .wings = 1.1f * down,
            .wing_tips = 0.4f * down,
            .lids = held(time, 0.5f, 1.5f, 0.25f)};
}

AnimationDesc record(const std::string& name, float seconds, Posture (*posture_at)(float)) {
    AnimationDesc animation{name, static_cast<int>(std::lround(seconds * fps)) + 1, fps};
    std::map<int, TrackDesc> tracks;
    tracks[root].angles = {glm::vec3{0}};
    for (int frame = 0; frame < animation.frames; ++frame) {
        const Posture posture = posture_at(static_cast<float>(frame) / fps);
        tracks[body].positions.push_back(to_source(hips) + glm::vec3{0, 0, posture.lift});
        tracks[body].angles.emplace_back(0, posture.lean, 0);
        tracks[head].angles.push_back(posture.head);
        tracks[tail].angles.emplace_back(0, posture.tail, 0);
        tracks[blink].positions.emplace_back(posture.lids, 0, 0);
        for (const int left : {0, 1}) {
            const float outwards = left != 0 ? 1 : -1;
            tracks[shoulder + left].angles.emplace_back(outwards * posture.wings, 0, 0);
            tracks[wrist + left].angles.emplace_back(outwards * posture.wing_tips, 0, 0);
        }
    }
    for (auto& [bone, track] : tracks) {
        track.bone = bone;
        animation.tracks.push_back(track);
    }
    return animation;
}

void add_clips(SourceModel& model) {
    model.animations = {record("watch", 6, watch), record("hover", 0.6f, hover), record("bow", 2.4f, bow)};
    model.sequences = {{"idle", {0}, clip_flag::looping, "ACT_IDLE"},
                       {.name = "hover",
                        .animations = {1},
                        .flags = clip_flag::looping,
                        .activity = "ACT_FLY",
                        .events = {{0.5f, "AE_WING_BEAT"}}},
                       {"bow", {2}}};

    // Always playing, this adds the head_yaw parameter's turn to whatever else does.
    model.parameters = {{"head_yaw", -90, 90}};
    for (const float yaw : {-tau / 4, 0.0f, tau / 4})
        model.animations.push_back({.name = "turn" + std::to_string(model.animations.size()),
                                    .flags = clip_flag::delta,
                                    .tracks = {{head, {}, {{0, 0, yaw}}}}});
    model.sequences.push_back({.name = "turn_head",
                               .animations = {3, 4, 5},
                               .flags = clip_flag::delta | clip_flag::autoplay | clip_flag::hidden,
                               .across = {3, 0, -90, 90, {-90, 0, 90}}});
}

void add_face(SourceModel& model) {
    using source::FlexOpcode;
    for (EyeballDesc& eyeball : model.body_parts[0].models[0].eyeballs)
        eyeball.centre -= to_source(neck);
    model.attachments = {{"eyes", head, {to_source(glm::vec3{0, eye_centre.y, eye_centre.z} - neck)}}};
    // The lids close as far as the host or the clip asks, whichever is more.
    model.flex_weights = {"lids"};
    model.flex_controllers = {{"blink"}, {"clip_blink"}, {"eyes_updown", -30, 30}, {"eyes_rightleft", -30, 30}};
    model.flex_drivers = {{.bone = blink, .controller = 1}};
    model.flex_rules = {{0, {{FlexOpcode::controller, 0}, {FlexOpcode::controller, 1}, {FlexOpcode::max}}}};
}

/// By Source's custom the bind pose faces -Y, and every clip turns the root back to +X.
void turn_bind_pose(SourceModel& model) {
    model.bones[root].angles.z = -tau / 4;
    const auto turn = [](auto& point) {
        point.position = to_source(point.position), point.normal = to_source(point.normal);
    };
    for (BodyPartDesc& part : model.body_parts) {
        for (MeshDesc& mesh : part.models.front().meshes) {
            std::for_each(mesh.vertices.begin(), mesh.vertices.end(), turn);
            for (FlexDesc& flex : mesh.flexes)
                std::for_each(flex.deltas.begin(), flex.deltas.end(), turn);
        }
    }
}

/// A box whose top is `taper` times as wide as its bottom.
HullDesc tapered_box(glm::vec3 min, glm::vec3 max, float taper) {
    HullDesc hull = box_hull(min, max);
    const glm::vec3 centre = (min + max) / 2.0f;
    for (glm::vec3& point : hull.points) {
        if (point.z > centre.z) point = centre + (point - centre) * glm::vec3{taper, taper, 1};
    }
    return hull;
}

/// The bird alone, without its perch. Each bone's axes are those of the clips, with +X ahead and +Y to the left.
PhysicsDesc ragdoll() {
    const std::vector<HullDesc> trunk{tapered_box({-1.2f, -1.1f, -1.3f}, {1.2f, 1.1f, 3}, 3.5f),
                                      tapered_box({-4.2f, -3.9f, 3}, {4.2f, 3.9f, 8.5f}, 0.8f)};
    PhysicsDesc physics{.solids = {{"body", trunk, 1.2f},
                                   {"head", {tapered_box({-3.4f, -4.2f, -1}, {3.8f, 4.2f, 5.4f}, 0.75f)}, 0.4f, "body"},
                                   {"tail", {tapered_box({-3.6f, -2, -3.8f}, {-0.6f, 2, 0}, 0.6f)}, 0.15f, "body"}},
                        .joints = {{0, 1, {-20, -20, -90}, {20, 35, 90}}, {0, 2, {-10, -10, -15}, {10, 40, 15}}}};
    for (const float outwards : {-1.0f, 1.0f}) {
        const std::string side = outwards < 0 ? "_right" : "_left";
        const auto upper = static_cast<int>(physics.solids.size());
        const auto add_feathers = [&](const std::string& name, int parent, const HullDesc& hull, float in, float out) {
            const auto [low, high] = std::minmax({outwards * in, outwards * out});
            physics.joints.push_back(
                {parent, static_cast<int>(physics.solids.size()), {low, -10, -10}, {high, 10, 10}});
            physics.solids.push_back({name + side, {hull}, 0.15f, physics.solids[parent].name});
        };
        const float middle = 0.6f * outwards;
        add_feathers("shoulder", 0, tapered_box({-3.4f, middle - 0.8f, -3.8f}, {2.2f, middle + 0.8f, 0.8f}, 0.6f), 0,
                     125);
        add_feathers("wrist", upper, tapered_box({-2.6f, -0.5f, -5}, {0.4f, 0.5f, 0}, 1.7f), -30, 30);
    }
    for (SolidDesc& solid : physics.solids) {
        solid.surface = "flesh";
        solid.damping = 0.5f;
        solid.rotation_damping = 4;
    }
    physics.other_blocks = "collisionrules {\n\"selfcollisions\" \"0\"\n}\n";  // Folded wings lie within the trunk.
    return physics;
}

}  // namespace

void write_owl(const Folder& folder) {
    SourceModel model{.name = "owl.mdl", .bones = skeleton(), .body_parts = body_parts()};
    model.lods = {{0}, {25}, {70}};
    model.hull_min = {-7, -6, 0};
    model.hull_max = {6, 6, 25};
    model.hitbox_sets = {
        {"default", {{head, 1, {-4, -4.8f, -1.8f}, {4.4f, 4.8f, 5.8f}}, {body, 2, {-4, -5, -1}, {4.4f, 5, 8}}}}};
    add_clips(model);
    add_face(model);
    turn_bind_pose(model);
    write_materials(folder, model);
    write_source(model).for_each("models/owl",
                                 [&](const std::string& name, const Bytes& bytes) { folder.write(name, bytes); });
    folder.write("models/owl.phy", write_phy(ragdoll()));
}

}  // namespace mdlrt::samples
