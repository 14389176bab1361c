#include "odyssey/model/skeleton.hpp"

#include "base/numbers.hpp"
#include "odyssey/animation/key_cursor.hpp"
#include "odyssey/linked_model.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr std::int32_t percent_start = 220;
constexpr float no_middle_stage = 255.0F;

void append_vertices(const Image& image, const MeshNode& mesh, std::vector<float>& values) {
    const Rows rows = image.rows(mesh);
    const auto append = [&](const auto& attribute) {
        for (std::size_t row = 0; row < mesh.vertex_count; ++row) {
            const auto value = attribute.empty() ? decltype(attribute[0]){0.0F} : attribute[row];
            for (int axis = 0; axis < value.length(); ++axis)
                values.push_back(detail::finite_or(value[axis], 0.0F));
        }
    };
    append(rows.positions);
    append(rows.uvs);
}

void append_defaults(const Image& image, const Node& node, std::vector<float>& values) {
    const std::size_t first = values.size();
    const auto append = [&](std::int32_t last_id, std::int32_t id, float value) {
        values.resize(first + value_slot(node.type, last_id) + 1);
        values[first + value_slot(node.type, id)] = value;
    };
    if (is_mesh(node.type)) append(controller::alpha, controller::alpha, 1.0F);
    if (node.type == NodeType::light) append(controller::light_multiplier, controller::light_multiplier, 1.0F);
    if (node.type == NodeType::emitter) append(controller::detonate, percent_start, no_middle_stage);
    if (node.type == NodeType::anim_mesh) append_vertices(image, *as_mesh(node), values);
}

}  // namespace

Skeleton::Skeleton(const LinkedModel& model) {
    const std::span<const NodeInfo> nodes = model.nodes();
    bool has_controllers = false;
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        const int parent = nodes[index].parent;
        if (parent >= 0) joints.push_back({index, static_cast<std::uint32_t>(parent)});
        depths.push_back(parent >= 0 ? depths[parent] + 1 : 1);
        first_value.push_back(static_cast<std::uint32_t>(rest.values.size()));
        append_defaults(model.image(), model.node(index), rest.values);
        has_controllers = has_controllers || !model.node(index).controller_keys.empty();
    }
    first_value.push_back(static_cast<std::uint32_t>(rest.values.size()));

    rest.nodes.resize(nodes.size());
    // The game reads no transform from a node's header, but some exporters write them nowhere else.
    for (std::size_t index = 0; !has_controllers && index < nodes.size(); ++index) {
        const Transform header{model.node(index).position, 1.0F, model.node(index).orientation.get()};
        if (is_sound(header)) rest.nodes[index] = header;
    }
    const BoundClip geometry = bind_geometry(model, *this);
    KeyCursor{geometry}.apply(0.0F, {}, rest);

    rest_pose.resize(nodes.size());
    compose(joints, rest.nodes, rest_pose);
}

}  // namespace mdlrt::odyssey::runtime
