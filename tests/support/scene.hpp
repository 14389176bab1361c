// The fixture for models of either format: a library over files in memory, and short ways to ask what instances do.
#pragma once

#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"
#include "support/source_shapes.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/controls.hpp>

#include <iosfwd>

namespace mdlrt::test {

using Settings = std::vector<source::Setting>;

inline constexpr float tick = 1.0F / 60.0F;
inline constexpr PlayOptions at_once{.transition = false};

struct Scene {
    Scene() : Scene(Limits{}) {}
    explicit Scene(const Limits& limits);
    /// The first of the models is the one under test.
    explicit Scene(const std::vector<convert::SourceModel>& models);
    explicit Scene(const convert::SourceModel& model) : Scene(std::vector{model}) {}

    /// Each writes the model, makes it the one under test, and finds it.
    ModelRef make(const odyssey::ModelDesc& model, const odyssey::Numbering& supermodel = {});
    ModelRef make(const convert::SourceModel& model);
    /// A white TGA.
    void add_texture(const std::string& name, std::string_view txi = {}, int width = 1, int height = 1);

    ModelRef model() const { return must(library.find(under_test)); }
    /// What a sampler of the model under test gives.
    std::vector<Transform> pose(std::string_view clip, float seconds = 0, const Settings& parameters = {}) const;
    /// Already playing, unless `clip` is empty.
    Instance instance(std::string_view clip = {}, const PlayOptions& options = {}) const;

    MemoryFiles files;
    WarningLog log;
    Library library;
    std::string under_test;
};

/// Equals any vector within its tolerance.
struct Near {
    glm::vec3 value;
    float tolerance = 1e-4F;
};
bool operator==(const glm::vec3& actual, const Near& expected);
std::ostream& operator<<(std::ostream& out, const Near& expected);

std::vector<Transform> sampled(const ModelRef& model, std::string_view clip, float seconds,
                               const Settings& parameters = {});
glm::vec3 sampled_position(const ModelRef& model, std::string_view clip, float seconds, std::string_view node);

/// In world space.
glm::vec3 position_of(const Instance& instance, std::string_view node);
/// As "walk:started walk:hit".
std::string events_of(const Instance& instance);
/// Updates at `rate` frames a second, and returns the events of all the frames.
std::string run(Instance& instance, float seconds, int rate = 60, const Environment& environment = {});
DrawList drawn(Instance& instance, const Camera& camera = {});
/// In world space.
std::vector<StreamVertex> vertices_of(const DrawList& list, std::size_t item = 0);

}  // namespace mdlrt::test

namespace glm {
/// For the messages of failed tests.
std::ostream& operator<<(std::ostream& out, const vec3& vector);
}  // namespace glm
