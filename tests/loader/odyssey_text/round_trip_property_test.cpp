#include "loaded.hpp"

#include "support/catch.hpp"
#include <rapidcheck.h>

#include <cmath>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using namespace mdlrt::test;

namespace {

std::uint32_t below(std::size_t bound) {
    return *rc::gen::resize(100, rc::gen::inRange<std::uint32_t>(0, static_cast<std::uint32_t>(bound)));
}

float any_float() {
    return static_cast<float>(below(2001)) / 8 - 125;
}

glm::vec3 any_vector() {
    return {any_float(), any_float(), any_float()};
}

ControllerDesc any_keys() {
    const std::uint32_t width = std::array<std::uint32_t, 3>{1, 3, 4}[below(3)];
    ControllerDesc keys{.id = static_cast<std::int32_t>(below(600)), .bezier = width != 4 && below(2) == 0};
    keys.times.resize(1 + below(3));
    keys.values.resize(keys.times.size() * width * (keys.bezier ? 3 : 1));
    std::generate(keys.values.begin(), keys.values.end(), any_float);
    return keys;
}

NodeDesc any_node(const std::vector<NodeDesc>& earlier) {
    static const ModelDesc kinds = every_type_model("kinds");
    // Names of every length shift whatever is written after them.
    NodeDesc node =
        node_of(kinds.nodes[below(kinds.nodes.size())].type,
                std::string(below(4), 'n') + std::to_string(earlier.size()), earlier[below(earlier.size())].name);
    node.position = any_vector();
    node.rest_controllers = false;
    node.controllers = {any_keys(), any_keys()};
    node.mesh.transparency_hint = static_cast<std::int32_t>(below(3));
    node.mesh.tangents = below(2) == 0;
    std::generate(node.mesh.positions.begin(), node.mesh.positions.end(), any_vector);
    if (below(2) == 0) node.mesh.lightmap_uvs = node.mesh.uvs;
    for (std::uint32_t extra = is_mesh(node.type) ? below(4) : 0; extra > 0; --extra)
        node.mesh.triangles.push_back({{below(4), below(4), below(4)}});
    return node;
}

/// Of any size that a float can have, but mostly of a model's.
float any_bits() {
    const float value = std::bit_cast<float>(below(1U << 16) << 16 | below(1U << 16));
    if (below(8) == 0) return 0;
    return below(4) == 0 && std::isfinite(value) ? value : any_float() / 7;
}

/// Of a kind that text has a keyword for. Packed ones include the codes that lie outside the unit ball.
ControllerDesc any_transform_keys() {
    const auto [id, columns] = std::array<std::pair<std::int32_t, std::uint8_t>, 5>{
        {{8, 0x03}, {8, 0x13}, {20, 0x02}, {20, 0x04}, {36, 0x11}}}[below(5)];
    ControllerDesc keys{.id = id, .absolute = below(4) == 0, .columns = columns};
    keys.times.resize(1 + below(3));
    keys.values.resize(keys.times.size() * ControllerKey{.columns = columns}.words_per_row());
    for (float& time : keys.times)
        time = static_cast<float>(below(3)) / 3;
    for (float& value : keys.values)
        value = columns == 0x02 ? std::bit_cast<float>(below(1U << 16) << 16 | below(1U << 16)) : any_bits();
    return keys;
}

void require_keys(const Node& read, const std::vector<ControllerDesc>& controllers) {
    RC_ASSERT(read.controller_keys.size() == controllers.size());
    for (std::size_t i = 0; i < controllers.size(); ++i) {
        RC_ASSERT(read.controller_keys[i].id.get() == controllers[i].id);
        RC_ASSERT(read.controller_keys[i].bezier() == controllers[i].bezier);
        RC_ASSERT(values_of(read, i) == controllers[i].values);
    }
}

void require_mesh(const Image& image, const MeshNode& read, const MeshDesc& mesh) {
    const Rows rows = image.rows(read);
    RC_ASSERT(read.faces.size() == mesh.triangles.size());
    if (read.node.type == NodeType::saber) return;
    RC_ASSERT(rows.lightmap_uvs.size() == mesh.lightmap_uvs.size());
    RC_ASSERT(rows.along_u.empty() == !mesh.tangents);
    for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner) {
        const std::uint32_t vertex = mesh.triangles[corner / 3].vertices[corner % 3];
        RC_ASSERT(std::uint32_t{image.indices(read, 0)[corner]} == vertex);
        RC_ASSERT(rows.positions[vertex] == mesh.positions[vertex] && rows.uvs[vertex] == mesh.uvs[vertex]);
    }
}

}  // namespace

TEST_CASE("The loader reads back what the writer writes") {
    CHECK(rc::check([] {
        ModelDesc desc = model_of("m", {}, {{.name = "clip"}});
        desc.game = below(2) == 0 ? Game::k1 : Game::k2;
        for (std::uint32_t count = below(8); count > 0; --count) {
            desc.nodes.push_back(any_node(desc.nodes));
            if (below(2) == 0) desc.animations[0].tracks.push_back({desc.nodes.back().name, {any_keys()}});
        }

        const Loaded model{written(desc)};
        RC_ASSERT(model.log.warnings.empty());
        RC_ASSERT(model.image.node_total() == desc.nodes.size());
        for (const NodeDesc& node : std::span{desc.nodes}.subspan(1)) {
            const Node& read = model.node(node.name);
            RC_ASSERT(read.type.get() == node.type && read.position.get() == node.position);
            RC_ASSERT(std::string{model.image.name(*read.parent)} == node.parent);
            require_keys(read, node.controllers);
            if (is_mesh(node.type)) require_mesh(model.image, *as_mesh(read), node.mesh);
        }
        for (const TrackDesc& track : desc.animations[0].tracks) {
            RC_ASSERT(model.track(track.node).number.get() == model.node(track.node).number.get());
            require_keys(model.track(track.node), track.controllers);
        }
    }));
}

TEST_CASE("Decompiled text compiles to the same bytes") {
    CHECK(rc::check([] {
        ModelDesc desc =
            model_of("a model", {}, {{.name = "#clip", .events = {{1, ""}, {0, "x y"}}, .sort_events = false}});
        desc.game = below(2) == 0 ? Game::k1 : Game::k2;
        desc.supermodel = "absent";
        desc.class_flags = static_cast<std::uint16_t>(below(1U << 16));
        for (std::uint32_t count = below(6); count > 0; --count) {
            NodeDesc node = any_node(desc.nodes);
            node.name += std::array{"", " L", "\nendnode", "%41#", "_dwk", "\xC2\xA0\xFF"}[below(6)];
            node.number = static_cast<std::int16_t>(below(5));
            node.controllers.push_back(any_transform_keys());
            node.mesh.texture = std::array{"wood", "old wood", "old_wood"}[below(3)];
            node.mesh.normals.resize(node.mesh.positions.size());
            for (glm::vec3& normal : node.mesh.normals)
                normal = {any_bits(), any_bits(), any_bits()};
            if (node.type == NodeType::saber) node.mesh.lightmap_uvs.clear();
            desc.nodes.push_back(node);
            desc.animations[0].tracks.push_back({node.name, {any_transform_keys(), any_keys(), any_transform_keys()}});
            if (below(4) == 0) desc.animations[0].tracks.back().number = static_cast<std::int16_t>(below(9));
        }
        const WrittenModel original = written(desc);
        const std::string text = Loaded{original}.text();
        RC_LOG() << text;
        const WrittenModel again = must(compile_text("m", text));
        RC_ASSERT(again.mdl == original.mdl && again.mdx == original.mdx);
    }));
}
