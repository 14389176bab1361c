#include "convert/diff/description.hpp"
#include "convert/odyssey_keys.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::diff {
namespace {

using namespace odyssey;

void describe_light(const LightNode& light, Part& part) {
    part.count("lightpriority", light.priority);
    part.count("ndynamictype", light.dynamic_type);
    for (const auto& [name, field] : {std::pair{"ambientonly", &light.ambient_only},
                                      {"affectdynamic", &light.affects_dynamic},
                                      {"shadow", &light.shadow},
                                      {"generateflare", &light.generate_flare},
                                      {"fadinglight", &light.fading}})
        part.flag(name, *field != 0);
    part.measure("flareradius", light.flare_radius);
    part.list(Topic::node, "flaresizes", values_of(light.flare_sizes), "flare");
    part.list(Topic::node, "flarepositions", values_of(light.flare_positions), "flare");
    part.list(Topic::node, "flarecolorshifts", values_of(light.flare_colour_shifts), "flare");
    std::string textures;
    for (const Ptr32<char>& texture : light.flare_textures)
        textures += fmt::format("{}{}", textures.empty() ? "" : " ", texture ? texture.get() : "");
    part.say(Topic::material, "flare textures", textures);
}

void describe_emitter(const EmitterNode& emitter, Part& part) {
    part.measure("deadspace", emitter.dead_space);
    part.measure("blastradius", emitter.blast_radius);
    part.measure("blastlength", emitter.blast_length);
    for (const auto& [name, number] : {std::pair<const char*, int>{"numbranches", emitter.branch_count},
                                       {"controlptsmoothing", emitter.control_point_smoothing},
                                       {"xgrid", emitter.grid_x},
                                       {"ygrid", emitter.grid_y},
                                       {"spawntype", emitter.spawn_type},
                                       {"renderorder", emitter.render_order}})
        part.count(name, number);
    part.flag("twosidedtex", emitter.two_sided != 0);
    part.flag("loop", emitter.loop != 0);
    part.flag("frame blending", emitter.frame_blending != 0);
    part.say("update", emitter.update.get());
    part.say("render", emitter.render.get());
    part.say("chunkname", unless_null(emitter.chunk_model.get()));
    part.say("emitter flags", fmt::format("{:#x}", emitter.flags.get()));
    part.say(Topic::material, "blend", emitter.blend.get());
    part.say(Topic::material, "texture", unless_null(emitter.texture.get()));
    part.say(Topic::material, "depth texture", unless_null(emitter.depth_texture.get()));
}

void describe_material(const Image& image, const MeshNode& mesh, Part& part) {
    const std::size_t first = part.facts.size();
    part.say("texture", unless_null(mesh.texture.get()));
    part.say("lightmap", unless_null(mesh.lightmap.get()));
    part.measure("diffuse", mesh.diffuse);
    part.measure("ambient", mesh.ambient);
    for (const auto& [name, number] : {std::pair<const char*, int>{"render", mesh.render},
                                       {"shadow", mesh.shadow},
                                       {"lightmapped", mesh.lightmapped},
                                       {"rotatetexture", mesh.rotate_texture},
                                       {"background geometry", mesh.background},
                                       {"beaming", mesh.beaming},
                                       {"animateuv", mesh.animate_uv}})
        part.flag(name, number != 0);
    part.count("transparencyhint", mesh.transparency_hint);
    if (mesh.animate_uv != 0) {
        part.measure("UV drift", glm::vec4{mesh.uv_direction.get(), mesh.uv_jitter.get(), mesh.uv_jitter_speed.get()})
            .needs_both = true;
    }
    if (const K2MeshFields* const k2 = image.k2_fields(mesh)) {
        part.flag("hide in holograms", k2->hide_in_holograms != 0).needs_both = true;
        const std::string dirt =
            fmt::format("texture {}, space {}", k2->dirt_texture.get(), k2->dirt_coordinate_space.get());
        part.say("dirt", k2->dirt_enabled != 0 ? dirt : "").needs_both = true;
    }
    for (Fact& fact : std::span{part.facts}.subspan(first))
        fact.topic = Topic::material;
}

/// The triangles sorted, each from its lowest corner.
std::vector<std::array<std::uint32_t, 3>> in_order(std::span<const std::uint32_t> corners) {
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t first = 0; first + 2 < corners.size(); first += 3) {
        const std::uint32_t a = corners[first], b = corners[first + 1], c = corners[first + 2];
        triangles.push_back(std::min({std::array{a, b, c}, std::array{b, c, a}, std::array{c, a, b}}));
    }
    std::sort(triangles.begin(), triangles.end());
    return triangles;
}

/// Depth first. A leaf is known by where its face is, since faces may be in any order.
void flatten(const AabbBox* box, const MeshNode& mesh, const Triangles& triangles, std::vector<glm::vec3>& points) {
    if (box == nullptr) return;
    glm::vec3 corner{0.0F};
    if (box->face != -1) {
        const auto at = [&](int index) { return triangles.positions[mesh.faces[box->face].vertices[index]]; };
        corner = glm::min(at(0), glm::min(at(1), at(2)));
    }
    points.insert(points.end(), {box->min.get(), box->max.get(), corner});
    flatten(box->left.get(), mesh, triangles, points);
    flatten(box->right.get(), mesh, triangles, points);
}

void describe_walkmesh(const Walkmesh& walkmesh, Part& part) {
    part.measure("walkmesh position", walkmesh.position(), Measure::distance).needs_both = true;
    part.list(Topic::collision, "use points", values_of(walkmesh.use_points(), Measure::distance), "point").needs_both =
        true;
    Triangles& triangles = part.triangles;
    triangles = {Topic::collision,
                 {walkmesh.vertices().begin(), walkmesh.vertices().end()},
                 {walkmesh.corners().begin(), walkmesh.corners().end()}};
    triangles.neighbours.assign(triangles.corners.size(), -1);
    for (std::size_t edge = 0; edge < walkmesh.neighbours().size(); ++edge) {
        if (walkmesh.neighbours()[edge] >= 0) triangles.neighbours[edge] = walkmesh.neighbours()[edge] / 3;
    }
    Attribute surfaces{Topic::collision, "surfaces", {}, true};
    for (const std::uint32_t surface : walkmesh.surfaces())
        surfaces.values.list.push_back(widen(static_cast<float>(surface)));
    triangles.attributes.push_back(std::move(surfaces));
    std::unordered_map<std::string, Attribute*> rooms;
    for (const OpenEdge& edge : walkmesh.open_edges()) {
        if (edge.room == -1) continue;
        mark(triangles, rooms, {Topic::collision, "links to rooms", {}, true}, fmt::format("room {}", edge.room),
             edge.edge / 3);
    }
}

class OdysseyDescriber {
public:
    OdysseyDescriber(const odyssey::Model& model, Description& description)
        : model_(model), image_(model.image()), description_(description) {}

    void run() {
        describe_nodes();
        describe_header();
        for (const Ptr32<Animation>& animation : image_.header().animations)
            describe_animation(*animation);
        describe_walkmeshes();
    }

private:
    /// The root is named after its model, which two builds need not share.
    [[nodiscard]] std::string_view name_of(std::string_view node) const {
        return same_name(node, image_.name(image_.root())) ? "the root" : node;
    }

    void describe_header() {
        const ModelHeader& header = image_.header();
        Part& part = description_.add(Topic::model, "model", {});
        if (!image_.from_text()) {  // Text leaves these to its compiler.
            part.say("game", image_.game() == Game::k1 ? "KotOR 1" : "KotOR 2").needs_both = true;
            part.list(Topic::model, "bounding box",
                      values_of(std::array{header.box_min, header.box_max}, Measure::distance), "corner")
                .needs_both = true;
            part.measure("radius", header.radius, Measure::distance).needs_both = true;
        }
        part.say("name", header.geometry.name.get());
        part.say("root's name", same_name(header.geometry.name.get(), image_.name(image_.root()))
                                    ? "the model's"
                                    : image_.name(image_.root()));
        part.say("supermodel", image_.supermodel_name());
        part.say("classification", fmt::format("{:#x}", header.class_flags & ~class_flag::unpacked_quaternions));
        part.flag("affected by fog", header.affected_by_fog != 0);
        part.measure("animation scale", header.animation_scale);
        part.say("animation root",
                 name_of(image_.name(header.animation_root ? *header.animation_root : image_.root())));
    }

    void describe_nodes() {
        for (const NodeInfo& node : model_.nodes())
            names_.emplace_back(names_.empty() ? "the root" : node.name);
        for (std::size_t index = 0; index < names_.size(); ++index) {
            const Node& node = model_.node(index);
            Part& part = description_.add(Topic::node, "node", names_[index]);
            part.noun = to_string(node.type);
            parts_.push_back(&part);
            by_number_.try_emplace(node.number, index);
            by_name_.try_emplace(fold_case(names_[index]), index);
            part.say("kind", to_string(node.type));
            part.count("node number", node.number);
            if (index > 0) part.say("parent", names_[model_.nodes()[index].parent]);
            part.measure("position", node.position, Measure::distance);
            part.measure("orientation", node.orientation.get(), Measure::rotation);
            const std::size_t common = part.facts.size();
            if (const LightNode* const light = as_light(node)) describe_light(*light, part);
            if (const EmitterNode* const emitter = as_emitter(node)) describe_emitter(*emitter, part);
            if (const ReferenceNode* const reference = as_reference(node)) {
                part.say("refmodel", unless_null(reference->model.get()));
                part.flag("reattachable", reference->reattachable != 0);
            }
            if (const MeshNode* const mesh = as_mesh(node)) describe_material(image_, *mesh, part);
            for (Fact& fact : std::span{part.facts}.subspan(common)) {
                fact.needs_both = true;  // That the kind has changed says it all.
                description_.spend(fact.values.list.size() + fact.text.size());
            }
            describe_controllers(node, node.type, false, part);
        }
        for (std::size_t index = 0; index < model_.meshes().size(); ++index) {
            Result<MeshData> mesh = read_mesh(model_, index);
            if (!mesh) throw Error{mesh.error()};
            describe_mesh(std::move(*mesh));
        }
    }

    /// Returns the faces' corners.
    static std::vector<std::uint32_t> describe_faces(const MeshNode& mesh, Triangles& triangles) {
        std::vector<std::uint32_t> corners;
        Attribute surfaces{triangles.topic, "faces' surfaces", {}, true};
        for (const Face& face : mesh.faces) {
            corners.insert(corners.end(), std::begin(face.vertices), std::end(face.vertices));
            triangles.neighbours.insert(triangles.neighbours.end(), std::begin(face.neighbours),
                                        std::end(face.neighbours));
            // Two floats hold every bit of the number, which outside a walkmesh is a mask of smoothing groups.
            const auto bits = static_cast<std::uint32_t>(face.material);
            surfaces.values.list.push_back(widen(glm::vec2{bits & 0xFFFF, bits >> 16}));
        }
        triangles.attributes.push_back(std::move(surfaces));
        return corners;
    }

    /// The game draws from a list of its own. That is nearly always the faces again, and otherwise a part apart.
    void describe_index_list(const MeshData& data, std::span<const std::uint32_t> faces) {
        if (in_order(data.indices) == in_order(faces)) return;
        description_.spend(data.positions.size() + data.indices.size());
        Part& part = description_.add(Topic::mesh, "separate index list", names_[data.node]);
        part.within = {parts_[data.node]->key};
        part.triangles = {Topic::mesh, data.positions, data.indices};
    }

    /// Null stands for the mesh's own positions.
    void describe_copy(const char* property, const Vec3* copy, Triangles& triangles) {
        description_.spend(triangles.positions.size());
        triangles.attributes.push_back(
            {.topic = triangles.topic,
             .property = property,
             .values = copy != nullptr ? values_of(std::span{copy, triangles.positions.size()}, Measure::distance)
                                       : values_of(triangles.positions, Measure::distance),
             .derived = true});
    }

    /// What a compiler works out from a mesh's shape. Text leaves that open.
    void describe_derived(const MeshNode& mesh, Part& part) {
        Triangles& triangles = part.triangles;
        const auto bound = [&](const char* name, Values values) {
            Fact& fact = part.list(triangles.topic, name, std::move(values), "corner");
            fact.needs_both = fact.derived = true;
        };
        bound("bounding box", values_of(std::array{mesh.box_min, mesh.box_max}, Measure::distance));
        bound("bounding sphere",
              {Measure::distance, 4, {glm::vec4{mesh.sphere_centre.get(), mesh.sphere_radius.get()}}});
        describe_copy("the MDL's copy of the positions", image_.tail(mesh).positions.get(), triangles);
        if (const auto* const dangly = image_.fields<DanglyFields>(mesh))
            describe_copy("rest positions", dangly->rest_positions.get(), triangles);
        if (mesh.node.type == NodeType::saber) return;
        Attribute planes{.topic = triangles.topic, .property = "faces' planes", .of_triangles = true, .derived = true};
        for (const Face& face : mesh.faces)
            planes.values.list.emplace_back(face.normal.get(), face.distance.get());
        triangles.attributes.push_back(std::move(planes));
    }

    void describe_mesh(MeshData data) {
        const MeshNode& mesh = *as_mesh(model_.node(data.node));
        Part& part = *parts_[data.node];
        part.triangles.topic = mesh.node.type == NodeType::aabb ? Topic::collision : Topic::mesh;
        // A saber's faces do not describe its blade, and each compiler has its own.
        if (mesh.node.type != NodeType::saber) {
            description_.spend(sizeof(Face) / sizeof(float) * mesh.faces.size());
            std::vector<std::uint32_t> corners = describe_faces(mesh, part.triangles);
            // One exporter leaves the faces blank, and has its triangles in the index list alone.
            if (corners.size() == data.indices.size() &&
                std::count(corners.begin(), corners.end(), 0U) == std::ssize(corners)) {
                part.triangles.neighbours.clear();
            } else {
                describe_index_list(data, corners);
                data.indices = std::move(corners);
            }
        }
        description_.add_mesh(part, std::move(data), names_);
        if (!image_.from_text()) describe_derived(mesh, part);

        if (const auto* const dangly = image_.fields<DanglyFields>(mesh)) {
            for (const auto& [name, field] : {std::pair{"displacement", &dangly->displacement},
                                              {"tightness", &dangly->tightness},
                                              {"period", &dangly->period}})
                part.measure(name, *field).needs_both = true;
            Values constraints = values_of(dangly->constraints.span().first(
                std::min(dangly->constraints.size(), part.triangles.positions.size())));
            constraints.list.resize(part.triangles.positions.size(), glm::vec4{0.0F});
            part.triangles.attributes.push_back({Topic::mesh, "constraints", {}, false, std::move(constraints)});
        }
        if (const AabbBox* const tree = image_.aabb_tree(mesh)) {
            std::vector<glm::vec3> points;
            flatten(tree, mesh, part.triangles, points);
            part.list(Topic::collision, "AABB tree", values_of(points, Measure::distance), "point").derived = true;
        }
    }

    void describe_controllers(const Node& node, NodeType type, bool in_clip, Part& part) {
        for (const ControllerKey& key : node.controller_keys) {
            const bool is_position = key.id == controller::position, is_turn = key.id == controller::orientation;
            const convert::KeyRows rows{node, key};
            if (rows.times.empty()) continue;
            // Compilers may or may not repeat the node's own place as a controller.
            if (!in_clip && rows.times.size() == 1 &&
                ((is_position && rows.value(0) == widen(node.position)) ||
                 (is_turn && rows.value(0) == widen(node.orientation.get()))))
                continue;
            description_.spend(rows.times.size() * (1 + rows.values_in_a_row) + sizeof(Fact));
            const ControllerInfo* const info = find_controller(type, key.id);
            const std::string name = fmt::format("{} {}{}", in_clip ? "keys of controller" : "controller", key.id.get(),
                                                 info != nullptr ? fmt::format(" ({})", info->keyword) : "");
            Values values{is_position ? Measure::distance
                          : is_turn   ? Measure::rotation
                                      : Measure::value,
                          static_cast<int>(rows.width)};
            Values handles = values;
            for (std::size_t row = 0; row < rows.times.size(); ++row) {
                for (std::size_t each = 0; each < rows.values_in_a_row; ++each)
                    (each == 0 ? values : handles).list.push_back(rows.value(row, each));
            }
            const Topic topic = in_clip ? Topic::clip : Topic::controller;
            part.list(topic, name, std::move(values), "key").text =
                fmt::format("{}{}{} wide", key.bezier() ? "bezier, " : "",
                            is_position && key.base_field != -1 ? "relative, " : "", rows.width);
            if (key.bezier())
                part.list(topic, "handles of the " + name, std::move(handles), "handle").needs_both = true;
            if (in_clip || rows.times.size() > 1) {
                Fact& times = part.list(topic, "times of the " + name, values_of(rows.times), "key");
                times.needs_both = true;
                times.key = fmt::format("{} keys", rows.times.size());  // Another count has been told of already.
            }
            if (is_turn && in_clip)
                part.say(Topic::controller, "packing of rotations", rows.packed ? "packed" : "not packed").needs_both =
                    true;
        }
    }

    void describe_animation(const Animation& animation) {
        Part& clip = description_.add(Topic::clip, "clip", animation.geometry.name.get());
        clip.measure("length", animation.length);
        clip.measure("transition", animation.transition);
        clip.say("animroot", name_of(animation.root_name.get()));
        description_.spend(animation.events.size());
        std::vector<std::pair<float, std::string>> events;
        for (const odyssey::Event& event : animation.events)
            events.emplace_back(event.time, event.name.get());
        describe_events(std::move(events), clip);
        if (animation.geometry.root) describe_tracks(*animation.geometry.root, clip);
    }

    /// A node with no keys is there only to hold the tree together, and shows in the motion if it is amiss.
    void describe_tracks(const Node& node, const Part& clip) {
        const auto* const frames = as_mesh(node) != nullptr ? image_.fields<AnimMeshFields>(*as_mesh(node)) : nullptr;
        if (!node.controller_keys.empty() || frames != nullptr) {
            const std::string_view name = name_of(image_.name(node));
            Part& part = description_.add(Topic::clip, "track", fmt::format("{}/{}", clip.name, name));
            part.within = {clip.key};
            const auto named = by_name_.find(fold_case(name));
            if (named != by_name_.end()) part.within.push_back(parts_[named->second]->key);
            // A track drives the node that has its number, whatever its name.
            const bool agrees = named != by_name_.end() && model_.node(named->second).number == node.number.get();
            const auto numbered = by_number_.find(node.number);
            const bool binds = agrees || numbered != by_number_.end();
            const std::size_t driven = agrees ? named->second : binds ? numbered->second : 0;
            part.say("the node that it drives", binds ? names_[driven] : fmt::format("number {}", node.number.get()));
            describe_controllers(node, binds ? model_.node(driven).type.get() : NodeType::dummy, true, part);
            if (frames != nullptr) describe_frames(*frames, as_mesh(node)->vertex_count, part);
        }
        for (const Ptr32<Node>& child : node.children) {
            if (child) describe_tracks(*child, clip);
        }
    }

    void describe_frames(const AnimMeshFields& frames, std::size_t vertices, Part& part) {
        const std::span positions{frames.positions.get(), frames.positions ? frames.position_frames * vertices : 0};
        const std::span uvs{frames.uvs.get(), frames.uvs ? frames.uv_frames * vertices : 0};
        description_.spend(positions.size() + uvs.size());
        part.measure("sampleperiod", frames.sample_period);
        part.list(Topic::clip, "animated vertices", values_of(positions, Measure::distance));
        part.list(Topic::clip, "animated UVs", values_of(uvs));
    }

    void describe_walkmeshes() {
        for (const auto& [kind, name] : {std::pair{WalkmeshKind::room, ".wok"},
                                         {WalkmeshKind::placeable, ".pwk"},
                                         {WalkmeshKind::door_closed, "0.dwk"},
                                         {WalkmeshKind::door_open, "1.dwk"},
                                         {WalkmeshKind::door_open_other_way, "2.dwk"}}) {
            const Result<const Walkmesh*> walkmesh = model_.walkmesh(kind);
            if (walkmesh && *walkmesh == nullptr) continue;
            Part& part = description_.add(Topic::collision, "walkmesh", name);
            part.needs_both = true;  // The game looks for it by itself, so a mod that ships none keeps the old one.
            part.say("state", walkmesh ? "sound" : "damaged");
            if (walkmesh) describe_walkmesh(**walkmesh, part);
        }
    }

    const odyssey::Model& model_;
    const Image& image_;
    Description& description_;
    std::vector<std::string> names_;  ///< For each node, like `parts_`.
    std::vector<Part*> parts_;
    std::unordered_map<std::string, std::size_t> by_name_;
    std::unordered_map<int, std::size_t> by_number_;
};

}  // namespace

void describe_odyssey(const mdlrt::Model& model, Description& description) {
    OdysseyDescriber{*model.as<odyssey::Model>(), description}.run();
}

}  // namespace mdlrt::diff
