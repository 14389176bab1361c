// A plain scalar evaluator of one Source sequence, straight from the layout structs. The tests hold the engine's
// results against it, and the benchmark the engine's speed. It keeps nothing from one call to the next.
#pragma once

#include <mdlrt/engine/source/model.hpp>

namespace mdlrt::reference {

class SourceEvaluator {
public:
    /// Borrows `model`. Empty unless the clip is one animation, stored in the model's own .mdl, with no
    /// layers and no unusual flags, on a skeleton with no procedural bones.
    static std::optional<SourceEvaluator> create(const Model& model, std::string_view clip);

    /// As `Sampler::sample`. `pose` has a transform for each bone.
    void sample(float seconds, std::span<Transform> pose) const;

private:
    SourceEvaluator(const source::Header& header, const source::Sequence& sequence, const source::Animation& animation)
        : header_(&header), sequence_(&sequence), animation_(&animation) {}

    const source::Header* header_;
    const source::Sequence* sequence_;
    const source::Animation* animation_;
};

}  // namespace mdlrt::reference
