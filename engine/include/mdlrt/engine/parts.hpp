/// A model's meshes, materials and clips as plain data, alike in both formats, with no instance and no camera.
/// Each call makes its result afresh, and is safe from any thread. The caller owns the arrays, whose numbers are all
/// finite and whose indices are all in range. Names and textures are views, which live as long as the model.
#pragma once

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/layer.hpp>
#include <mdlrt/engine/model.hpp>

#include <glm/ext/vector_uint4_sized.hpp>

namespace mdlrt {

/// A mesh or a baked clip that would take more than this is refused with `ErrorCode::limit_exceeded`.
inline constexpr std::size_t max_part_bytes = std::size_t{256} << 20;

/// The triangles of a mesh that wear one material at one level of detail.
struct Submesh {
    int lod = 0;
    Range indices;                         ///< Of `MeshData::indices`; never empty.
    std::vector<std::uint32_t> materials;  ///< For each skin, an index into `read_materials`. Odyssey has one skin.
};

/// A Source flex, or one side of it. Its offsets, times its weight, are added to the vertices before they are skinned.
struct MorphTarget {
    std::string_view name;                ///< Several targets may share one, as an eyelid's do.
    std::vector<std::uint32_t> vertices;  ///< Those that it moves, in rising order.
    std::vector<glm::vec3> positions;     ///< An offset for each of `vertices`, as is the next.
    std::vector<glm::vec3> normals;
};

/// One of `Model::meshes`, at every level of detail within the model; Odyssey's others are `ModelRef::variant`.
/// The levels share the vertices, which are numbered as in `Model::skin`. For a pose in model space, a vertex is at
///
///     pose[node] * position                                                            with no joints
///     the sum of weights[i] * (pose[joint_nodes[j]] * (inverse_binds[j] * position))   for each j = joints[i]
///
/// An Odyssey skin takes the scale of its own node, and not those of its joints. That matters only where they differ.
struct MeshData {
    std::string_view name;
    int node = -1;  ///< That holds it. -1 in Source, where every mesh has joints and none has a node.
    /// Source: its body part, and which of that part's choices it is; see `source::Controls::set_body_group`.
    /// Choice 0 is shown at first. In Odyssey they are -1, 0 and no name.
    int body_group = -1;
    int body_choice = 0;
    std::string_view body_group_name;
    bool drawn = true;  ///< False for one that the game never shows, such as a walkmesh or a bone's stand-in.

    // Each has an entry for every vertex or, but for `positions`, may be empty. None is normalised afresh.
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    /// The way of a normal map's red: +u in Source, and -u as Odyssey's compiler stores it. The fourth is 1 or -1, and
    /// green lies along that times normal x tangent.
    std::vector<glm::vec4> tangents;
    std::vector<glm::vec2> uvs;  ///< v = 0 is the first row of a `Surface`.
    std::vector<glm::vec2> lightmap_uvs;
    std::vector<glm::u16vec4> joints;  ///< Indices into the next two tables. One that is unused is 0, with no weight.
    std::vector<glm::vec4> weights;

    std::vector<std::uint32_t> joint_nodes;  ///< Indices into `Model::nodes`. A node may be there twice.
    std::vector<Matrix34> inverse_binds;     ///< For each of those, from the mesh's space to the node's.

    std::vector<std::uint32_t> indices;  ///< Triangles, counter-clockwise from the front.
    std::vector<Submesh> submeshes;      ///< From the finest level to the coarsest.
    std::vector<MorphTarget> morph_targets;
};

/// Reads no file. Fails for a mesh that does not exist.
[[nodiscard]] Result<MeshData> read_mesh(const Model& model, std::size_t mesh);

/// The weight of each of a mesh's morph targets, for eyes with no target. `flexes` are the values of Source's flex
/// controllers by index, each clamped to its range; one that is left out or NaN is 0. Even a neutral face may have
/// weights that are not 0. `pose` is in model space, and is for controllers that bones drive; empty is the rest pose.
/// Fails for a mesh that does not exist, or a pose that is too short.
[[nodiscard]] Result<std::vector<float>> morph_weights(const Model& model, std::size_t mesh,
                                                       std::span<const float> flexes = {},
                                                       std::span<const Transform> pose = {});

struct MaterialData {
    /// As the model spells it. Odyssey has no named materials, so there it is the base texture's, and may be empty.
    std::string_view name;
    /// False if the file of that name is missing or damaged, or was not looked for: the library loads no materials,
    /// or the Odyssey mesh is never drawn.
    bool found = false;
    bool drawn = true;  ///< False if it hides the triangles that wear it.
    Material terms;     ///< At rest. `Texture::rgba` gives the pixels of its textures.
};

/// In Source, every material that a mesh wears in some skin at some level of detail. In Odyssey, one for each mesh, in
/// the same order. Reads the materials and their textures, unless an instance has; the model then keeps them.
[[nodiscard]] Result<std::vector<MaterialData>> read_materials(const Model& model);

/// Each node's transform relative to its parent, when no clip plays.
[[nodiscard]] Result<std::vector<Transform>> local_rest_pose(const Model& model);

/// One property of one node through a clip.
struct BakedTrack {
    enum class Property : std::uint8_t {
        position,     ///< Three floats. Like the next two, it is relative to the node's parent.
        orientation,  ///< x, y, z, w: of unit length, and on the same side as the key before.
        scale,
        // The rest are Odyssey's alone.
        alpha,             ///< Of a mesh: takes the place of the fourth of `Material::colour`.
        emissive,          ///< Of a mesh: three floats, which take the place of `Material::emissive`.
        light_colour,      ///< Three floats.
        light_radius,      ///< One float, as is the next.
        light_multiplier,  ///< Of the light's colour.
        vertex_positions,  ///< Of an animated mesh: takes the place of all of `MeshData::positions`.
        vertex_uvs,        ///< Likewise.
    };

    std::uint32_t node = 0;
    Property property = Property::position;
    std::uint32_t width = 0;    ///< Floats in one key.
    std::vector<float> values;  ///< A key for each of `BakedClip::times`, or a single key if it never changes.
};

struct BakeOptions {
    float rate = 30.0F;  ///< Keys a second.
    /// Source's pose parameters by index, each wrapped and clamped; one that is left out or NaN has its initial value.
    std::span<const float> parameters;
};

/// At each of its times, the tracks give the pose that a `Sampler` gives. What has no track stays at rest.
struct BakedClip {
    /// Seconds: 0, each multiple of 1 / rate, and the clip's duration, which is the last. A still has only the 0.
    std::vector<float> times;
    std::vector<BakedTrack> tracks;  ///< By node, and then by property.
    std::vector<Event> events;       ///< The markers, in order of time.
    /// For each time, how far the clip has carried the model, in the model's space at the start. The tracks leave this
    /// out. Empty if the clip carries it nowhere, as in Odyssey, where the game moves the model.
    std::vector<Transform> root_motion;
};

/// Bakes one of `Model::clips`. Fails as `Model::bind` does, and for a rate that is not a positive number. Towards
/// `max_part_bytes`, every track counts as if it changed. The keys times the bones of all its layers are held to 2^30.
[[nodiscard]] Result<BakedClip> bake_clip(const Model& model, std::size_t clip, const BakeOptions& options = {});

/// A host's right-handed space. The default is glTF's.
struct Axes {
    glm::vec3 up{0.0F, 1.0F, 0.0F};       ///< A unit vector, as is the next, at a right angle to it.
    glm::vec3 forward{0.0F, 0.0F, 1.0F};  ///< The way that a character faces.
    float units_per_metre = 1.0F;
};

/// From a model's own space to that one, for a root node above its parts or for `Instance::set_transform`.
/// Odyssey's unit is a metre, and Source's an inch.
[[nodiscard]] Transform change_of_axes(const Model& model, const Axes& axes = {}) noexcept;

}  // namespace mdlrt
