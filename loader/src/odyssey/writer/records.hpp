// Writes the parts of a node. The record itself has been reserved, at `offset`; what it points to is appended.
#pragma once

#include "odyssey/writer/exact.hpp"
#include "odyssey/writer/output.hpp"
#include "odyssey/writer/tree.hpp"

namespace mdlrt::odyssey::writer {

struct BindPose {
    glm::vec3 position;
    glm::quat orientation;
};

/// Each node's place in model space. Scale plays no part in a bind.
std::vector<BindPose> bind_poses(const ModelDesc& model, const Tree& geometry);

struct Context {
    template <std::size_t Size>
    void set_text(Chars<Size>& field, std::string_view what, std::string_view text) const {
        if (text.size() != Size || !exact_of(model).spelled_names.contains(text)) check_length(what, text, Size);
        field.set(text);
    }

    const ModelDesc& model;
    const Limits& limits;
    Tree geometry;
    std::vector<int> depth_first;
    std::vector<BindPose> poses;
    Output content, vertex_data;
};

/// These leave the `Node` that begins the record to be put afterwards.
void write_mesh(Context& context, std::uint32_t offset, int node, const FramesDesc& frames);
void write_light(Output& content, std::uint32_t offset, const LightDesc& light);
void write_emitter(Context& context, std::uint32_t offset, const EmitterDesc& emitter);
void write_reference(Context& context, std::uint32_t offset, const ReferenceDesc& reference);

/// The node's own controllers, after those that its rest values imply.
std::vector<ControllerDesc> with_rest_controllers(const NodeDesc& node);
void write_controllers(Output& content, Node& node, const std::vector<ControllerDesc>& controllers, bool in_animation);

/// The code whose rotation is nearest.
std::uint32_t pack_quaternion(std::span<const float, 4> xyzw);

// The fields that follow a mesh header.

/// Returns what each vertex's row holds.
std::vector<StoredWeights> write_skin(Context& context, SkinFields& fields, int node);
void write_frames(Output& content, AnimMeshFields& fields, const FramesDesc& frames, std::size_t vertex_count);
void write_boxes(Context& context, AabbFields& fields, const NodeDesc& node);

}  // namespace mdlrt::odyssey::writer
