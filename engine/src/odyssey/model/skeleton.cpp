#include "odyssey/model/skeleton.hpp"

#include "odyssey/model/controllers.hpp"

#include <mdlrt/internal/prefetch.hpp>

namespace mdlrt::odyssey::runtime {
namespace {

/// An emitter's controller, and the value by which the game knows that the file has left it out.
constexpr std::int32_t percent_start = 220;
constexpr float no_middle_stage = 255.0F;

/// An animated mesh's vertices are driven like any other values.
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

/// Makes room for all that a node's controllers can drive. Each value starts at 0, but for one of each kind of node.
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

/// A controller's value at time 0. That is nearly always its first key's, but keys may begin earlier.
glm::vec4 value_at_start(const Keys& keys, bool bezier, int width) {
    if (keys.rows == 1 || keys.times[0] >= 0.0F) return keys.value(0, width);
    std::size_t interval = 0;
    while (interval + 2 < keys.rows && keys.times[interval + 1] < 0.0F)
        ++interval;
    const float done = fraction_between(keys.times, interval, 0.0F);
    if (width == 1) return glm::vec4{interpolate<float>(keys.values, bezier, interval, done)};
    if (width == 3) return {interpolate<glm::vec3>(keys.values, bezier, interval, done), 0.0F};
    const glm::quat turned = mix(to_quat(keys.value(interval, width)), to_quat(keys.value(interval + 1, width)), done);
    return {turned.x, turned.y, turned.z, turned.w};
}

/// Sets what the node's own controllers drive. Returns false if one of them had to be left out.
bool apply_controllers(const Node& node, Transform& local, float* values) {
    // Linking has counted the controllers but not their rows, so reading only a few of each keeps the work linear.
    constexpr std::size_t most_rows = 16;
    bool sound = true;
    for_each_controller(node, node.type, [&](const ControllerKey& key, const ControllerInfo& info) {
        const Keys keys{node, key, std::min<std::size_t>(key.rows, most_rows)};
        if (!keys.usable()) return sound = false;
        const glm::vec4 value = value_at_start(keys, key.bezier(), info.width);
        if (info.id == controller::position)
            local.position = origin_of(node, key) + glm::vec3{value};
        else if (info.id == controller::orientation)
            local.orientation = to_quat(value);
        else if (info.id == controller::scale)
            local.scale = value.x;
        else
            std::copy_n(&value.x, info.width, values + value_slot(node.type, info.id));
        return true;
    });
    return sound;
}

}  // namespace

Skeleton::Skeleton(const NodeTable& nodes, const detail::Warner& warn) {
    joints.reserve(nodes.size() - 1);
    depths.reserve(nodes.size());
    first_value.reserve(nodes.size() + 1);
    rest.nodes.resize(nodes.size());
    rest.values.reserve(nodes.mesh_infos().size() * mesh_value_count);

    // Each node's controllers lie behind its mesh, far from the next node's.
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        detail::prefetch_line(nodes.record(index).controller_keys.begin());
        detail::prefetch_line(nodes.record(index).controller_data.begin());
    }

    bool has_controllers = false;
    const NodeInfo* damaged = nullptr;
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes.record(index);
        const int parent = nodes.infos()[index].parent;
        if (parent >= 0) joints.push_back({index, static_cast<std::uint32_t>(parent)});
        depths.push_back(parent >= 0 ? depths[parent] + 1 : 1);
        first_value.push_back(static_cast<std::uint32_t>(rest.values.size()));
        append_defaults(nodes.image(), node, rest.values);
        if (!apply_controllers(node, rest.nodes[index], rest.values.data() + first_value.back()))
            damaged = &nodes.infos()[index];
        has_controllers = has_controllers || !node.controller_keys.empty();
    }
    first_value.push_back(static_cast<std::uint32_t>(rest.values.size()));
    if (damaged != nullptr)
        warn(detail::Rule::unusable_keys, "a controller of the geometry is not finite, and is left out", damaged->name);

    // The game reads no transform from a node's header, but some exporters write them nowhere else.
    for (std::size_t index = 0; !has_controllers && index < nodes.size(); ++index) {
        const Transform header{nodes.record(index).position, 1.0F, nodes.record(index).orientation.get()};
        if (is_sound(header)) rest.nodes[index] = header;
    }
    rest_pose.resize(nodes.size());
    compose(joints, rest.nodes, rest_pose);
}

}  // namespace mdlrt::odyssey::runtime
