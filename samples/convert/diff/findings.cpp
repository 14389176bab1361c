#include "convert/diff/findings.hpp"

#include "common/words.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace mdlrt::diff {
namespace {

constexpr double half_turn = 180.0;

/// From the chord between the unit vectors, which unlike their dot product is exact for small angles.
template <class Vector>
double degrees_apart(const Vector& a, const Vector& b) {
    const double from = glm::length(a), to = glm::length(b);
    if (from == 0.0 || to == 0.0) return from == to ? 0.0 : half_turn;
    return glm::degrees(2.0 * std::atan2(glm::length(a / from - b / to), glm::length(a / from + b / to)));
}

/// "76 emitters", by the noun that all the places share, or by a wider one.
std::string counted_places(const Difference& difference) {
    const std::vector<Place>& places = difference.places;
    const bool alike = std::all_of(places.begin(), places.end(),
                                   [&](const Place& place) { return place.noun == places.front().noun; });
    const bool of_meshes = difference.topic == Topic::mesh || difference.topic == Topic::collision;
    const std::string noun = alike ? places.front().noun : of_meshes ? "mesh" : "node";
    const std::string plural = noun.ends_with("sh") || noun.ends_with('x') ? noun + "es"
                               : noun.ends_with('y')                       ? noun.substr(0, noun.size() - 1) + "ies"
                                                                           : noun + 's';
    return samples::counted(places.size(), noun, plural);
}

}  // namespace

double gap(Measure measure, const glm::vec4& a, const glm::vec4& b) noexcept {
    glm::dvec4 from{a}, to{b};
    for (int index = 0; index < glm::vec4::length(); ++index) {
        if (std::isfinite(a[index]) && std::isfinite(b[index])) continue;
        if (a[index] != b[index] && !(std::isnan(a[index]) && std::isnan(b[index])))
            return std::numeric_limits<double>::infinity();
        from[index] = to[index] = 0.0;
    }
    if (from == to) return 0.0;
    switch (measure) {
    case Measure::distance: return glm::length(from - to);
    // The fourth number is a tangent's handedness.
    case Measure::direction: return from.w != to.w ? half_turn : degrees_apart(glm::dvec3{from}, glm::dvec3{to});
    case Measure::rotation: return 2.0 * degrees_apart(from, glm::dot(from, to) < 0.0 ? -to : to);
    case Measure::value: break;
    }
    const glm::dvec4 apart = glm::abs(from - to);
    return std::max({apart.x, apart.y, apart.z, apart.w});
}

std::string gap_text(Measure measure, double gap) {
    return fmt::format("{:.3g}{}", gap,
                       measure == Measure::direction || measure == Measure::rotation ? " degrees" : "");
}

double Findings::tolerance(Measure measure) const noexcept {
    if (measure == Measure::distance) return tolerances_.distance;
    return measure == Measure::value ? tolerances_.value : tolerances_.degrees;
}

Place& Findings::add(Topic topic, Change change, const std::string& property, const Part& part, std::string detail,
                     double amount) {
    // Whole parts are listed by their noun, and a property across all that have it.
    const auto [entry, is_new] =
        index_.try_emplace({topic, change, property, property.empty() ? part.noun : ""}, differences_.size());
    if (is_new) differences_.push_back({topic, change, property, {}});
    return differences_[entry->second].places.emplace_back(Place{part.noun, part.name, std::move(detail), amount});
}

std::vector<Difference> Findings::sorted() && {
    for (Difference& difference : differences_) {
        std::stable_sort(difference.places.begin(), difference.places.end(),
                         [](const Place& a, const Place& b) { return a.amount > b.amount; });
    }
    const auto rank = [](const Difference& each) {
        return std::tuple{each.topic, !each.property.empty(), each.change};
    };
    std::stable_sort(differences_.begin(), differences_.end(),
                     [&](const Difference& a, const Difference& b) { return rank(a) < rank(b); });
    return std::move(differences_);
}

std::string_view to_string(Topic topic) noexcept {
    constexpr std::string_view names[] = {"model",      "node", "mesh",      "material",
                                          "controller", "clip", "collision", "motion"};
    return names[static_cast<std::size_t>(topic)];
}

std::string_view to_string(Change change) noexcept {
    return change == Change::removed ? "removed" : change == Change::added ? "added" : "changed";
}

std::string to_string(const Difference& difference) {
    constexpr std::size_t most_named = 3;
    const std::vector<Place>& places = difference.places;
    const Place& first = places.front();
    const bool changed = difference.change == Change::changed;
    const std::string_view side = difference.change == Change::removed ? "only in A" : "only in B";

    std::string names = first.name + (changed ? fmt::format(" ({})", first.detail) : "");
    for (std::size_t index = 1; index < std::min(places.size(), most_named); ++index)
        names += ", " + places[index].name;
    if (places.size() > most_named) names += fmt::format(" and {} more", places.size() - most_named);

    if (difference.property.empty()) return fmt::format("{} {}: {}", counted_places(difference), side, names);
    if (first.noun == "model") return fmt::format("{}: {}", difference.property, changed ? first.detail : side);
    if (changed) return fmt::format("{} changed in {}: {}", difference.property, counted_places(difference), names);
    return fmt::format("{} {}, on {}: {}", difference.property, side, counted_places(difference), names);
}

}  // namespace mdlrt::diff
