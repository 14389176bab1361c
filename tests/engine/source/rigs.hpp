// Small Source skeletons, and the means to load and pose them.
#pragma once

#include "support/results.hpp"
#include "support/source_shapes.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/source/controls.hpp>

#include "support/catch.hpp"

#include <numbers>

namespace mdlrt::test {

using convert::AnimationDesc;
using convert::SourceModel;
using Settings = std::vector<source::Setting>;

inline constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
inline constexpr glm::vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// Bones "root", "elbow" and "hand", 10 apart along +X.
SourceModel arm(std::string name = "fixture.mdl");

/// One frame, with a bone at that place and turned about Z.
AnimationDesc still(std::string name, glm::vec3 position, float yaw = 0, int bone = 0);
/// One second, in which the root moves from the origin to `to` at a steady speed.
AnimationDesc slide(std::string name, glm::vec3 to, int frames = 11);

/// Adds an animation and a sequence of the same name that plays it.
convert::SequenceDesc& add_clip(SourceModel& model, const AnimationDesc& animation, std::uint32_t flags = 0);

/// A library over models in memory. The first model is the one under test.
struct Studio {
    explicit Studio(const std::vector<SourceModel>& models);
    explicit Studio(const SourceModel& model) : Studio(std::vector{model}) {}

    ModelRef model() const { return must(library.find(first)); }
    std::vector<Transform> pose(std::string_view clip, float seconds = 0, const Settings& parameters = {}) const;
    /// Already playing, unless `clip` is empty.
    Instance instance(std::string_view clip = {}, const PlayOptions& options = {}) const;

    MemoryFiles files;
    WarningLog log;
    Library library;
    std::string first;
};

inline source::Controls& controls_of(Instance& instance) {
    return *instance.as<source::Controls>();
}

/// Degrees about Z, of a transform that turns about nothing else.
float yaw_of(const Transform& transform);

/// Compares vectors within what the files' packing keeps.
struct Near {
    Near(float x, float y, float z, float within = 0.01F) : expected(x, y, z), margin(within) {}
    explicit Near(const glm::vec3& vector, float within = 0.01F) : expected(vector), margin(within) {}

    friend bool operator==(const glm::vec3& found, const Near& wanted) {
        return glm::distance(found, wanted.expected) <= wanted.margin;
    }
    glm::vec3 expected;
    float margin;
};

inline Approx about(float value, float margin = 0.05F) {
    return Approx(value).margin(margin);
}

std::string to_text(const glm::vec3& vector);

}  // namespace mdlrt::test

template <>
struct Catch::StringMaker<glm::vec3> {
    static std::string convert(const glm::vec3& vector) { return mdlrt::test::to_text(vector); }
};

template <>
struct Catch::StringMaker<mdlrt::test::Near> {
    static std::string convert(const mdlrt::test::Near& wanted) { return mdlrt::test::to_text(wanted.expected); }
};
