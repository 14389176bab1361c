#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/engine/odyssey/walkmesh.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <glm/geometric.hpp>

#include <set>

namespace mdlrt::cli {
namespace {

/// An empty box is printed as a point at the origin.
void add_extent(Json& object, const Bounds& bounds) {
    object["min"] = json_of(bounds.empty() ? glm::vec3{0.0F} : bounds.min);
    object["max"] = json_of(bounds.empty() ? glm::vec3{0.0F} : bounds.max);
}

/// Adds up `measure(a, b, c)` over the triangles.
template <class Measure>
double sum_over(std::span<const glm::vec3> points, std::span<const std::uint32_t> corners, Measure measure) {
    double sum = 0.0;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        sum += measure(glm::dvec3{points[corners[first]]}, glm::dvec3{points[corners[first + 1]]},
                       glm::dvec3{points[corners[first + 2]]});
    }
    return sum;
}

double area_of(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::length(glm::cross(b - a, c - a)) / 2;
}

/// Of the tetrahedron between a triangle and the origin.
double signed_volume_of(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::dot(a, glm::cross(b, c)) / 6;
}

Json describe_solid(const source::Solid& solid) {
    Bounds bounds;
    std::size_t triangles = 0;
    double volume = 0.0;
    for (const source::Hull& hull : solid.hulls) {
        bounds.add(hull.bounds);
        triangles += hull.corners.size() / 3;
        volume += sum_over(hull.points, hull.corners, signed_volume_of);
    }
    Json described{{"name", solid.name},
                   {"bone", solid.bone},
                   {"mass", solid.mass},
                   {"surface", solid.surface},
                   {"hulls", solid.hulls.size()},
                   {"triangles", triangles},
                   {"volume", volume},
                   {"centre_of_mass", json_of(solid.centre_of_mass)}};
    add_extent(described, bounds);
    return described;
}

Json describe_physics(const source::Collision& collision) {
    Json joints = Json::array(), solids = Json::array();
    for (const source::Joint& joint : collision.joints) {
        joints.push_back({{"parent", joint.parent},
                          {"child", joint.child},
                          {"min", json_of(joint.min)},
                          {"max", json_of(joint.max)}});
    }
    for (const source::Solid& solid : collision.solids)
        solids.push_back(describe_solid(solid));
    return {{"format", "source"}, {"joints", std::move(joints)}, {"solids", std::move(solids)}};
}

Json describe_ray(const odyssey::Walkmesh& mesh, const std::vector<float>& ends) {
    const std::optional<Hit> hit = intersect(mesh, {{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}});
    if (!hit) return nullptr;
    return {{"face", hit->element}, {"surface", hit->surface}, {"position", json_of(hit->point)}};
}

Json describe_walkmesh(const odyssey::Walkmesh& mesh, const std::vector<float>& ray) {
    Bounds bounds;
    for (const glm::vec3& vertex : mesh.vertices())
        bounds.add(vertex);
    std::set<int> rooms;
    for (const odyssey::OpenEdge& edge : mesh.open_edges())
        rooms.insert(edge.room);
    rooms.erase(-1);

    Json described{{"format", "odyssey"},
                   {"vertices", mesh.vertices().size()},
                   {"faces", mesh.surfaces().size()},
                   {"walkable_faces", mesh.walkable_faces()},
                   {"area", sum_over(mesh.vertices(), mesh.corners(), area_of)}};
    add_extent(described, bounds);
    described["perimeters"] = mesh.perimeters().size();
    described["open_edges"] = mesh.open_edges().size();
    described["rooms"] = rooms;
    described["use"] = Json::array({json_of(mesh.use_points()[0]), json_of(mesh.use_points()[1])});
    if (!ray.empty()) described["hit"] = describe_ray(mesh, ray);
    return described;
}

}  // namespace

int run_collision(const CollisionArguments& arguments) {
    const std::string& name = arguments.file;
    const auto session = need(Session::start(arguments.game, name));
    if (samples::is_walkmesh(name)) {
        print_json(describe_walkmesh(need(session->open_walkmesh(name)), arguments.ray));
        return 0;
    }
    const ModelRef model = need(session->open(name, {.lod_variants = false}));
    const auto* const studio = model->as<source::Model>();
    if (studio == nullptr)
        throw Error{ErrorCode::invalid_argument, name, "is an Odyssey model: name its .wok, .pwk or .dwk instead"};
    if (!arguments.ray.empty()) throw Error{ErrorCode::invalid_argument, name, "--ray is for walkmeshes"};
    const source::Collision* const collision = need(studio->collision());
    if (collision == nullptr) throw Error{ErrorCode::not_found, name, "has no .phy"};
    print_json(describe_physics(*collision));
    return 0;
}

}  // namespace mdlrt::cli
