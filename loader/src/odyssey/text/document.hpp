// A text model as read, before the steps that depend on its dialect, and the parts that read and finish it.
// Views borrow from the text. Faults are thrown.
#pragma once

#include "odyssey/text/marks.hpp"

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

/// Whole frames, one after another. Only decompiled text has them read.
struct TextFrames {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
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
    TextFrames frames;
};

/// What a decompiled mesh keeps, for each row of `verts`. The rest is derived.
struct KeptVertices {
    std::vector<std::optional<glm::vec3>> normals;
    std::vector<std::optional<TangentBasis>> bases;  ///< Empty if the mesh had none.
};

/// A controller as read, before it is known to suit the node that it drives.
struct TextKeys {
    ControllerDesc keys;
    std::string_view name;  ///< From the table of controllers; empty if it was given by its id.
    int line = 0;

    // The rest is of decompiled text alone.
    bool exact = false;  ///< It is written even if it is dangerous.
    std::optional<bool> packed;
    std::vector<Print> prints;          ///< Of an orientation's rows.
    std::vector<glm::dvec3> positions;  ///< A position's rows, with every digit.
    std::vector<Marked<glm::vec4>> marks;
};

/// Keys that may be absolute, and the position that they would then have to lose.
struct PositionTrack {
    std::size_t animation, track, controller;
    glm::dvec3 rest;
    std::vector<glm::dvec3> positions;  ///< As in `TextKeys`, like the marks.
    std::vector<Marked<glm::vec4>> marks;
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

    // Of decompiled text. The vectors have one entry for each of `model.nodes`.
    ModelMarks marks;
    std::vector<NodeMarks> node_marks;
    std::vector<ExactNode> exact_nodes;
};

Document parse(Reader& in, std::string_view text, int depth_limit);

/// These return whether the line was theirs.
bool read_node_field(Reader& in, NodeDesc& node, TextMesh& mesh);
bool read_frames(Reader& in, TextFrames& frames);
bool read_controller(Reader& in, NodeType kind, std::vector<TextKeys>& controllers);

/// The game writes a controller's values into the live node unchecked, so those that `driven` lacks are left out.
void drop_foreign(Reader& in, const NodeDesc& driven, std::vector<TextKeys>& controllers);

/// The game compares an emitter's modes with their case, so each is stored as the game spells it.
void correct_modes(EmitterDesc& emitter);

/// Gives decompiled rotations their stored values, and packs them if their mark says so or, lacking one, `packed` does.
ControllerDesc restore_keys(TextKeys& read, bool packed);

/// Makes position keys offsets, and thins and packs orientation keys.
void finish_keys(Reader& in, Document& document, PositionKeys meaning);

/// Makes the vertices and triangles of `node.mesh`.
void build_mesh(NodeDesc& node, const TextMesh& mesh, bool smooth_by_position);
/// The same, where each row of `verts` stays the vertex of that number. A corner that differs from it is added after.
void build_vertices_in_order(NodeDesc& node, const TextMesh& mesh, const KeptVertices& kept);
/// Refuses lists that do not fit each other.
void check_lists(NodeType type, const TextMesh& mesh);
/// Builds a decompiled mesh, with what still holds of its marks.
void restore_mesh(NodeDesc& node, TextMesh& lists, const MeshMarks& marks, ExactNode& exact);
void take_frames(FramesDesc& frames, const TextFrames& lists, std::size_t vertex_count);
void build_saber(NodeDesc& node, const TextMesh& mesh);
/// In a model with a skin, averages the normals where rendered meshes meet. Decompiled ones keep theirs.
void smooth_seams(ModelDesc& model, int depth_limit);

}  // namespace mdlrt::odyssey::text
