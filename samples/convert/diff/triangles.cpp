// Compares two meshes whose vertices and triangles may be in different orders. Each triangle is paired with one that
// lies in the same place, for choice one that faces the same way; those left over, if both sides have as many, are
// taken to have moved and pair in order. The paired corners then say which vertex is which.
#include "common/words.hpp"
#include "convert/diff/findings.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace mdlrt::diff {
namespace {

using IndexPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
constexpr std::int32_t unpaired = -1;

struct Pairing {
    std::vector<std::int32_t> partners;  ///< For each of A's triangles.
    IndexPairs triangles, vertices;
    std::vector<std::size_t> flipped;  ///< Those of A's triangles whose partners face the other way.
};

/// For each corner of a triangle, its partner's. The first three keep the winding.
using CornerOrder = std::array<std::size_t, 3>;
constexpr CornerOrder corner_orders[] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}};

class Pairer {
public:
    Pairer(const Triangles& a, const Triangles& b, double tolerance)
        : a_(a), b_(b), tolerance_(tolerance), taken_(b.corners.size() / 3) {
        pairing_.partners.assign(a.corners.size() / 3, unpaired);
    }

    Pairing run() && {
        const bool same_indices = a_.corners == b_.corners && a_.positions.size() == b_.positions.size();
        if (!same_indices || !same_points()) {
            pair_by_place(false);
            pair_by_place(true);
        }
        if (same_indices && pairing_.triangles.size() < taken_.size()) {
            // The vertices have moved, and what lies in the same place does so by chance.
            pairing_.triangles.clear();
            pairing_.vertices.clear();
            pairing_.flipped.clear();
            pairing_.partners.assign(taken_.size(), unpaired);
            taken_.assign(taken_.size(), false);
        }
        if (pairing_.partners.size() == taken_.size()) pair_the_rest();
        if (same_indices) pair_unused_vertices();
        IndexPairs& vertices = pairing_.vertices;
        std::sort(vertices.begin(), vertices.end());
        vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
        return std::move(pairing_);
    }

private:
    [[nodiscard]] bool near(std::uint32_t of_a, std::uint32_t of_b) const {
        return gap(Measure::distance, widen(a_.positions[of_a]), widen(b_.positions[of_b])) <= tolerance_;
    }

    [[nodiscard]] bool same_points() const {
        return std::all_of(a_.corners.begin(), a_.corners.end(), [&](std::uint32_t each) { return near(each, each); });
    }

    /// Its centre along a slanted line, on which few triangles of a regular mesh coincide.
    static double reading(const Triangles& mesh, std::size_t triangle) {
        const glm::dvec3 slant{0.5320, 0.3697, 0.7617};
        double sum = 0.0;
        for (std::size_t corner = 0; corner < 3; ++corner)
            sum += glm::dot(slant, glm::dvec3{mesh.positions[mesh.corners[3 * triangle + corner]]});
        return std::isfinite(sum) ? sum / 3.0 : 0.0;  // A NaN could not be sorted.
    }

    [[nodiscard]] bool fits(std::size_t of_a, std::size_t of_b, const CornerOrder& order) const {
        if (!a_.levels.empty() && a_.levels[of_a] != b_.levels[of_b]) return false;
        const auto meets = [&](std::size_t corner) {
            return near(a_.corners[3 * of_a + corner], b_.corners[3 * of_b + order[corner]]);
        };
        return meets(0) && meets(1) && meets(2);
    }

    void join(std::size_t of_a, std::size_t of_b, const CornerOrder& order) {
        pairing_.partners[of_a] = static_cast<std::int32_t>(of_b);
        taken_[of_b] = true;
        pairing_.triangles.emplace_back(of_a, of_b);
        for (std::size_t corner = 0; corner < 3; ++corner)
            pairing_.vertices.emplace_back(a_.corners[3 * of_a + corner], b_.corners[3 * of_b + order[corner]]);
    }

    void pair_by_place(bool flipped) {
        constexpr int most_tries = 256;  // Keeps the work linear where very many triangles have one centre.
        const double reach = tolerance_ + 1e-9;
        const std::span<const CornerOrder> orders = std::span{corner_orders}.subspan(flipped ? 3 : 0, 3);
        std::multimap<double, std::size_t> waiting;
        for (std::size_t triangle = 0; triangle < taken_.size(); ++triangle) {
            if (!taken_[triangle]) waiting.emplace(reading(b_, triangle), triangle);
        }
        for (std::size_t triangle = 0; triangle < pairing_.partners.size(); ++triangle) {
            if (pairing_.partners[triangle] != unpaired) continue;
            const double centre = reading(a_, triangle);
            auto other = waiting.lower_bound(centre - reach);
            for (int tries = 0; tries < most_tries && other != waiting.end() && other->first <= centre + reach;
                 ++tries, ++other) {
                const auto order = std::find_if(orders.begin(), orders.end(), [&](const CornerOrder& each) {
                    return fits(triangle, other->second, each);
                });
                if (order == orders.end()) continue;
                join(triangle, other->second, *order);
                if (flipped) pairing_.flipped.push_back(triangle);
                waiting.erase(other);
                break;
            }
        }
    }

    /// The game draws a saber from vertices that no triangle uses.
    void pair_unused_vertices() {
        std::vector<bool> used(a_.positions.size());
        for (const std::uint32_t vertex : a_.corners)
            used[vertex] = true;
        for (std::uint32_t vertex = 0; vertex < used.size(); ++vertex) {
            if (!used[vertex]) pairing_.vertices.emplace_back(vertex, vertex);
        }
    }

    void pair_the_rest() {
        std::size_t other = 0;
        for (std::size_t triangle = 0; triangle < pairing_.partners.size(); ++triangle) {
            if (pairing_.partners[triangle] != unpaired) continue;
            while (taken_[other])
                ++other;
            join(triangle, other, corner_orders[0]);
        }
    }

    const Triangles &a_, &b_;
    double tolerance_;
    std::vector<bool> taken_;
    Pairing pairing_;
};

/// Which of A's vertices or triangles differ in one property, and by how much at most.
struct Tally {
    Topic topic = Topic::mesh;
    Measure measure = Measure::value;
    bool of_triangles = false;
    std::vector<bool> differs;
    double most = 0.0;
    std::string where;

    void report(const std::string& property, const Part& part, Findings& findings) const {
        const auto count = static_cast<std::size_t>(std::count(differs.begin(), differs.end(), true));
        if (count == 0) return;
        const std::string detail =
            of_triangles ? samples::counted(count, "triangle") + ", such as "
                         : fmt::format("{}, by up to {} at ", samples::counted(count, "vertex", "vertices"),
                                       gap_text(measure, most));
        findings.add(topic, Change::changed, property, part, detail + where,
                     of_triangles ? static_cast<double>(count) : most);
    }
};

std::size_t owner_count(const Triangles& mesh, bool of_triangles) {
    return of_triangles ? mesh.corners.size() / 3 : mesh.positions.size();
}

/// A value for every owner.
std::vector<glm::vec4> spread(const Attribute* attribute, std::size_t owners) {
    if (attribute != nullptr && attribute->key.empty()) return attribute->values.list;
    std::vector<glm::vec4> values(owners, glm::vec4{0.0F});
    for (std::size_t index = 0; attribute != nullptr && index < attribute->owners.size(); ++index)
        values[attribute->owners[index]] += attribute->values.list[index];
    return values;
}

void compare_attributes(const Part& a, const Part& b, const Pairing& pairing, bool same_shape, Findings& findings) {
    const auto positions = [](const Triangles& mesh) {
        return Attribute{mesh.topic, "positions", {}, false, values_of(mesh.positions, Measure::distance)};
    };
    const Attribute from = positions(a.triangles), to = positions(b.triangles);
    std::map<std::pair<std::string, std::string>, std::array<const Attribute*, 2>> pairs{{{"", ""}, {&from, &to}}};
    for (const Attribute& attribute : a.triangles.attributes)
        pairs[{attribute.property, fold_case(attribute.key)}][0] = &attribute;
    for (const Attribute& attribute : b.triangles.attributes)
        pairs[{attribute.property, fold_case(attribute.key)}][1] = &attribute;

    std::vector<std::pair<std::string, Tally>> tallies;
    for (const auto& [name, sides] : pairs) {
        const Attribute& either = sides[0] != nullptr ? *sides[0] : *sides[1];
        if (either.derived && (!same_shape || sides[0] == nullptr || sides[1] == nullptr)) continue;
        if (either.key.empty() && (sides[0] == nullptr || sides[1] == nullptr)) {
            findings.add(either.topic, sides[0] != nullptr ? Change::removed : Change::added, either.property, a);
            continue;
        }
        const bool of_triangles = either.of_triangles;
        const std::vector<glm::vec4> first = spread(sides[0], owner_count(a.triangles, of_triangles)),
                                     second = spread(sides[1], owner_count(b.triangles, of_triangles));
        if (tallies.empty() || tallies.back().first != either.property) {
            tallies.emplace_back(either.property, Tally{either.topic, either.values.measure, of_triangles,
                                                        std::vector<bool>(first.size())});
        }
        Tally& tally = tallies.back().second;
        for (const auto& [own, other] : of_triangles ? pairing.triangles : pairing.vertices) {
            const double apart = gap(tally.measure, first[own], second[other]);
            if (apart <= (of_triangles && !either.derived ? 0.0 : findings.tolerance(tally.measure))) continue;
            tally.differs[own] = true;
            if (apart <= tally.most) continue;
            tally.most = apart;
            tally.where = fmt::format("{} {}", of_triangles ? "triangle" : "vertex", own);
            if (!either.key.empty())
                tally.where += fmt::format(": {} in {}", either.key, first[own].x > second[other].x ? "A" : "B");
        }
    }
    for (const auto& [property, tally] : tallies)
        tally.report(property, a, findings);
}

void compare_neighbours(const Part& a, const Part& b, const Pairing& pairing, Findings& findings) {
    const std::size_t count = pairing.partners.size();
    if (a.triangles.neighbours.empty() || b.triangles.neighbours.empty()) return;
    if (count != b.triangles.corners.size() / 3) return;
    Tally tally{.topic = a.triangles.topic, .of_triangles = true, .differs = std::vector<bool>(count)};
    const auto exists = [&](std::int32_t triangle) { return static_cast<std::uint32_t>(triangle) < count; };
    for (const auto& [own, other] : pairing.triangles) {
        std::array<std::int32_t, 3> first{}, second{};
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const std::int32_t from = a.triangles.neighbours[std::size_t{3} * own + edge],
                               to = b.triangles.neighbours[std::size_t{3} * other + edge];
            first[edge] = exists(from) ? pairing.partners[from] : unpaired;
            second[edge] = exists(to) ? to : unpaired;
        }
        tally.differs[own] = !std::is_permutation(first.begin(), first.end(), second.begin());
        if (tally.differs[own] && tally.where.empty()) tally.where = fmt::format("triangle {}", own);
    }
    tally.report("neighbours", a, findings);
}

}  // namespace

bool compare_triangles(const Part& a, const Part& b, Findings& findings) {
    const Triangles &first = a.triangles, &second = b.triangles;
    if (first.positions.empty() && second.positions.empty()) return true;
    const Topic topic = first.positions.empty() ? second.topic : first.topic;
    const Pairing pairing = Pairer{first, second, findings.tolerance(Measure::distance)}.run();
    if (first.corners.size() != second.corners.size()) {
        findings.add(topic, Change::changed, "triangles", a,
                     fmt::format("{} in A, {} in B, of which {} lie in the same place", first.corners.size() / 3,
                                 second.corners.size() / 3, pairing.triangles.size()));
    } else if (first.positions.size() != second.positions.size()) {
        findings.add(topic, Change::changed, "vertex count", a,
                     fmt::format("{} in A, {} in B", first.positions.size(), second.positions.size()));
    }
    if (first.positions.empty() || second.positions.empty()) return false;
    if (!pairing.flipped.empty()) {
        findings.add(topic, Change::changed, "winding", a,
                     fmt::format("{} flipped, such as triangle {}",
                                 samples::counted(pairing.flipped.size(), "triangle"), pairing.flipped.front()),
                     static_cast<double>(pairing.flipped.size()));
    }
    const auto stays = [&](const auto& pair) {
        return gap(Measure::distance, widen(first.positions[pair.first]), widen(second.positions[pair.second])) == 0.0;
    };
    const bool same_shape = first.corners.size() == second.corners.size() &&
                            first.positions.size() == second.positions.size() && pairing.flipped.empty() &&
                            std::all_of(pairing.vertices.begin(), pairing.vertices.end(), stays);
    compare_attributes(a, b, pairing, same_shape, findings);
    compare_neighbours(a, b, pairing, findings);
    return same_shape;
}

}  // namespace mdlrt::diff
