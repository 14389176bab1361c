// What differs between two builds of a model. Each is first described as named parts with facts, which leaves out how
// its file is laid out. Parts are then paired by name, and one kind of difference in many parts becomes one entry.
#pragma once

#include <mdlrt/engine/model.hpp>
#include <mdlrt/loader/options.hpp>

namespace mdlrt::diff {

/// The most by which two values can differ and still count as the same.
struct Tolerances {
    double distance = 1e-4;  ///< In the model's units.
    double degrees = 0.1;
    double value = 1e-4;  ///< Of anything else, such as a weight, a colour or a time.
};

/// From the most serious to the least.
enum class Topic : std::uint8_t { model, node, mesh, material, controller, clip, collision, motion };
[[nodiscard]] std::string_view to_string(Topic topic) noexcept;

enum class Change : std::uint8_t { removed, added, changed };
[[nodiscard]] std::string_view to_string(Change change) noexcept;

/// One part that shows a difference.
struct Place {
    std::string noun;    ///< "emitter"
    std::string name;    ///< "steam01"
    std::string detail;  ///< "12 in A and 14 in B"
    double amount = 0;   ///< How far apart the values are; 0 if they are not numbers.
    std::optional<float> time;
    std::string node;  ///< Of motion, like `time`: the node that strays most in this clip.
};

struct Difference {
    Topic topic = Topic::model;
    Change change = Change::changed;
    std::string property;       ///< Empty if whole parts were added or removed.
    std::vector<Place> places;  ///< The greatest amount first.
};

/// One line, in which text from the files is not yet escaped.
[[nodiscard]] std::string to_string(const Difference& difference);

/// Most serious first. Warns of what it cannot compare. Throws an `Error` if the formats differ, or if either model is
/// past a limit.
[[nodiscard]] std::vector<Difference> compare(const Model& a, const Model& b, const Tolerances& tolerances,
                                              const LoadOptions& options);

}  // namespace mdlrt::diff
