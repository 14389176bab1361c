#include "source/pose/poser.hpp"

#include <mdlrt/internal/simd.hpp>

#include <utility>

namespace mdlrt::source::runtime {

Poser::Poser(const Skeleton& skeleton, std::span<const JiggleSpec> jiggle_bones)
    : skeleton_(skeleton), jiggle_bones_(jiggle_bones), bones_(skeleton.size()), jiggle_(jiggle_bones) {
    specials_.reserve(bones_.size());
    skeleton.build(skeleton.rest(), bones_);
}

void Poser::merge_onto(std::vector<int> carrier_bones) {
    carrier_bones_ = std::move(carrier_bones);
    specials_are_stale_ = true;
    jiggle_.reset();
}

void Poser::choose_specials(const detail::NodeOverrides& overrides) {
    // Overrides can come and go in any frame, so the list is made anew while there are any, and once more.
    if (!std::exchange(specials_are_stale_, !overrides.empty()) && overrides.empty()) return;
    const auto procedural = skeleton_.procedural_bones();
    specials_.assign(procedural.begin(), procedural.end());
    const auto add = [&](std::size_t bone) {
        const auto place = std::lower_bound(specials_.begin(), specials_.end(), bone);
        if (place == specials_.end() || *place != bone) specials_.insert(place, static_cast<std::uint16_t>(bone));
    };
    for (std::size_t bone = 0; bone < carrier_bones_.size(); ++bone) {
        if (carrier_bones_[bone] != none) add(bone);
    }
    for (const detail::NodeOverride& held : overrides.all())
        add(held.node);
}

/// In model space, in the middle of a build. The host's override has the last word, over whatever else places the bone.
std::optional<Transform> Poser::place_special(std::size_t bone, const PoseContext& context) const noexcept {
    const int merged = carrier_bone(bone);
    const std::optional<Transform> placed =
        merged != none ? context.carrier[merged] : skeleton_.procedural(bone, bones_);
    const detail::NodeOverride* const held = context.overrides.find(bone);
    if (held == nullptr) return placed;
    const int above = skeleton_.parents()[bone];
    const Transform parent = above != none ? bones_[above] : Transform{};
    return parent * held->apply(placed ? inverse(parent) * *placed : bones_[bone], parent, context.world);
}

bool Poser::is_placed_from_outside(std::size_t bone, const PoseContext& context) const noexcept {
    const detail::NodeOverride* const held = context.overrides.empty() ? nullptr : context.overrides.find(bone);
    return (held != nullptr && held->replaces()) || carrier_bone(bone) != none;
}

void Poser::build(const LocalPose& pose, const PoseContext& context, bool deflected) noexcept {
    unpack(pose, bones_);
    for (std::size_t index = 0; deflected && index < jiggle_bones_.size(); ++index) {
        Transform& local = bones_[jiggle_bones_[index].bone];
        const Transform& deflection = jiggle_.deflection(index);
        if (jiggle_bones_[index].record.flags & jiggle_flag::base_spring) local.position = local * deflection.position;
        simd::store(simd::multiply(simd::load(local.orientation), simd::load(deflection.orientation)),
                    local.orientation);
    }
    skeleton_.build(bones_, specials_, [&](std::size_t bone) { return place_special(bone, context); });
}

// The springs chase the bones as they would be without them, so a model that has any is built twice.
bool Poser::update(const LocalPose& pose, const PoseContext& context, float seconds, const Stages& stages) {
    choose_specials(context.overrides);
    build(pose, context, false);
    if (stages.jiggle && !jiggle_bones_.empty()) {
        for (std::size_t index = 0; index < jiggle_bones_.size(); ++index) {
            const JiggleSpec& spec = jiggle_bones_[index];
            jiggle_.set_held(index, (stages.ik && spec.leads_to_foot) || is_placed_from_outside(spec.bone, context));
        }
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

void Poser::transfer(detail::StateStream& stream) {
    stream.array(bones_);
    stream.require(!stream.restoring() || all_finite(bones_), "its pose is not finite");
    stream(jiggle_);
}

}  // namespace mdlrt::source::runtime
