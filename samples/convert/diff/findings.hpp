// Where the comparisons of facts, triangles and motion put what they find, and how they all measure.
#pragma once

#include "convert/diff/description.hpp"

#include <map>

namespace mdlrt::diff {

/// How far apart two values are: a length, degrees, or the greatest difference of one number. Two NaNs are equal.
[[nodiscard]] double gap(Measure measure, const glm::vec4& a, const glm::vec4& b) noexcept;
/// "0.25" or "3 degrees".
[[nodiscard]] std::string gap_text(Measure measure, double gap);

class Findings {
public:
    explicit Findings(const Tolerances& tolerances) noexcept : tolerances_(tolerances) {}

    [[nodiscard]] double tolerance(Measure measure) const noexcept;
    Place& add(Topic topic, Change change, const std::string& property, const Part& part, std::string detail = {},
               double amount = 0);
    [[nodiscard]] std::vector<Difference> sorted() &&;

private:
    Tolerances tolerances_;
    std::vector<Difference> differences_;
    std::map<std::tuple<Topic, Change, std::string, std::string>, std::size_t> index_;
};

/// Returns whether the shape is exactly the same.
bool compare_triangles(const Part& a, const Part& b, Findings& findings);
void compare_motion(const Model& a, const Model& b, Findings& findings);

}  // namespace mdlrt::diff
