/// A frame to draw, as plain data for any renderer. Instances append to a list; it keeps alive all that its items
/// point to until it is cleared, and a cleared list keeps its memory, so a warm frame allocates nothing.
/// One thread at a time may change a list.
#pragma once

#include <mdlrt/engine/environment.hpp>
#include <mdlrt/engine/material.hpp>

#include <memory>
#include <vector>

namespace mdlrt {

class Model;

/// One model's vertex rows as they lie in its blob, and a flat index buffer. Never changes.
struct Geometry : std::enable_shared_from_this<Geometry> {
    std::uint64_t id = unique_id();
    std::span<const std::byte> vertices;
    std::vector<std::uint16_t>
        indices;  ///< Triangles, counter-clockwise from the front, counted from a mesh's first row.
    std::shared_ptr<const void> owner;  ///< Of `vertices`.
};

/// Where an attribute's first value lies in `Geometry::vertices`; not necessarily aligned. A stride of 0 means absent.
struct Attribute {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;

    explicit operator bool() const noexcept { return stride != 0; }
};

enum class BoneFormat : std::uint8_t {
    four_floats,  ///< Four float weights, and four float palette slots; a negative slot is unused.
    three_bytes,  ///< Three float weights; three byte slots, then a byte that says how many are used.
};

struct VertexLayout {
    Attribute position, normal;  ///< Three floats.
    Attribute uv, lightmap_uv;   ///< Two floats.
    /// Three floats along +u. Without a `bitangent` (along +v), a fourth is the sign of normal x tangent.
    Attribute tangent, bitangent;
    Attribute weights, bones;  ///< A slot is not checked: clamp it to the palette.
    BoneFormat bone_format = BoneFormat::four_floats;
};

/// A vertex that is computed each frame.
struct StreamVertex {
    glm::vec3 position{0.0F};
    glm::vec3 normal{0.0F, 0.0F, 1.0F};
    glm::vec2 uv{0.0F};
    glm::vec4 colour{1.0F};  ///< Multiplies the material's.
};

/// A stretch of one of the list's arrays, or of a geometry's indices.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// In drawing order.
enum class Pass : std::uint8_t { rooms, models, translucent, particles, additive_particles, blades, flares };

/// With `geometry`, an indexed mesh, and a `stream` (if any) has a vertex for each row and replaces the position,
/// normal and uv. Without, the stream is a list of triangles. Items may share a stream, a palette or lights.
struct DrawItem {
    const Geometry* geometry = nullptr;
    VertexLayout layout;
    std::uint32_t vertex_count = 0;  ///< Rows in the mesh.
    Range indices;
    Range stream;
    Range palette;  ///< At most 256 matrices, applied before `transform`. Empty if the mesh is rigid.
    Range lights;   ///< At most 3.
    Matrix34 transform;
    Material material;
    Pass pass = Pass::models;
    float distance = 0.0F;  ///< From the camera; `Pass::translucent` is drawn farthest first.
    bool casts_shadow = false;
    /// Shared by items whose `geometry`, `layout`, `indices` and `material` were equal when they were collected, so
    /// that a renderer can group them. 0 says nothing. A host may have edited the item since, so `Renderer` takes the
    /// id as a hint and compares the items itself.
    std::uint64_t batch_id = 0;

    // What it shows, in the numbers of parts.hpp. An item is one whole submesh, and never several. A particle or flare
    // item has only a model and a node, and its other numbers are -1.
    const Model* model = nullptr;  ///< The instance's, or an attachment's, a referenced one or a LOD variant.
    int node = -1;                 ///< Of a mesh, as `MeshData::node`.
    int mesh = -1;
    int submesh = -1;
    int material_index = -1;  ///< Into `read_materials`, even if the host has replaced that material.

    int fourth_light = -1;       ///< Into `DrawList::lights`, or -1. Only a Source instance has one.
    int ambient_cube = -1;       ///< Into `DrawList::ambient_cubes`, or -1. Takes the place of the scene's ambient.
    glm::vec3 eye_centre{0.0F};  ///< In world space, for a material with an iris.
    bool shadow_only = false;    ///< It casts a shadow, and is not drawn. Never so unless `DrawList::shadow` is set.
};

struct Fog {
    enum class Mode : std::uint8_t { off, linear, exponential, exponential_squared };
    Mode mode = Mode::off;
    glm::vec3 colour{0.5F};
    float start = 0.0F;
    float end = 100.0F;
    float density = 0.02F;
};

/// The one light that casts shadows, from each item that `casts_shadow`. The renderer decides what they fall on.
struct ShadowLight {
    glm::vec3 to_light{0.36F, 0.48F, 0.8F};  ///< A unit vector, for a light that has no `position`.
    std::optional<glm::vec3> position;
    float darkness = 0.5F;  ///< The share of its colour that a pixel in shadow loses.
    /// Shadows fade to nothing at this distance from the middle of `DrawList::shadow_bounds`; with 0, they never do.
    float reach = 0.0F;
};

struct DrawList {
    // The host's to set; `clear` leaves them.
    glm::vec3 ambient{0.5F};
    glm::vec3 sun_colour{0.7F};
    glm::vec3 to_sun{0.36F, 0.48F, 0.8F};  ///< A unit vector.
    Fog fog;

    std::vector<DrawItem> items;
    std::vector<Matrix34> palettes;
    std::vector<StreamVertex> stream;
    std::vector<Light> lights;
    std::vector<std::shared_ptr<const void>> sources;

    /// The host's to set, before it collects; `clear` leaves it. Setting it asks for shadows, and for the items that
    /// are `shadow_only`.
    std::optional<ShadowLight> shadow;
    /// A box in world space around the instances that cast. `collect` grows it while `shadow` is set, and `clear`
    /// empties it. A host adds its own casters to it, or shrinks it for sharper shadows.
    Bounds shadow_bounds;
    std::vector<AmbientCube> ambient_cubes;
    /// The wrinkle weight, from -1 to 1, of the vertex of `stream` that has the same index. It may stop short; the
    /// weight is 0 beyond its end, and in an item with no stream.
    std::vector<float> wrinkles;

    void clear() noexcept;
    /// Fills `order` with the indices of `items` in the order to draw them: by pass, and otherwise as they were added.
    void sort_into(std::vector<std::uint32_t>& order) const;
    /// Skins on the CPU: writes the item's vertices in world space, as many as it has or as fit, and returns how
    /// many it has. Never allocates.
    std::size_t skin(const DrawItem& item, std::span<StreamVertex> vertices) const noexcept;
};

}  // namespace mdlrt
