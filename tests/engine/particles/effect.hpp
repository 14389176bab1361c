// An emitter in an instance of its own, watched through the draw list.
#pragma once

#include "support/scene.hpp"

namespace mdlrt::test {

using Values = std::map<std::string, std::vector<float>>;

/// The node "jet": white, opaque and 1 wide, with a birthrate of 60 and a life of 10 s, unless `values` say otherwise.
odyssey::NodeDesc jet(odyssey::EmitterDesc emitter, Values values = {});
/// A child of "jet" for it to aim at.
odyssey::NodeDesc target_at(const glm::vec3& position);

struct Quad {
    StreamVertex bottom_left, bottom_right, top_right, top_left;

    glm::vec3 bottom() const { return (bottom_left.position + bottom_right.position) / 2.0F; }
    glm::vec3 top() const { return (top_left.position + top_right.position) / 2.0F; }
    glm::vec3 centre() const { return (bottom() + top()) / 2.0F; }
    glm::vec3 across() const { return bottom_right.position - bottom_left.position; }
    glm::vec3 up() const { return top() - bottom(); }
};

struct Effect : Scene {
    /// The files also hold the texture "spark" and the models in `others`.
    explicit Effect(const odyssey::ModelDesc& model, Limits limits = {},
                    const std::vector<odyssey::ModelDesc>& others = {}, std::uint64_t seed = 1);
    explicit Effect(odyssey::NodeDesc emitter) : Effect(model_of("effect", {std::move(emitter)})) {}

    /// Frames of 1 / `rate` seconds.
    void run(int frames, int rate = 60);
    /// Seen from 10 m along -Y, oldest first.
    std::vector<Quad> quads();
    odyssey::Controls& controls() { return *instance.as<odyssey::Controls>(); }

    Instance instance;
    Environment environment;
    Camera camera;
    DrawList list;
};

/// For `CHECK(apart(a, b) < tolerance)`.
float apart(const glm::vec3& a, const glm::vec3& b);
constexpr float tolerance = 1e-3F;

}  // namespace mdlrt::test
