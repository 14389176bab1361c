#include "support/catch.hpp"
#include "support/collision.hpp"
#include "support/files.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/source/physics.hpp>

#include <glm/geometric.hpp>

namespace mdlrt::test {
namespace {

namespace phy = source::phy;
using source::PhysicsImage;

/// The offsets are those of the first solid, a cube.
struct PhyFile {
    static constexpr std::size_t size_at = 16, solid_at = 20, surface_at = 48, hull_at = 96;
    static constexpr std::size_t points_at = hull_at + sizeof(phy::Hull) + 12 * sizeof(phy::Triangle);
    static constexpr std::size_t node_at = points_at + 8 * sizeof(phy::Point);

    Arena arena = must(Arena::create());
    Bytes bytes = convert::write_phy(small_ragdoll());

    template <class T = I32>
    T& at(std::size_t offset) {
        return *reinterpret_cast<T*>(&bytes.at(offset));
    }
    Result<PhysicsImage> load() const { return PhysicsImage::load(arena, MemoryResource{"a.phy", bytes}); }
};

}  // namespace

TEST_CASE_METHOD(PhyFile, "A .phy has its solids, their hulls and its text", "[phy]") {
    const PhysicsImage image = must(load());
    REQUIRE(image.solids().size() == 2);
    CHECK(image.solids()[0].hulls.size() == 1);
    const phy::Solid& arm = image.solids()[1];
    REQUIRE(arm.hulls.size() == 2);
    CHECK(glm::distance(arm.surface->centre_of_mass.get(), {4, 0, 0}) < 1e-4F);
    REQUIRE(arm.hulls[1]->triangles().size() == 12);
    const phy::Point& corner = arm.hulls[1]->points()[arm.hulls[1]->triangles()[0].corners[0].point];
    CHECK(glm::distance(corner.position.get(), {5, -1, -1}) < 1e-4F);
    CHECK(image.text().starts_with("solid {"));
    CHECK(image.text().ends_with("}\n"));
}

TEST_CASE_METHOD(PhyFile, "A .phy's points are metres with Y down", "[phy]") {
    at<Vec3>(points_at) = glm::vec3{0.0254F, 0.0508F, 0.0762F};
    const PhysicsImage image = must(load());
    CHECK(glm::distance(image.solids()[0].hulls[0]->points()->position.get(), {1, 3, -2}) < 1e-4F);
}

TEST_CASE_METHOD(PhyFile, "A solid of the oldest layout begins with its surface", "[phy]") {
    bytes.erase(bytes.begin() + solid_at, bytes.begin() + surface_at);
    at(size_at) = at(size_at) - int{sizeof(phy::SolidHeader)};
    CHECK(must(load()).solids()[0].hulls[0]->triangles().size() == 12);
}

TEST_CASE_METHOD(PhyFile, "A damaged or unknown .phy is refused by field", "[phy]") {
    const auto refused = [&](std::size_t offset, std::int32_t value, ErrorCode code, const char* field) {
        CAPTURE(field);
        const std::int32_t before = at(offset);
        at(offset) = value;
        const Error error = refusal(load());
        at(offset) = before;
        CHECK(error.code == code);
        CHECK(error.field == field);
        CHECK(error.file == "a.phy");
        CHECK(arena.bytes_in_use() == 0);
        return error.message;
    };
    constexpr std::int32_t not_a_number = 0x7FC00000, far = 1 << 20;
    refused(0, 20, ErrorCode::unsupported, "header.size");
    refused(offsetof(phy::Header, solid_count), -1, ErrorCode::malformed, "header.solid_count");
    refused(size_at, far, ErrorCode::truncated, "solid.size");
    refused(size_at, 40, ErrorCode::truncated, "solid.size");
    refused(solid_at, 0, ErrorCode::unsupported, "solid.id");
    CHECK_THAT(refused(solid_at + 4, 0x101, ErrorCode::unsupported, "solid.version"), Catch::Contains("0x101"));
    refused(solid_at + 4, 0x10100, ErrorCode::unsupported, "solid.kind");
    refused(surface_at, not_a_number, ErrorCode::malformed, "surface.centre_of_mass");
    refused(surface_at + offsetof(phy::Surface, root), far, ErrorCode::out_of_bounds, "surface.root");
    refused(node_at, -28, ErrorCode::cycle, "node.right");
    refused(node_at + offsetof(phy::Node, hull), -far, ErrorCode::out_of_bounds, "node.hull");
    refused(hull_at, 0, ErrorCode::out_of_bounds, "hull.points");
    refused(hull_at + offsetof(phy::Hull, triangle_count), 30000, ErrorCode::out_of_bounds, "hull.triangles");
    refused(hull_at + sizeof(phy::Hull) + 4, 60000, ErrorCode::out_of_bounds, "hull.points");
    refused(points_at, not_a_number, ErrorCode::malformed, "point");

    const std::size_t text_size = must(load()).text().size();
    bytes.resize(bytes.size() - text_size - 4);  // The text is padded with up to four NULs.
    while (!bytes.empty()) {
        bytes.pop_back();
        REQUIRE(!load());
    }
}

TEST_CASE_METHOD(PhyFile, "A .phy whose nodes share children is refused, not walked", "[phy]") {
    // Both children of each node are the next node, which makes 2^100 paths to the leaf.
    constexpr int levels = 100, node_size = sizeof(phy::Node);
    bytes.insert(bytes.begin() + node_at, levels * node_size, {});
    at(size_at) = at(size_at) + levels * node_size;
    for (int level = 0; level < levels; ++level)
        at(node_at + level * node_size) = node_size;
    I32& hull = at(node_at + levels * node_size + offsetof(phy::Node, hull));
    hull = hull - levels * node_size;
    CHECK(refusal(load()).code == ErrorCode::limit_exceeded);
}

}  // namespace mdlrt::test
