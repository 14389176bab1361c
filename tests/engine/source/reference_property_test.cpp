#include "support/catch.hpp"
#include "support/source_clips.hpp"

#include "reference/source_reference.hpp"

#include <rapidcheck.h>

#include <random>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// Everything follows from one seed, which keeps a failing case short to print.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : bits_(seed) {}

    int below(int count) { return static_cast<int>(bits_() % static_cast<std::uint32_t>(count)); }
    float within(float size) { return size * static_cast<float>(below(2001) - 1000) / 1000; }
    glm::vec3 vector(float size) { return {within(size), within(size), within(size)}; }

    /// None, one, or one for each frame, with stretches that hold still.
    std::vector<glm::vec3> keys(int frames, float size) {
        std::vector<glm::vec3> values(std::array{0, 1, frames, frames}[below(4)]);
        glm::vec3 value = vector(size);
        for (glm::vec3& key : values)
            key = value = below(3) == 0 ? vector(size) : value;
        return values;
    }

private:
    std::mt19937 bits_;
};

SourceModel any_animated_model(Dice& dice) {
    SourceModel model;
    AnimationDesc animation{.name = "clip", .frames = 1 + dice.below(dice.below(8) == 0 ? 600 : 40), .fps = 32};
    animation.compact = dice.below(2) == 0;
    if (dice.below(3) == 0) {
        model.version = 49;
        animation.flags = source::clip_flag::frame_animation;
    }
    animation.section_frames = dice.below(2) * (1 + dice.below(30));
    std::vector<float> weights;
    for (int bone = 0, bones = 1 + dice.below(14); bone < bones; ++bone) {
        model.bones.push_back(
            {"bone" + std::to_string(bone), dice.below(bone + 1) - 1, dice.vector(5), dice.vector(3)});
        model.bones.back().rotation_scale = 1.0F / 2048;
        weights.push_back(dice.below(8) == 0 ? 0.6F + dice.within(0.3F) : 1);
        if (dice.below(5) != 0)
            animation.tracks.push_back({bone, dice.keys(animation.frames, 5), dice.keys(animation.frames, 9)});
    }
    add_clip(model, animation).weights = weights;
    return model;
}

}  // namespace

TEST_CASE("The Source sampler agrees with the scalar reference, in whatever order it is asked") {
    CHECK(rc::check([] {
        Dice dice{*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>())};
        const Scene scene{any_animated_model(dice)};
        const ModelRef model = scene.model();
        const auto sampler = must(model->bind("clip"));
        const auto reference = reference::SourceEvaluator::create(*model, "clip").value();

        std::vector<Transform> fast(model->nodes().size()), plain = fast;
        const int quarters = static_cast<int>(model->clips()[0].duration * 128) + 8;
        for (int step = 0, at = 0; step < 40; ++step) {
            at = dice.below(6) == 0 ? dice.below(quarters) : at + dice.below(5);
            sampler->sample(static_cast<float>(at) / 128, fast);
            reference.sample(static_cast<float>(at) / 128, plain);
            for (std::size_t bone = 0; bone < fast.size(); ++bone) {
                RC_ASSERT(glm::distance(fast[bone].position, plain[bone].position) < 0.02F);
                RC_ASSERT(std::abs(glm::dot(fast[bone].orientation, plain[bone].orientation)) > 0.99999F);
            }
        }
    }));
}
