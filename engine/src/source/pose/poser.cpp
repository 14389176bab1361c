#include "source/pose/poser.hpp"

#include <utility>

namespace mdlrt::source::runtime {

Poser::Poser(const LinkedModel& model, const detail::InstanceState& instance)
    : model_(model), instance_(instance), bones_(model.skeleton().size()), jiggle_(model.jiggle_bones()) {
    choose_specials();
    model.skeleton().build(model.skeleton().rest(), bones_);
}

void Poser::merge_onto(const detail::InstanceState* carrier) {
    carrier_bones_.clear();
    for (std::size_t bone = 0; carrier != nullptr && bone < bones_.size(); ++bone) {
        const std::optional<std::size_t> found = carrier->model->find_node(model_.nodes()[bone].name);
        carrier_bones_.push_back(found ? static_cast<int>(*found) : none);
    }
    carrier_ = carrier;
    choose_specials();
    jiggle_.reset();
}

void Poser::choose_specials() {
    const auto procedural = model_.skeleton().procedural_bones();
    specials_.clear();
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        if (carrier_bone(bone) != none || std::binary_search(procedural.begin(), procedural.end(), bone))
            specials_.push_back(static_cast<std::uint16_t>(bone));
    }
}

void Poser::build(const LocalPose& pose, bool deflected) noexcept {
    unpack(pose, bones_);
    for (std::size_t bone = 0; bone < instance_.overrides.size(); ++bone) {
        if (const std::optional<Transform>& local = instance_.overrides[bone]) bones_[bone] = *local;
    }
    const auto specs = model_.jiggle_bones();
    for (std::size_t index = 0; deflected && index < specs.size(); ++index)
        bones_[specs[index].bone] = bones_[specs[index].bone] * jiggle_.deflection(index);

    const auto carried = carrier_ != nullptr ? carrier_->actor->pose() : std::span<const Transform>{};
    model_.skeleton().build(bones_, specials_, [&](std::size_t bone) -> std::optional<Transform> {
        if (is_overridden(bone)) return std::nullopt;
        if (const int source = carrier_bone(bone); source != none) return carried[source];
        return model_.skeleton().procedural(bone, bones_);
    });
}

void Poser::update(const LocalPose& pose, float seconds, bool jiggle) {
    build(pose, false);
    if (const auto specs = model_.jiggle_bones(); jiggle && !specs.empty()) {
        for (std::size_t index = 0; index < specs.size(); ++index)
            jiggle_.set_held(index, is_overridden(specs[index].bone) || carrier_bone(specs[index].bone) != none);
        jiggle_.advance(seconds, instance_.world, bones_);
        build(pose, true);
    } else {
        jiggle_.reset();
    }
    if (all_finite(bones_)) return;
    model_.skeleton().build_rest(bones_);
    jiggle_.reset();
    if (!std::exchange(warned_, true)) model_.warn("bad-pose", "a pose was not finite, so the rest pose stands in");
}

}  // namespace mdlrt::source::runtime
