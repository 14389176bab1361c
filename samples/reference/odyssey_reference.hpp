// A plain scalar evaluator of one Odyssey animation, straight from the layout structs. The tests hold the engine's
// results against it, and the benchmark the engine's speed. It binds once, and keeps nothing from one call to the next.
#pragma once

#include <mdlrt/engine/odyssey/model.hpp>

namespace mdlrt::reference {

class OdysseyEvaluator {
public:
    /// Borrows `model`. Empty if it is of another format, or no model of its chain has the clip.
    static std::optional<OdysseyEvaluator> create(const Model& model, std::string_view clip);

    /// As `Sampler::sample`. `pose` has a transform for each node.
    void sample(float seconds, std::span<Transform> pose) const;

private:
    /// A controller of position, orientation or scale.
    struct Channel {
        const odyssey::ControllerKey* key = nullptr;
        const U32* data = nullptr;
        bool sorted = false;  ///< By time, so that a binary search will do.
    };

    struct Bone {
        const odyssey::Node* node = nullptr;
        int parent = -1;
        Transform rest;
        std::vector<Channel> channels;
    };

    OdysseyEvaluator() = default;
    void bind(const odyssey::Model& model, const odyssey::Animation& animation);
    static std::vector<Channel> channels_of(const odyssey::Node& node);
    static void apply(const Channel& channel, const odyssey::Node& node, float time, float scale, Transform& local);

    std::vector<Bone> bones_;
    float position_scale_ = 1.0F;
};

}  // namespace mdlrt::reference
