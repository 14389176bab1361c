#include "player/guides.hpp"

#include "player/surfaces.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/controls.hpp>

#include <glm/geometric.hpp>

#include <numbers>

namespace mdlrt::player {
namespace {

using Triangle = std::array<glm::vec3, 3>;

/// Guides go in the translucent pass, which every surface view draws. This puts one last in it.
constexpr float nearest_of_all = -1.0F;

/// Draws lines as strips that face the camera, all in one draw item.
class Pen {
public:
    Pen(const Camera& camera, DrawList& list, bool through_walls)
        : camera_(camera), list_(list), item_(list.items.size()), ahead_(camera.orientation * glm::vec3{0, 0, -1}) {
        list.items.push_back({.stream = {static_cast<std::uint32_t>(list.stream.size()), 0},
                              .material = {.shading = Shading::unlit,
                                           .blend = Blend::alpha,
                                           .two_sided = true,
                                           .depth_test = !through_walls,
                                           .depth_write = false,
                                           .fog = false},
                              .pass = Pass::translucent,
                              .distance = through_walls ? nearest_of_all : camera.far_plane});
    }

    /// The size in the world of a pixel of a 720-line picture, at that point.
    [[nodiscard]] float pixel_at(const glm::vec3& point) const {
        const float depth = std::max(glm::dot(point - camera_.position, ahead_), 0.0F);
        return depth * 2.0F * std::tan(0.5F * camera_.vertical_fov) / static_cast<float>(std::min(camera_.height, 720));
    }

    void line(const glm::vec3& from, const glm::vec3& to, const glm::vec4& colour, float pixels = 1.2F) {
        const glm::vec3 across = glm::cross(to - from, from - camera_.position);
        if (!(glm::length(across) > 0.0F)) return;
        const glm::vec3 half = 0.5F * pixels * glm::normalize(across);
        const glm::vec3 start = half * pixel_at(from);
        const glm::vec3 end = half * pixel_at(to);
        for (const glm::vec3& corner : {from - start, from + start, to + end, from - start, to + end, to - end})
            list_.stream.push_back({.position = corner, .colour = colour});
        list_.items[item_].stream.count += 6;
    }

    void dot(const glm::vec3& point, const glm::vec4& colour, float pixels) {
        const glm::vec3 half = camera_.orientation * glm::vec3{0.5F * pixels * pixel_at(point), 0.0F, 0.0F};
        line(point - half, point + half, colour, pixels);
    }

    /// A tinted triangle with its outline.
    void face(const Triangle& corners, const glm::vec3& colour, float tint, float outline) {
        for (const glm::vec3& corner : corners)
            list_.stream.push_back({.position = corner, .colour = {colour, tint}});
        list_.items[item_].stream.count += 3;
        for (std::size_t corner = 0; corner < corners.size(); ++corner)
            line(corners[corner], corners[(corner + 1) % corners.size()], {colour, outline}, 1.0F);
    }

    /// Whether the triangle's counter-clockwise side is the one that is seen.
    [[nodiscard]] bool sees_front(const Triangle& corners) const {
        return glm::dot(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), camera_.position - corners[0]) >
               0.0F;
    }

    void box(const Bounds& bounds, const Transform& transform, const glm::vec4& colour) {
        if (bounds.empty()) return;
        const auto corner = [&](int bits) {
            return transform * glm::mix(bounds.min, bounds.max, glm::bvec3{bits & 1, bits & 2, bits & 4});
        };
        for (int bits = 0; bits < 8; ++bits) {
            for (const int axis : {1, 2, 4})
                if ((bits & axis) == 0) line(corner(bits), corner(bits | axis), colour);
        }
    }

    /// A ring and two arcs over each end, joined by four lines.
    void capsule(const Segment& axis, float radius, const Transform& transform, const glm::vec4& colour) {
        const glm::vec3 span = axis.end - axis.start;
        const glm::vec3 along = radius * (glm::length(span) > 0.0F ? glm::normalize(span) : glm::vec3{0, 0, 1});
        const glm::vec3 aside = std::abs(along.x) < std::abs(along.y) ? glm::vec3{1, 0, 0} : glm::vec3{0, 1, 0};
        const glm::vec3 first = radius * glm::normalize(glm::cross(along, aside));
        const glm::vec3 second = glm::cross(along, first) / radius;
        const glm::vec3 spokes[] = {first, second, -first, -second, first};
        for (std::size_t side = 0; side + 1 < std::size(spokes); ++side) {
            const glm::vec3& spoke = spokes[side];
            line(transform * (axis.start + spoke), transform * (axis.end + spoke), colour);
            for (const auto& [centre, pole] : {std::pair{axis.start, -along}, std::pair{axis.end, along}}) {
                quarter_circle(centre, spoke, spokes[side + 1], transform, colour);
                quarter_circle(centre, spoke, pole, transform, colour);
            }
        }
    }

private:
    void quarter_circle(const glm::vec3& centre, const glm::vec3& from, const glm::vec3& to, const Transform& transform,
                        const glm::vec4& colour) {
        constexpr int steps = 6;
        const auto point = [&](int step) {
            const float angle = std::numbers::pi_v<float> / 2 * static_cast<float>(step) / steps;
            return transform * (centre + from * std::cos(angle) + to * std::sin(angle));
        };
        for (int step = 0; step < steps; ++step)
            line(point(step), point(step + 1), colour);
    }

    const Camera& camera_;
    DrawList& list_;
    std::size_t item_;
    glm::vec3 ahead_;
};

bool draws_nothing(const Model& model) {
    if (const auto* const studio = model.as<source::Model>()) return studio->image().vertices().empty();
    const auto& tree = *model.as<odyssey::Model>();
    for (std::size_t index = 0; index < model.nodes().size(); ++index) {
        const odyssey::Node& node = tree.node(index);
        const odyssey::MeshNode* const mesh = odyssey::as_mesh(node);
        if (mesh != nullptr && mesh->render != 0 && mesh->vertex_count != 0) return false;
        if (odyssey::as_emitter(node) != nullptr || odyssey::as_reference(node) != nullptr) return false;
    }
    return true;
}

void add_wireframe(DrawList& list, std::size_t item_count) {
    for (std::size_t index = 0; index < item_count; ++index) {
        DrawItem edges = list.items[index];
        if (edges.shadow_only) continue;
        edges.casts_shadow = false;
        edges.material = {.colour = {0.6F, 1.0F, 0.8F, 0.55F},
                          .shading = Shading::unlit,
                          .blend = Blend::alpha,
                          .two_sided = edges.material.two_sided,
                          .wireframe = true,
                          .depth_write = false};
        edges.pass = Pass::translucent;
        edges.distance = 0.0F;
        list.items.push_back(edges);
    }
}

void add_normals(Pen& pen, const DrawList& list, std::size_t item_count) {
    std::vector<StreamVertex> vertices;
    for (std::size_t index = 0; index < item_count; ++index) {
        if (list.items[index].geometry == nullptr || list.items[index].shadow_only) continue;
        vertices.resize(list.items[index].vertex_count);
        list.skin(list.items[index], vertices);
        for (const StreamVertex& vertex : vertices) {
            const glm::vec3 tip = vertex.position + vertex.normal * 12.0F * pen.pixel_at(vertex.position);
            pen.line(vertex.position, tip, {0.5F + 0.5F * vertex.normal, 0.9F}, 1.0F);
        }
    }
}

/// On the ground plane, in squares of a power of two of the model's units.
void add_grid(Pen& pen, const View& view) {
    const float radius = std::clamp(view.subject().radius(), 0.5F, 1e6F);
    const float step = std::exp2(std::round(std::log2(0.2F * radius)));
    const int count = static_cast<int>(std::ceil(radius / step));
    const glm::vec3 centre{step * glm::round(glm::vec2{view.ground()} / step), view.ground().z};
    const float reach = step * static_cast<float>(count);
    for (int line = -count; line <= count; ++line) {
        const float at = step * static_cast<float>(line);
        const glm::vec4 colour{1.0F, 1.0F, 1.0F, line == 0 ? 0.2F : 0.07F};
        pen.line(centre + glm::vec3{at, -reach, 0}, centre + glm::vec3{at, reach, 0}, colour);
        pen.line(centre + glm::vec3{-reach, at, 0}, centre + glm::vec3{reach, at, 0}, colour);
    }
}

void add_skeleton(Pen& pen, const Instance& actor) {
    const std::span<const NodeInfo> nodes = actor.model()->nodes();
    const auto joint = [&](std::size_t node) { return actor.transform() * actor.pose()[node].position; };
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent >= 0) pen.line(joint(nodes[node].parent), joint(node), {1.0F, 0.8F, 0.3F, 0.9F}, 1.6F);
    }
    for (std::size_t node = 0; node < nodes.size(); ++node)
        pen.dot(joint(node), {1.0F, 1.0F, 1.0F, 1.0F}, 4.0F);
}

void add_axes(Pen& pen, const Transform& node, float pixels = 50.0F) {
    for (const glm::vec3& axis : {glm::vec3{1, 0, 0}, glm::vec3{0, 1, 0}, glm::vec3{0, 0, 1}}) {
        const glm::vec3 tip = node.position + node.orientation * axis * pixels * pen.pixel_at(node.position);
        pen.line(node.position, tip, {0.25F + 0.75F * axis, 1.0F}, 3.0F);
    }
}

glm::vec4 line_hue(int number) {
    return {hue(number), 0.9F};
}

void add_hitboxes(Pen& pen, Instance& actor) {
    const auto* const controls = actor.as<source::Controls>();
    if (controls == nullptr) return;
    std::vector<source::PosedHitbox> hitboxes(controls->hitboxes({}));
    controls->hitboxes(hitboxes);
    for (const source::PosedHitbox& each : hitboxes) {
        const Transform to_world = actor.transform() * each.transform;
        if (each.radius > 0.0F)
            pen.capsule(each.axis, each.radius, to_world, line_hue(each.group));
        else
            pen.box(each.box, to_world, line_hue(each.group));
    }
}

void add_box_trees(Pen& pen, const Instance& actor) {
    const auto* const model = actor.model()->as<odyssey::Model>();
    for (std::size_t node = 0; model != nullptr && node < model->nodes().size(); ++node) {
        const odyssey::MeshNode* const mesh = odyssey::as_mesh(model->node(node));
        if (mesh == nullptr) continue;
        std::vector<std::pair<const odyssey::AabbBox*, int>> pending{{model->image().aabb_tree(*mesh), 0}};
        while (!pending.empty()) {
            const auto [box, depth] = pending.back();
            pending.pop_back();
            if (box == nullptr) continue;
            pen.box({box->min, box->max}, actor.transform() * actor.pose()[node], line_hue(depth));
            if (box->face < 0)
                pending.insert(pending.end(), {{box->left.get(), depth + 1}, {box->right.get(), depth + 1}});
        }
    }
}

Triangle placed_triangle(const Transform& place, std::span<const glm::vec3> points,
                         std::span<const std::uint32_t> corners, std::size_t face) {
    return {place * points[corners[3 * face]], place * points[corners[3 * face + 1]],
            place * points[corners[3 * face + 2]]};
}

/// The near side of each hull, in its solid's colour, and each joint where its parent holds it.
void add_solids(Pen& pen, const Instance& actor) {
    const auto* const model = actor.model()->as<source::Model>();
    const source::Collision* const collision = model != nullptr ? model->collision().value_or(nullptr) : nullptr;
    if (collision == nullptr) return;
    const auto place = [&](std::size_t solid) {
        const int bone = collision->solids[solid].bone;
        return bone < 0 ? actor.transform() : actor.transform() * actor.pose()[bone];
    };
    for (std::size_t solid = 0; solid < collision->solids.size(); ++solid) {
        for (const source::Hull& hull : collision->solids[solid].hulls) {
            for (std::size_t face = 0; face < hull.corners.size() / 3; ++face) {
                const Triangle corners = placed_triangle(place(solid), hull.points, hull.corners, face);
                if (pen.sees_front(corners)) pen.face(corners, hue(static_cast<int>(solid)), 0.2F, 0.6F);
            }
        }
    }
    for (const source::Joint& joint : collision->joints) {
        const Transform frame = place(joint.parent) * joint.in_parent;
        add_axes(pen, frame, 14.0F);
        pen.dot(frame.position, glm::vec4{1.0F}, 5.0F);
    }
}

/// Floors are strong and walls faint. Open edges are white, or thick and red where another room lies beyond.
void add_walkmesh(Pen& pen, const odyssey::Walkmesh& mesh, const Transform& model = {},
                  std::optional<Footing> every_face = {}) {
    const Transform place = mesh.is_room() ? model : model * Transform{mesh.position()};
    const auto triangle = [&](std::size_t face) {
        return placed_triangle(place, mesh.vertices(), mesh.corners(), face);
    };
    for (std::size_t face = mesh.surfaces().size(); face-- != 0;) {  // Walkable faces are first, and go on top.
        const bool is_wall = mesh.is_room() && face >= mesh.walkable_faces();
        const Footing footing = every_face.value_or(footing_of(mesh.surfaces()[face]));
        pen.face(triangle(face), walkmesh_legend[static_cast<std::size_t>(footing)].colour, is_wall ? 0.08F : 0.4F,
                 is_wall ? 0.3F : 0.7F);
    }
    for (const odyssey::OpenEdge& open : mesh.open_edges()) {
        const Triangle corners = triangle(open.edge / 3);
        const bool leads_on = open.room >= 0;
        pen.line(corners[open.edge % 3], corners[(open.edge + 1) % 3],
                 leads_on ? glm::vec4{1.0F, 0.2F, 0.1F, 1.0F} : glm::vec4{1.0F}, leads_on ? 5.0F : 1.6F);
    }
    for (const glm::vec3& point : mesh.use_points()) {
        if (point != glm::vec3{0.0F}) pen.dot(model * (mesh.position() + point), glm::vec4{1.0F}, 8.0F);
    }
}

/// A room's file does not say where the layout put it. Its faces are those of the model's AABB node, so the two
/// boxes around them tell.
Transform from_area_to_model(const Instance& room, const odyssey::Walkmesh& mesh) {
    const auto& model = *room.model()->as<odyssey::Model>();
    Bounds in_model, in_area;
    for (std::size_t node = 0; node < model.nodes().size(); ++node) {
        if (model.node(node).type != odyssey::NodeType::aabb) continue;
        const Strided<glm::vec3> positions = model.image().rows(*odyssey::as_mesh(model.node(node))).positions;
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex)
            in_model.add(room.pose()[node] * positions[vertex]);
    }
    for (const glm::vec3& vertex : mesh.vertices())
        in_area.add(vertex);
    return {in_model.empty() ? glm::vec3{0.0F} : in_model.centre() - in_area.centre()};
}

void add_walkmeshes(Pen& pen, const Instance& actor) {
    using enum odyssey::WalkmeshKind;
    const auto* const model = actor.model()->as<odyssey::Model>();
    if (model == nullptr) return;
    constexpr std::pair<odyssey::WalkmeshKind, std::optional<Footing>> kinds[] = {
        {room, {}},
        {placeable, {}},
        {door_closed, Footing::door_closed},
        {door_open, Footing::door_open},
        {door_open_other_way, Footing::door_open_other_way}};
    for (const auto& [kind, footing] : kinds) {
        if (const odyssey::Walkmesh* const mesh = model->walkmesh(kind).value_or(nullptr))
            add_walkmesh(pen, *mesh,
                         actor.transform() * (kind == room ? from_area_to_model(actor, *mesh) : Transform{}), footing);
    }
}

void add_walkmeshes(Pen& pen, const odyssey::Area& area) {
    for (std::size_t room = 0; room < area.rooms().size(); ++room) {
        if (const odyssey::Walkmesh* const mesh = area.walkmesh(room)) add_walkmesh(pen, *mesh);
    }
}

}  // namespace

void add_mesh_guides(const Guides& guides, const Camera& camera, DrawList& list) {
    const std::size_t item_count = list.items.size();
    if (guides.wireframe) add_wireframe(list, item_count);
    if (!guides.normals) return;
    Pen among{camera, list, false};
    add_normals(among, list, item_count);
}

void add_scene_guides(const Guides& guides, std::optional<std::size_t> selected, Scene& scene, const View& view,
                      const Camera& camera, DrawList& list) {
    Instance* const actor = scene.actor();
    Pen among{camera, list, false};
    if (guides.bounds) among.box(scene.bounds(), {}, {0.5F, 0.8F, 1.0F, 0.9F});
    if (guides.aabb && scene.area) {
        for (const Instance& room : scene.area->rooms())
            add_box_trees(among, room);
    }
    if (guides.grid && actor != nullptr && !scene.area && !view.first_person) add_grid(among, view);

    Pen over{camera, list, true};
    if (scene.walkmesh) add_walkmesh(over, *scene.walkmesh);
    if (guides.walkmesh && scene.area) add_walkmeshes(over, *scene.area);
    for (const Performer& each : scene.cast)
        if (guides.skeleton && each.in_shot()) add_skeleton(over, each.body);
    if (actor == nullptr || scene.is_cutscene) return;
    if (guides.walkmesh) add_walkmeshes(over, *actor);
    if (guides.collision) add_solids(over, *actor);
    if (guides.hitboxes) add_hitboxes(over, *actor);
    if (guides.aabb) add_box_trees(over, *actor);
    if (guides.skeleton || draws_nothing(*actor->model()) || is_stunt_model(*actor->model()))
        add_skeleton(over, *actor);
    if (selected && *selected < actor->pose().size()) add_axes(over, actor->transform() * actor->pose()[*selected]);
}

}  // namespace mdlrt::player
