#include "effect.hpp"

#include "support/texture_files.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::test {
namespace {

ModelRef load(Scene& scene, const odyssey::ModelDesc& model, const std::vector<odyssey::ModelDesc>& others) {
    scene.files.add("spark.tga", tga_file(3, 1, 1, 8, Bytes(1)));
    for (const odyssey::ModelDesc& other : others)
        add_model(scene.files, other);
    return scene.make(model);
}

}  // namespace

odyssey::NodeDesc jet(odyssey::EmitterDesc emitter, Values values) {
    values.insert({{"birthrate", {60}},
                   {"lifeExp", {10}},
                   {"sizeStart", {1}},
                   {"sizeEnd", {1}},
                   {"alphaStart", {1}},
                   {"alphaEnd", {1}},
                   {"colorStart", {1, 1, 1}},
                   {"colorEnd", {1, 1, 1}}});
    odyssey::NodeDesc node{.name = "jet", .type = odyssey::NodeType::emitter, .emitter = std::move(emitter)};
    for (const auto& [keyword, value] : values)
        node.controllers.push_back(emitter_value(keyword, value));
    return node;
}

odyssey::NodeDesc target_at(const glm::vec3& position) {
    return {.name = "target", .parent = "jet", .type = odyssey::NodeType::reference, .position = position};
}

Effect::Effect(const odyssey::ModelDesc& model, Limits limits, const std::vector<odyssey::ModelDesc>& others,
               std::uint64_t seed)
    : Scene(limits), instance(load(*this, model, others), {seed}) {
    camera.position = {0, -10, 0};
    camera.look_at({0, 0, 0});
}

void Effect::run(int frames, int rate) {
    while (frames-- > 0)
        instance.update(1.0F / static_cast<float>(rate), environment);
}

std::vector<Quad> Effect::quads() {
    list.clear();
    instance.collect(camera, list);
    std::vector<Quad> found;
    for (std::size_t at = 0; at < list.stream.size(); at += 6)
        found.push_back({list.stream[at], list.stream[at + 1], list.stream[at + 2], list.stream[at + 5]});
    return found;
}

float apart(const glm::vec3& a, const glm::vec3& b) {
    return glm::distance(a, b);
}

}  // namespace mdlrt::test
