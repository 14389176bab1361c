/// A .phy, resident: the file in one arena block, checked and used in place. A host with the engine has the same as
/// plain arrays, from `source::Model::collision`.
/// An image owns its block, and everything reached through it lives as long as it does (moving it moves no bytes).
/// It never changes once loaded, so every call is safe from any thread. A failed load leaves the arena as it was.
///
/// Loading checks each solid's surface and tree, and the hulls of the tree's leaves with their points, which are
/// finite. It does not check the hull of an inner node, which only encloses those below it.
#pragma once

#include <mdlrt/loader/arena.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>
#include <mdlrt/loader/source/offsets.hpp>

namespace mdlrt::source {
namespace phy {

inline constexpr float metres_per_inch = 0.0254F;

/// Stored in metres, with Y down.
struct Position {
    F32 x, y, z;

    /// In the model's inches and axes.
    [[nodiscard]] glm::vec3 get() const noexcept { return glm::vec3{x.get(), z.get(), -y.get()} / metres_per_inch; }
    void set(const glm::vec3& inches) noexcept {
        x = inches.x * metres_per_inch, y = -inches.z * metres_per_inch, z = inches.y * metres_per_inch;
    }
};

struct Header {
    I32 size;  ///< Of this header. The solids follow it, each after an `I32` that gives its size.
    I32 id;
    I32 solid_count;
    I32 checksum;  ///< The .mdl's.
};

/// Comes before a solid's `Surface`, except in the oldest files.
struct SolidHeader {
    static constexpr std::int16_t known_version = 0x100;

    Chars<4> id;  ///< "VPHY".
    I16 version;
    I16 kind;  ///< 0 for convex pieces.
    I32 surface_size;
    Vec3 drag_areas;
    I32 unused;
};

struct Point {
    Position position;
    F32 unused;
};

struct Triangle {
    struct Corner {
        U16 point;
        U16 opposite_edge;
    };

    U32 flags;
    Corner corners[3];  ///< Counter-clockwise from outside.
};

/// One convex piece. Its triangles follow it.
struct Hull {
    Offset<Point, 0> points;  ///< Shared with the solid's other hulls. Their number is not stored.
    I32 bone;                 ///< Plus 1 in a ragdoll, else 0. Where they disagree, the text is right.
    U32 flags;
    U16 triangle_count;
    U16 unused;

    [[nodiscard]] std::span<const Triangle> triangles() const noexcept {
        return {at_offset<Triangle>(this, sizeof(Hull)), triangle_count.get()};
    }
};

/// Of a solid's tree of spheres. The left child follows its parent.
struct Node {
    Offset<Node, 0> right;  ///< None in a leaf.
    Offset<Hull, 4> hull;
    Position centre;
    F32 radius;  ///< Metres.
    U8 box_sizes[4];
};

struct Surface {
    Position centre_of_mass;
    Vec3 inertia;
    F32 radius;              ///< Metres.
    U32 deviation_and_size;  ///< The size is in the top 24 bits.
    Offset<Node, 32> root;
    I32 unused[2];
    Chars<4> id;  ///< "IVPS".
};

static_assert(sizeof(Header) == 16 && sizeof(SolidHeader) == 28 && sizeof(Point) == 16 && sizeof(Triangle) == 16 &&
              sizeof(Hull) == 16 && sizeof(Node) == 28 && sizeof(Surface) == 48);

struct Solid {
    const Surface* surface = nullptr;
    std::vector<const Hull*> hulls;  ///< Of its leaves, from left to right.
};

}  // namespace phy

class PhysicsImage {
public:
    /// A solid of another version or kind is `ErrorCode::unsupported`. The checksum is not compared with anything.
    [[nodiscard]] static Result<PhysicsImage> load(const Arena& arena, const Resource& file,
                                                   const LoadOptions& options = {});

    [[nodiscard]] const phy::Header& header() const noexcept { return *at_offset<phy::Header>(block_.data(), 0); }
    [[nodiscard]] std::span<const phy::Solid> solids() const noexcept { return solids_; }
    /// Names, masses, joints and the rest, for `parse_key_values`.
    [[nodiscard]] std::string_view text() const noexcept { return text_; }

private:
    PhysicsImage() = default;

    Block block_;
    std::vector<phy::Solid> solids_;
    std::string_view text_;
};

}  // namespace mdlrt::source
