#include "reference/odyssey_reference.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace mdlrt::reference {
namespace {

using odyssey::ControllerKey;
using odyssey::Node;
using odyssey::ValueKind;
namespace controller = odyssey::controller;

/// The two rows on either side of a time. They are the same row before the first key and after the last.
struct Between {
    std::size_t from = 0, to = 0;
    float fraction = 0.0F;
};

Between locate(std::span<const F32> times, bool sorted, float time) {
    const auto earlier = [&](float key) { return key < time; };
    const auto next = static_cast<std::size_t>((sorted ? std::partition_point(times.begin(), times.end(), earlier)
                                                       : std::find_if_not(times.begin(), times.end(), earlier)) -
                                               times.begin());
    if (next == 0) return {0, 0};
    if (next == times.size()) return {next - 1, next - 1};
    return {next - 1, next, (time - times[next - 1]) / (times[next] - times[next - 1])};
}

template <class Value>
Value sample_value(const U32* words, bool bezier, const Between& at) {
    const auto* const values = reinterpret_cast<const Unaligned<Value>*>(words);
    const std::size_t stride = bezier ? 3 : 1;
    const Value a = values[at.from * stride];
    if (at.from == at.to) return a;
    const Value b = values[at.to * stride];
    const float f = at.fraction, g = 1.0F - f;
    if (!bezier) return g * a + f * b;
    const Value out = values[at.from * 3 + 2], in = values[at.to * 3 + 1];
    return g * g * g * a + 3 * g * g * f * (a + out) + 3 * g * f * f * (b + in) + f * f * f * b;
}

glm::quat quaternion_at(const U32* words, bool packed, std::size_t row) {
    if (!packed) return reinterpret_cast<const QuatXyzw*>(words)[row].get();
    const std::uint32_t bits = words[row];
    const glm::vec3 axis{static_cast<float>(bits & 2047) / 1023 - 1, static_cast<float>(bits >> 11 & 2047) / 1023 - 1,
                         static_cast<float>(bits >> 22) / 511 - 1};
    const float squares = glm::dot(axis, axis);
    return squares <= 1.0F ? glm::quat{std::sqrt(1.0F - squares), axis} : glm::quat{0.0F, axis / std::sqrt(squares)};
}

glm::quat sample_orientation(const U32* words, bool packed, const Between& at) {
    const glm::quat a = quaternion_at(words, packed, at.from);
    if (at.from == at.to) return a;
    const glm::quat b = quaternion_at(words, packed, at.to);
    const float dot = glm::dot(a, b);
    if (std::abs(dot) >= 1.0F) return a;
    const float angle = std::acos(std::abs(dot));
    return ((dot < 0.0F ? -a : a) * std::sin((1.0F - at.fraction) * angle) + b * std::sin(at.fraction * angle)) /
           std::sin(angle);
}

const Node* partner_among(const Node& parent, std::size_t place, int number) {
    for (std::size_t step = 0; number != -1 && step < parent.children.size(); ++step) {
        const Node* const child = parent.children[(place + step) % parent.children.size()].get();
        if (child != nullptr && child->number == number) return child;
    }
    return nullptr;
}

}  // namespace

std::optional<OdysseyEvaluator> OdysseyEvaluator::create(const Model& model, std::string_view clip) {
    OdysseyEvaluator evaluator;
    const odyssey::Model* const own = model.as<odyssey::Model>();
    for (const odyssey::Model* link = own; link != nullptr; link = link->supermodel()) {
        for (const Ptr32<odyssey::Animation>& animation : link->image().header().animations) {
            if (!same_name(animation->geometry.name.get(), clip)) continue;
            evaluator.bind(*own, *animation);
            return evaluator;
        }
        evaluator.position_scale_ *= link->image().header().animation_scale;
    }
    return std::nullopt;
}

void OdysseyEvaluator::bind(const odyssey::Model& model, const odyssey::Animation& animation) {
    struct Pairing {
        const Node* partner = nullptr;
        bool below_root = false;
        std::size_t children = 0;
    };
    std::vector<Pairing> pairings(model.nodes().size());
    const Node* const animation_root = model.image().header().animation_root.get();
    for (std::size_t index = 0; index < pairings.size(); ++index) {
        Bone bone{&model.node(index), model.nodes()[index].parent};
        for (const Channel& channel : channels_of(*bone.node))
            apply(channel, *bone.node, 0.0F, 1.0F, bone.rest);

        Pairing& pairing = pairings[index];
        if (bone.parent < 0) {
            pairing = {animation.geometry.root.get(), animation_root == nullptr};
        } else if (Pairing& above = pairings[bone.parent]; above.partner != nullptr) {
            pairing = {partner_among(*above.partner, above.children++, bone.node->number), above.below_root};
        }
        pairing.below_root = pairing.below_root || bone.node == animation_root;
        if (pairing.partner != nullptr && pairing.below_root) bone.channels = channels_of(*pairing.partner);
        bones_.push_back(std::move(bone));
    }
}

std::vector<OdysseyEvaluator::Channel> OdysseyEvaluator::channels_of(const Node& node) {
    std::vector<Channel> channels;
    for (const ControllerKey& key : node.controller_keys) {
        const bool rotation = key.kind() == ValueKind::quaternion || key.kind() == ValueKind::packed_quaternion;
        const bool wanted = (key.id == controller::position && key.kind() == ValueKind::vector) ||
                            (key.id == controller::orientation && rotation) ||
                            (key.id == controller::scale && key.kind() == ValueKind::scalar);
        if (!wanted || key.rows == 0) continue;
        const auto* const times = reinterpret_cast<const F32*>(&node.controller_data[key.first_time]);
        channels.push_back(
            {&key, node.controller_data.begin(), std::is_sorted(times, times + key.rows, std::less<float>{})});
    }
    return channels;
}

void OdysseyEvaluator::apply(const Channel& channel, const Node& node, float time, float scale, Transform& local) {
    const ControllerKey& key = *channel.key;
    const Between at =
        locate({reinterpret_cast<const F32*>(channel.data + key.first_time), key.rows}, channel.sorted, time);
    const U32* const values = channel.data + key.first_value;
    if (key.id == controller::orientation) {
        local.orientation = sample_orientation(values, key.kind() == ValueKind::packed_quaternion, at);
    } else if (key.id == controller::scale) {
        local.scale = sample_value<float>(values, key.bezier(), at);
    } else {
        local.position = scale * sample_value<glm::vec3>(values, key.bezier(), at);
        if (key.base_field != -1) local.position += node.position.get();
    }
}

void OdysseyEvaluator::sample(float seconds, std::span<Transform> pose) const {
    for (std::size_t index = 0; index < bones_.size(); ++index) {
        const Bone& bone = bones_[index];
        Transform local = bone.rest;
        for (const Channel& channel : bone.channels)
            apply(channel, *bone.node, seconds, position_scale_, local);
        pose[index] = bone.parent < 0 ? local : pose[bone.parent] * local;
    }
}

}  // namespace mdlrt::reference
