// The warden's animations. The trunk and arms are posed directly; the legs reach for where the feet should be.
#include "paint.hpp"
#include "warden.hpp"

#include <glm/gtc/quaternion.hpp>

namespace mdlrt::samples::warden {
namespace {

using glm::quat;
using glm::vec3;

constexpr float keys_per_second = 30;

/// In degrees: `pitch` swings a hanging limb forwards, `roll` swings it to the left, `yaw` turns to the left.
quat turned(float pitch, float roll = 0, float yaw = 0) {
    return quat{glm::radians(vec3{pitch, roll, yaw})};
}

/// The shortest turn from one direction to another.
quat swing(vec3 from, vec3 to) {
    return {glm::normalize(from), glm::normalize(to)};
}

float wave(float phase) {
    return std::sin(tau * phase);
}

struct Pose {
    vec3 shift{0};  ///< Of the pelvis.
    std::array<quat, bone_count> turns;

    Pose() { turns.fill(turned(0)); }

    [[nodiscard]] quat in_model_space(int bone) const {
        return bone < 0 ? turned(0) : in_model_space(skeleton()[bone].parent) * turns[bone];
    }
    void aim(Bone bone, const quat& orientation) {
        turns[bone] = glm::conjugate(in_model_space(skeleton()[bone].parent)) * orientation;
    }

    void place_foot(float side, vec3 ankle, const quat& orientation) {
        const auto rest = [&](Bone bone) { return skeleton()[sided(bone, side)].at; };
        const vec3 hip = rest(pelvis) + shift + turns[pelvis] * (rest(thigh) - rest(pelvis));
        const vec3 upper = rest(shin) - rest(thigh), lower = rest(foot) - rest(shin);
        const float a = glm::length(upper), b = glm::length(lower);
        const float reach = std::min(glm::distance(hip, ankle), a + b - 0.001f);
        const vec3 down = glm::normalize(ankle - hip), ahead = glm::normalize(glm::cross(vec3{1, 0, 0}, down));
        const float along = (a * a - b * b + reach * reach) / (2 * reach);
        const vec3 knee = hip + down * along + ahead * std::sqrt(a * a - along * along);
        aim(sided(thigh, side), swing(upper, knee - hip));
        aim(sided(shin, side), swing(lower, ankle - knee));
        aim(sided(foot, side), orientation);
    }
};

odyssey::AnimationDesc clip(std::string name, float length, Pose (*pose_at)(float phase)) {
    odyssey::AnimationDesc animation{.name = std::move(name), .length = length, .root_name = "s_warden"};
    for (const Joint& joint : skeleton())
        animation.tracks.push_back({joint.name, {{odyssey::controller::orientation}}});
    odyssey::ControllerDesc shifts{odyssey::controller::position};
    const int keys = static_cast<int>(std::lround(length * keys_per_second));
    for (int key = 0; key <= keys; ++key) {
        const float phase = static_cast<float>(key) / static_cast<float>(keys);
        const Pose pose = pose_at(phase);
        shifts.times.push_back(phase * length);
        shifts.values.insert(shifts.values.end(), {pose.shift.x, pose.shift.y, pose.shift.z});
        for (int bone = 0; bone < bone_count; ++bone) {
            odyssey::ControllerDesc& turns = animation.tracks[bone].controllers[0];
            const quat& turn = pose.turns[bone];
            turns.times.push_back(phase * length);
            turns.values.insert(turns.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
    }
    animation.tracks[pelvis].controllers.push_back(shifts);
    return animation;
}

Pose standing(float phase) {
    const float breath = wave(2 * phase), sway = wave(phase);
    const float glance = std::tanh(2.5f * wave(phase + 0.03f));  // Looks one way, rests, and looks the other.
    Pose pose;
    pose.shift = {0.018f * sway, 0, -0.006f + 0.002f * breath};
    pose.turns[pelvis] = turned(0, -2 * sway, 2 * glance);
    pose.turns[torso] = turned(0.6f * breath, 1.6f * sway);
    pose.turns[chest] = turned(1.4f * breath, 1.2f * sway, 3 * glance);
    pose.turns[head] = turned(1 - 1.5f * breath, -4 * sway, 15 * glance);
    pose.turns[arm] = turned(-3 + 1.5f * wave(phase - 0.1f), 1 - breath);
    pose.turns[forearm] = turned(14 + 2 * breath);
    pose.turns[sided(arm, -1)] = turned(6 + breath, 0, 16);
    pose.turns[sided(forearm, -1)] = turned(72 + 3 * wave(2 * phase - 0.1f));
    pose.aim(lantern, turned(4 * wave(3 * phase), 3 * wave(2 * phase + 0.3f)));
    pose.place_foot(1, {0.125f, 0.02f, 0.09f}, turned(0, 0, -12));
    pose.place_foot(-1, {-0.125f, -0.04f, 0.09f}, turned(0, 0, 14));
    return pose;
}

constexpr float stance = 0.6f;   // The part of a cycle that a foot spends on the ground.
constexpr float stride = 1.26f;  // Metres that the ground moves in a cycle.

struct Footing {
    vec3 ankle;
    float pitch;
};

/// A planted foot lands on its heel, lies flat and peels off over its toes, while the ground carries it back.
Footing planted(float phase) {
    const float pitch = 18 * ramp(0.12f, -0.04f, phase) - 48 * std::pow(std::max(phase - 0.32f, 0.0f) / 0.28f, 2.0f);
    const vec3 pivot{0, pitch > 0 ? -0.05f : 0.17f, -0.09f};  // From the ankle.
    return {vec3{0, 0.31f - stride * phase, 0.09f} + pivot - turned(pitch) * pivot, pitch};
}

/// `phase` is 0 as the heel strikes. The swing is a Hermite curve that leaves and meets the ground at its speed.
Footing stepping(float phase) {
    if (phase <= stance) return planted(phase);
    const float t = (phase - stance) / (1 - stance), eased = ramp(0, 1, t), step = 0.01f;
    const Footing off = planted(stance), on = planted(0);
    const vec3 leaving = (off.ankle - planted(stance - step).ankle) / step * (1 - stance);
    const vec3 landing = (planted(step).ankle - on.ankle) / step * (1 - stance);
    const vec3 curve = glm::mix(off.ankle, on.ankle, eased) + t * (1 - t) * ((1 - t) * leaving - t * landing);
    const vec3 lift{0, 0, 0.012f * (1 - std::cos(tau * t))};
    return {curve + lift, glm::mix(off.pitch, on.pitch, eased) - 60 * t * std::pow(1 - t, 3.0f)};
}

/// The right heel strikes at 0 and the left at 0.5.
Pose walking(float phase) {
    const float right_ahead = wave(phase + 0.25f), on_right = wave(phase - 0.03f), bob = wave(2 * phase - 0.3f);
    Pose pose;
    pose.shift = {0.02f * on_right, 0, -0.017f + 0.016f * bob};
    pose.turns[pelvis] = turned(-2, -3 * wave(phase + 0.08f), 6 * right_ahead);
    pose.turns[torso] = turned(-1.5f, 2.5f * wave(phase + 0.08f), -5 * right_ahead);
    pose.turns[chest] = turned(bob, on_right, -7 * right_ahead);
    pose.aim(head, turned(1.2f * wave(2 * phase - 0.45f), on_right, -1.5f * right_ahead));
    pose.turns[arm] = turned(-2 - 21 * wave(phase + 0.22f), -1);
    pose.turns[forearm] = turned(24 - 14 * wave(phase + 0.15f));
    pose.turns[hand] = turned(-6 * wave(phase + 0.08f));
    pose.turns[sided(arm, -1)] = turned(8 + 8 * wave(phase + 0.22f), 0, 12);
    pose.turns[sided(forearm, -1)] = turned(66 + 5 * wave(2 * phase - 0.05f));
    pose.aim(lantern, turned(13 * wave(phase - 0.1f), 5 * wave(phase + 0.4f)));
    for (const float side : {1.0f, -1.0f}) {
        const Footing footing = stepping(glm::fract(side > 0 ? phase : phase + 0.5f));
        pose.place_foot(side, footing.ankle + vec3{0.085f * side, 0, 0}, turned(footing.pitch, 0, -5 * side));
    }
    return pose;
}

}  // namespace

odyssey::AnimationDesc idle() {
    return clip("idle", 6, standing);
}

odyssey::AnimationDesc walk() {
    odyssey::AnimationDesc animation = clip("walk", 1, walking);
    animation.events = {{0.03f, "snd_footstep"}, {0.53f, "snd_footstep"}};
    return animation;
}

}  // namespace mdlrt::samples::warden
