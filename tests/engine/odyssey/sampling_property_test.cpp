#include "reference/odyssey_reference.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <glm/ext/quaternion_geometric.hpp>
#include <rapidcheck.h>

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::ControllerDesc;
using odyssey::ModelDesc;
namespace controller = odyssey::controller;

namespace {

int any_below(int limit) {
    return *rc::gen::resize(100, rc::gen::inRange(0, limit));
}

float any_between(float low, float high) {
    return low + (high - low) * static_cast<float>(any_below(1001)) / 1000;
}

glm::vec3 any_vector() {
    return {any_between(-1, 1), any_between(-1, 1), any_between(-1, 1)};
}

glm::quat any_rotation() {
    return glm::normalize(glm::quat{any_between(-1, 1), any_vector()});
}

/// Times lie on a coarse grid, so that samples fall exactly on them. One track in five is out of order or has repeats.
ControllerDesc any_controller(std::int32_t id) {
    const bool rotation = id == controller::orientation, disordered = any_below(5) == 0;
    ControllerDesc keys{.id = id, .bezier = !rotation && any_below(3) == 0, .packed = rotation && any_below(2) == 0};
    for (int rows = 1 + any_below(7), step = any_below(4); rows > 0; --rows, step += 1 + any_below(3)) {
        keys.times.push_back(static_cast<float>(disordered ? any_below(16) : step) / 16);
        const glm::quat turn = any_rotation();
        if (rotation) keys.values.insert(keys.values.end(), {turn.x, turn.y, turn.z, turn.w});
        for (int word = 0; !rotation && word < (id == controller::scale ? 1 : 3) * (keys.bezier ? 3 : 1); ++word)
            keys.values.push_back(any_between(0.2F, 1));
    }
    return keys;
}

ModelDesc any_model() {
    ModelDesc model = model_of("any", {}, {{.name = "clip"}});
    for (int count = 1 + any_below(14); count > 0; --count) {
        const std::string name = std::to_string(count);
        model.nodes.push_back({.name = name,
                               .parent = model.nodes[any_below(static_cast<int>(model.nodes.size()))].name,
                               .position = any_vector(),
                               .orientation = any_rotation()});
    }
    for (const odyssey::NodeDesc& node : model.nodes) {
        odyssey::TrackDesc& track = model.animations[0].tracks.emplace_back(odyssey::TrackDesc{node.name});
        for (const std::int32_t id : {controller::position, controller::orientation, controller::scale}) {
            if (any_below(id == controller::orientation ? 2 : 4) == 0) track.controllers.push_back(any_controller(id));
        }
    }
    return model;
}

}  // namespace

TEST_CASE("The vector sampler agrees with the scalar reference, in any order of times") {
    CHECK(rc::check([] {
        Scene workshop;
        const ModelRef model = workshop.make(any_model());
        const std::unique_ptr<Sampler> sampler = must(model->bind("clip"));
        const auto plain = reference::OdysseyEvaluator::create(*model, "clip").value();
        float time = 0;
        for (int frame = 0; frame < 60; ++frame) {
            time = any_below(8) == 0 ? static_cast<float>(any_below(96) - 8) / 64 : time + 1.0F / 64;
            std::vector<Transform> actual(model->nodes().size()), expected(actual.size());
            sampler->sample(time, actual);
            plain.sample(time, expected);
            for (std::size_t node = 0; node < actual.size(); ++node) {
                const glm::quat a = actual[node].orientation, b = expected[node].orientation;
                RC_ASSERT(std::min(glm::length(a - b), glm::length(a + b)) < 5e-5F);
                RC_ASSERT((actual[node].position == Near{expected[node].position, 5e-4F}));
                RC_ASSERT(std::abs(actual[node].scale - expected[node].scale) < 1e-4F);
            }
        }
    }));
}
