#include "source/pose/poser.hpp"

#include <utility>

namespace mdlrt::source::runtime {
namespace {

bool is_overridden(const PoseContext& context, std::size_t bone) noexcept {
    return !context.overrides.empty() && context.overrides[bone];
}

}  // namespace

Poser::Poser(const Skeleton& skeleton, std::span<const JiggleSpec> jiggle_bones)
    : skeleton_(skeleton), jiggle_bones_(jiggle_bones), bones_(skeleton.size()), jiggle_(jiggle_bones) {
    choose_specials();
    skeleton.build(skeleton.rest(), bones_);
}

void Poser::merge_onto(std::vector<int> carrier_bones) {
    carrier_bones_ = std::move(carrier_bones);
    choose_specials();
    jiggle_.reset();
}

void Poser::choose_specials() {
    const auto procedural = skeleton_.procedural_bones();
    specials_.clear();
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        if (carrier_bone(bone) != none || std::binary_search(procedural.begin(), procedural.end(), bone))
            specials_.push_back(static_cast<std::uint16_t>(bone));
    }
}

void Poser::build(const LocalPose& pose, const PoseContext& context, bool deflected) noexcept {
    unpack(pose, bones_);
    for (std::size_t bone = 0; bone < context.overrides.size(); ++bone) {
        if (const std::optional<Transform>& local = context.overrides[bone]) bones_[bone] = *local;
    }
    const auto specs = jiggle_bones_;
    for (std::size_t index = 0; deflected && index < specs.size(); ++index)
        bones_[specs[index].bone] = bones_[specs[index].bone] * jiggle_.deflection(index);

    skeleton_.build(bones_, specials_, [&](std::size_t bone) -> std::optional<Transform> {
        if (is_overridden(context, bone)) return std::nullopt;
        if (const int source = carrier_bone(bone); source != none) return context.carrier[source];
        return skeleton_.procedural(bone, bones_);
    });
}

bool Poser::update(const LocalPose& pose, const PoseContext& context, float seconds, bool jiggle) {
    build(pose, context, false);
    if (const auto specs = jiggle_bones_; jiggle && !specs.empty()) {
        for (std::size_t index = 0; index < specs.size(); ++index)
            jiggle_.set_held(index,
                             is_overridden(context, specs[index].bone) || carrier_bone(specs[index].bone) != none);
        jiggle_.advance(seconds, context.world, bones_);
        build(pose, context, true);
    } else {
        jiggle_.reset();
    }
    if (all_finite(bones_)) return true;
    skeleton_.build_rest(bones_);
    jiggle_.reset();
    return false;
}

}  // namespace mdlrt::source::runtime
