// A library over files in memory, and short ways to ask what its Odyssey instances do.
#pragma once

#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/odyssey/model.hpp>

#include "support/catch.hpp"

namespace mdlrt::test {

struct Workshop {
    MemoryFiles files;
    WarningLog log;
    Library library{files, {.load = log.options()}};

    /// Writes the model, and finds it.
    ModelRef make(const odyssey::ModelDesc& model, const odyssey::Numbering& supermodel = {});
    /// A white TGA.
    void add_texture(const std::string& name, std::string_view txi = {}, int width = 1, int height = 1);
};

struct Near {
    glm::vec3 value;
    float tolerance = 1e-4F;
};
bool operator==(const glm::vec3& actual, const Near& expected);
std::ostream& operator<<(std::ostream& out, const Near& expected);

inline constexpr float tick = 1.0F / 60.0F;
inline constexpr PlayOptions at_once{.transition = false};

/// A clip of one second that holds `node` at an offset from its rest position.
odyssey::AnimationDesc hold_clip(std::string name, std::string node, const glm::vec3& offset);

std::vector<Transform> sampled(const ModelRef& model, std::string_view clip, float seconds);
glm::vec3 sampled_position(const ModelRef& model, std::string_view clip, float seconds, std::string_view node);

odyssey::Controls& controls(Instance& instance);
/// In world space.
glm::vec3 position_of(const Instance& instance, std::string_view node);
/// Returns the events, as "walk:hit" or "walk:started", with a space between them.
std::string run(Instance& instance, float seconds, int rate = 60, const Environment& environment = {});
DrawList drawn(Instance& instance, const Camera& camera = {});
/// In world space.
std::vector<StreamVertex> vertices_of(const DrawList& list, std::size_t item = 0);

}  // namespace mdlrt::test

template <>
struct Catch::StringMaker<glm::vec3> {
    static std::string convert(const glm::vec3& vector);
};
