// The tables of skins, animated meshes and walkmeshes.
#include "odyssey/writer/geometry.hpp"
#include "odyssey/writer/records.hpp"

#include <mdlrt/loader/names.hpp>

#include <glm/ext/quaternion_common.hpp>

#include <fmt/format.h>

#include <utility>

namespace mdlrt::odyssey::writer {
namespace {

constexpr std::size_t most_slots = 17;

/// Hands out a skin's slots in order of first use, after those that a decompiled skin already had.
class Slots {
public:
    Slots(const NodeDesc& node, const Tree& geometry) : skin_(node.mesh.skin) {
        for (const std::string& name : skin_.bones)
            bone_nodes_.push_back(same_name(name, "root") ? 0 : geometry.find(name));
        for (const ExactBone& bone : exact_of(node).bones) {
            if (bone.slot >= 0 && bone.slot < float{most_slots}) by_node_.emplace(geometry.find(bone.node), bone.slot);
        }
        for (const auto& [bone, slot] : by_node_)
            uses_[static_cast<std::size_t>(slot)] = Use::mapped;
        for (const VertexWeights& vertex : skin_.weights) {
            for (int i = 0; i < 4; ++i) {
                const float slot = vertex.weights[i] != 0 ? of_node(node_of(vertex.bones[i])) : -1;
                if (slot >= 0) uses_[static_cast<std::size_t>(slot)] = Use::weighted;
            }
        }
    }

    float of_bone(std::uint32_t bone) {
        const int node = node_of(bone);
        if (of_node(node) >= 0) return of_node(node);
        const auto least_used = static_cast<std::size_t>(std::min_element(uses_.begin(), uses_.end()) - uses_.begin());
        if (std::exchange(uses_[least_used], Use::weighted) == Use::weighted) {
            refuse(fmt::format("a skin holds at most {} bones, and '{}' is one more; split the mesh", most_slots,
                               skin_.bones[bone]),
                   ErrorCode::limit_exceeded);
        }
        const auto slot = static_cast<float>(least_used);
        std::erase_if(by_node_, [&](const auto& entry) { return entry.second == slot; });
        return by_node_[node] = slot;
    }

    [[nodiscard]] float of_node(int node) const {
        const auto found = by_node_.find(node);
        return found == by_node_.end() ? -1 : found->second;
    }

private:
    enum class Use { free, mapped, weighted };

    [[nodiscard]] int node_of(std::uint32_t bone) const {
        if (bone >= bone_nodes_.size()) refuse(fmt::format("a weight uses bone {} of {}", bone, bone_nodes_.size()));
        if (bone_nodes_[bone] == Tree::none)
            refuse(fmt::format("its bone '{}' is not a node of the model", skin_.bones[bone]));
        return bone_nodes_[bone];
    }

    const SkinDesc& skin_;
    std::vector<int> bone_nodes_;
    std::map<int, float> by_node_;
    std::array<Use, most_slots> uses_{};
};

InverseBind inverse_bind(const BindPose& bone, const BindPose& skin) {
    const glm::quat to_bone = glm::conjugate(bone.orientation);
    return {to_bone * skin.orientation, to_bone * (skin.position - bone.position)};
}

template <class T>
std::vector<T> by_vertex(const std::vector<std::vector<T>>& frames, std::size_t vertex_count) {
    for (const std::vector<T>& frame : frames) {
        if (frame.size() != vertex_count)
            refuse(fmt::format("a frame has {} entries for {} vertices", frame.size(), vertex_count));
    }
    std::vector<T> entries;
    for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
        for (const std::vector<T>& frame : frames)
            entries.push_back(frame[vertex]);
    }
    return entries;
}

/// The axis on which the right box lies farthest from the left, as a bit: +x, +y, +z, -x, -y, -z.
std::int32_t split_plane(const BoxDesc& left, const BoxDesc& right) {
    const glm::vec3 apart = right.min + right.max - left.min - left.max;
    int axis = 0;
    for (int other = 1; other < 3; ++other) {
        if (std::abs(apart[other]) >= std::abs(apart[axis])) axis = other;
    }
    return 1 << (apart[axis] < 0 ? axis + 3 : axis);
}

struct BoxWriter {
    Context& context;
    const std::vector<BoxDesc>& boxes;
    std::size_t face_count;
    bool keeps_split_planes;
    std::size_t next = 0;

    std::uint32_t write(int depth) {
        if (next == boxes.size()) refuse("its box tree ends before every branch has two children");
        if (depth > context.limits.tree_depth) {
            refuse(fmt::format("its box tree passes the limit tree_depth ({})", context.limits.tree_depth),
                   ErrorCode::limit_exceeded);
        }
        const BoxDesc& box = boxes[next++];
        const std::uint32_t offset = context.content.reserve(sizeof(AabbBox));
        AabbBox record{};
        record.min = box.min;
        record.max = box.max;
        record.face = box.face;
        if (keeps_split_planes) record.split_plane = box.split_plane;
        if (box.face == -1) {
            const std::size_t left = next;
            record.left.word = write(depth + 1);
            const std::size_t right = next;
            record.right.word = write(depth + 1);
            if (!keeps_split_planes)
                record.split_plane = box.split_plane != 0 ? box.split_plane : split_plane(boxes[left], boxes[right]);
        } else if (static_cast<std::size_t>(box.face) >= face_count) {
            refuse(fmt::format("a box names face {} of {}", box.face, face_count));
        }
        context.content.put(offset, record);
        return offset;
    }
};

}  // namespace

std::vector<BindPose> bind_poses(const ModelDesc& model, const Tree& geometry) {
    std::vector<BindPose> poses;
    for (int i = 0; i < geometry.size(); ++i) {
        const BindPose parent = i == 0 ? BindPose{glm::vec3{0}, {1.0F, glm::vec3{0}}} : poses[geometry[i].parent];
        const NodeDesc& node = model.nodes[i];
        poses.push_back({parent.position + parent.orientation * node.position, parent.orientation * node.orientation});
    }
    return poses;
}

std::vector<StoredWeights> write_skin(Context& context, SkinFields& fields, int node) {
    const NodeDesc& desc = context.model.nodes[node];
    const ExactNode& exact = exact_of(desc);
    Slots slots{desc, context.geometry};
    std::vector<StoredWeights> rows;
    for (const VertexWeights& vertex : desc.mesh.skin.weights) {
        StoredWeights& row = rows.emplace_back();
        row.weights = vertex.weights;
        for (int i = 0; i < 4; ++i)
            row.slots[i] = vertex.weights[i] == 0 ? -1 : slots.of_bone(vertex.bones[i]);
    }
    for (const auto& [vertex, row] : exact.weights) {
        if (vertex < rows.size()) rows[vertex] = row;
    }
    std::map<int, InverseBind> kept_binds;
    for (const ExactBone& bone : exact.bones) {
        if (bone.bind) kept_binds.emplace(context.geometry.find(bone.node), *bone.bind);
    }

    std::vector<float> bone_map;
    std::vector<QuatWxyz> rotations;
    std::vector<glm::vec3> translations;
    for (const int bone : context.depth_first) {
        const float slot = slots.of_node(bone);
        if (slot >= 0) fields.slot_nodes[static_cast<int>(slot)] = static_cast<std::int16_t>(bone_map.size());
        bone_map.push_back(slot);
        const auto kept = kept_binds.find(bone);
        const InverseBind bind =
            kept != kept_binds.end() ? kept->second : inverse_bind(context.poses[bone], context.poses[node]);
        rotations.emplace_back().set(bind.rotation);
        translations.push_back(bind.translation);
    }
    context.content.fill(fields.bone_map, bone_map);
    context.content.fill(fields.bind_rotations, rotations);
    context.content.fill(fields.bind_translations, translations);
    context.content.fill(fields.unused, std::vector<std::uint32_t>(bone_map.size()));
    return rows;
}

void write_frames(Output& content, AnimMeshFields& fields, const FramesDesc& frames, std::size_t vertex_count) {
    fields.sample_period = frames.sample_period;
    if (vertex_count == 0) return;
    fields.positions.word = content.append(by_vertex(frames.positions, vertex_count));
    fields.uvs.word = content.append(by_vertex(frames.uvs, vertex_count));
    fields.position_frames = static_cast<std::uint32_t>(frames.positions.size());
    fields.uv_frames = static_cast<std::uint32_t>(frames.uvs.size());
}

void write_boxes(Context& context, AabbFields& fields, const NodeDesc& node) {
    const MeshDesc& mesh = node.mesh;
    const std::vector<BoxDesc> boxes = mesh.boxes.empty() ? box_tree(mesh) : mesh.boxes;
    if (boxes.empty()) {
        // The game follows this offset even when it is 0, so a mesh without faces gets a box that holds none.
        AabbBox empty{};
        empty.face = -1;
        fields.root.word = context.content.reserve(sizeof empty);
        return context.content.put(fields.root.word, empty);
    }
    BoxWriter writer{context, boxes, mesh.triangles.size(), exact_of(node).keeps_split_planes && !mesh.boxes.empty()};
    fields.root.word = writer.write(1);
    if (writer.next != boxes.size()) refuse("its box tree is complete before its last box");
}

}  // namespace mdlrt::odyssey::writer
