// A text model as read, before the steps that depend on its dialect, and the parts that read and finish it.
// Views borrow from the text. Faults are thrown.
#pragma once

#include "odyssey/text/reader.hpp"

#include <mdlrt/loader/odyssey/text.hpp>

namespace mdlrt::odyssey::text {

using Corners = std::array<std::uint32_t, 3>;

struct TextFace {
    Corners verts, tverts;
    std::uint32_t smoothing;
    std::int32_t material;
    int line;
};

struct TextWeights {
    std::array<std::string_view, 4> bones;
    std::array<float, 4> weights{};
};

/// A mesh's lists. Faces index positions and UVs apart, so there are no vertices yet.
struct TextMesh {
    std::vector<glm::vec3> verts, colours;
    std::vector<TextFace> faces;
    std::array<std::vector<glm::vec2>, 4> tverts;
    std::array<std::vector<Corners>, 4> texindices;  ///< Those of set 0 are in `faces`.
    std::vector<float> constraints;
    std::vector<TextWeights> weights;
    std::string texture0, texture1;  ///< The engine's texture and lightmap, but two unused names to MDLOps.
    BoundsDesc least_box;
    bool tangent_space = false;
};

/// A controller as read, before it is known to suit the node that it drives.
struct TextKeys {
    ControllerDesc keys;
    std::string_view name;  ///< From the table of controllers; empty if it was given by its id.
    int line = 0;
};

/// Keys that may be absolute, and the position that they would then have to lose.
struct PositionTrack {
    std::size_t animation, track, controller;
    glm::vec3 rest;
};

struct Dialect {
    bool tools = false;  ///< Written by a community tool, and not for BioWare's compiler.
    bool mdlops = false;
    bool offset_keys = false;  ///< MDLOps 0.5.
};

struct Document {
    ModelDesc model;
    std::vector<TextMesh> meshes;  ///< One for each of `model.nodes`.
    std::vector<PositionTrack> position_tracks;
    Dialect dialect;
    bool compress_quaternions = false;
};

Document parse(Reader& in, std::string_view text, int depth_limit);

/// These return whether the line was theirs.
bool read_node_field(Reader& in, NodeDesc& node, TextMesh& mesh);
bool read_controller(Reader& in, NodeType kind, std::vector<TextKeys>& controllers);

/// The game writes a controller's values into the live node unchecked, so those that `driven` lacks are left out.
void drop_foreign(Reader& in, const NodeDesc& driven, std::vector<TextKeys>& controllers);

/// Makes position keys offsets, and thins and packs orientation keys.
void finish_keys(Reader& in, Document& document, PositionKeys meaning);

/// Makes the vertices and triangles of `node.mesh`.
void build_mesh(NodeDesc& node, const TextMesh& mesh, bool smooth_by_position);
void build_saber(NodeDesc& node, const TextMesh& mesh);
/// In a model with a skin, averages the normals where rendered meshes meet.
void smooth_seams(ModelDesc& model, int depth_limit);

}  // namespace mdlrt::odyssey::text
