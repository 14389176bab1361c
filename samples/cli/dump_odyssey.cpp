#include "cli/dump.hpp"

namespace mdlrt::cli {
namespace {

using namespace odyssey;

template <glm::length_t Length>
Json sum_of(const Strided<glm::vec<Length, float>>& values) {
    glm::vec<Length, double> sum{0.0};
    for (std::size_t row = 0; row < values.size(); ++row)
        sum += glm::vec<Length, double>{values[row]};
    return json_of(sum);
}

Json dump_mesh(const Image& image, const MeshNode& mesh) {
    std::uint64_t index_sum = 0;
    for (const Face& face : mesh.faces)
        index_sum += face.vertices[0] + face.vertices[1] + face.vertices[2];
    const Rows rows = image.rows(mesh);
    Json entry;
    entry["vertices"] = mesh.vertex_count.get();
    entry["faces"] = mesh.faces.size();
    entry["texture"] = unless_null(mesh.texture.get());
    entry["lightmap"] = unless_null(mesh.lightmap.get());
    entry["render"] = mesh.render != 0;
    entry["position_sum"] = sum_of(rows.positions);
    entry["normal_sum"] = sum_of(rows.normals);
    entry["uv_sum"] = sum_of(rows.uvs);
    entry["index_sum"] = index_sum;
    return entry;
}

void dump_tree(const Image& image, const Node& node, int parent, Json& nodes) {
    const auto index = static_cast<int>(nodes.size());
    Json entry;
    entry["name"] = image.name(node);
    entry["parent"] = parent;
    entry["number"] = node.number.get();
    entry["flags"] = static_cast<int>(node.type.get());
    entry["position"] = json_of(node.position.get());
    entry["orientation"] = json_of(node.orientation.get());
    if (const MeshNode* mesh = as_mesh(node)) entry["mesh"] = dump_mesh(image, *mesh);
    nodes.push_back(std::move(entry));
    for (const Ptr32<Node>& child : node.children)
        dump_tree(image, *child, index, nodes);
}

Json dump_animation(const Animation& animation) {
    Json entry;
    entry["name"] = animation.geometry.name.get();
    entry["length"] = animation.length.get();
    entry["transition"] = animation.transition.get();
    Json& events = entry["events"] = Json::array();
    for (const odyssey::Event& event : animation.events)
        events.push_back({{"time", event.time.get()}, {"name", event.name.get()}});
    return entry;
}

}  // namespace

Json dump_odyssey(const Arena& arena, const ModelFiles& files, const LoadOptions& options, bool keys) {
    const Image image = need(Image::load(arena, files, options));
    const ModelHeader& header = image.header();
    Json model;
    model["format"] = to_string(Format::odyssey);
    model["game"] = image.game() == Game::k1 ? "k1" : "k2";
    model["name"] = header.geometry.name.get();
    model["supermodel"] = image.supermodel_name().empty() ? Json{} : Json(image.supermodel_name());
    model["classification"] = header.class_flags & 0xFF;
    model["animation_scale"] = header.animation_scale.get();
    model["node_total"] = image.node_total();
    dump_tree(image, image.root(), -1, model["nodes"] = Json::array());
    Json& animations = model["animations"] = Json::array();
    for (const Ptr32<Animation>& animation : header.animations)
        animations.push_back(dump_animation(*animation));
    if (keys) add_keys(image, model);
    return model;
}

}  // namespace mdlrt::cli
