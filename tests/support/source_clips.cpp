#include "support/source_clips.hpp"

namespace mdlrt::test {

SourceModel arm(std::string name) {
    return {.name = std::move(name), .bones = {{"root"}, {"elbow", 0, {10, 0, 0}}, {"hand", 1, {10, 0, 0}}}};
}

AnimationDesc still(std::string name, glm::vec3 position, float yaw, int bone) {
    return {.name = std::move(name), .tracks = {{bone, {position}, {{0, 0, yaw}}}}};
}

AnimationDesc slide(std::string name, glm::vec3 to, int frames) {
    const auto steps = static_cast<float>(frames - 1);
    AnimationDesc animation{.name = std::move(name), .frames = frames, .fps = steps, .tracks = {{0}}};
    for (int frame = 0; frame < frames; ++frame)
        animation.tracks[0].positions.push_back(to * (static_cast<float>(frame) / steps));
    return animation;
}

convert::SequenceDesc& add_clip(SourceModel& model, const AnimationDesc& animation, std::uint32_t flags) {
    model.sequences.push_back({animation.name, {static_cast<int>(model.animations.size())}, flags});
    model.animations.push_back(animation);
    model.animations.back().flags |= flags & source::clip_flag::delta;
    return model.sequences.back();
}

float yaw_of(const Transform& transform) {
    const glm::vec3 forward = transform.orientation * x_axis;
    return std::atan2(forward.y, forward.x) * 90 / quarter_turn;
}

}  // namespace mdlrt::test
