// Reads a .phy into its block and walks each solid's tree. Every node, hull and triangle that is met is charged to the
// checker's budget, so a tree whose nodes share children is refused before it has cost more than a few passes.
#include <mdlrt/loader/source/physics.hpp>

#include "resources/file_limit.hpp"
#include "source/file_checker.hpp"
#include "source/reading.hpp"

#include <cmath>

namespace mdlrt::source {
namespace phy {
namespace {

void check_position(const FileChecker& checker, const Position& position, const char* field) {
    const glm::vec3 inches = position.get();
    if (!std::isfinite(inches.x) || !std::isfinite(inches.y) || !std::isfinite(inches.z))
        checker.refuse(ErrorCode::malformed, &position, field, "not finite");
}

void check_hull(FileChecker& checker, const Hull& hull) {
    checker.claim(&hull.triangle_count, checker.offset_of(&hull + 1), hull.triangle_count, sizeof(Triangle),
                  "hull.triangles");
    if (!hull.points) checker.refuse(ErrorCode::out_of_bounds, &hull.points, "hull.points", "has no offset");
    for (const Triangle& triangle : hull.triangles()) {
        for (const Triangle::Corner& corner : triangle.corners) {
            checker.optional(hull.points, corner.point + 1U, "hull.points");
            check_position(checker, hull.points()[corner.point].position, "point");
        }
    }
}

std::vector<const Hull*> checked_leaves(FileChecker& checker, const Surface& surface) {
    std::vector<const Hull*> hulls;
    std::vector<const Node*> pending{checker.array(surface.root, 1, "surface.root").data()};
    while (!pending.empty()) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (!node.right) {
            hulls.push_back(checker.array(node.hull, 1, "node.hull").data());
            check_hull(checker, *hulls.back());
            continue;
        }
        if (node.right.offset < 0) checker.refuse(ErrorCode::cycle, &node, "node.right", "leads back up the tree");
        pending.push_back(checker.array(node.right, 1, "node.right").data());
        checker.claim(&node, checker.offset_of(&node + 1), 1, sizeof(Node), "node.left");
        pending.push_back(&node + 1);
    }
    return hulls;
}

/// `solid` is all that follows `size`.
const Surface& checked_surface(const FileChecker& checker, const I32& size, std::span<const std::byte> solid) {
    const auto* const header = at_offset<SolidHeader>(solid.data(), 0);
    const bool has_header = solid.size() >= sizeof *header && header->id.get() == "VPHY";
    if (has_header && header->version != SolidHeader::known_version) {
        checker.refuse(ErrorCode::unsupported, &header->version, "solid.version",
                       fmt::format("a solid of version {:#x}; only {:#x} is supported", header->version.get(),
                                   SolidHeader::known_version));
    }
    if (has_header && header->kind != 0) {
        checker.refuse(ErrorCode::unsupported, &header->kind, "solid.kind",
                       fmt::format("a solid of kind {}; only 0, convex pieces, is supported", header->kind.get()));
    }
    if (has_header) solid = solid.subspan(sizeof *header);
    if (solid.size() < sizeof(Surface))
        checker.refuse(ErrorCode::truncated, &size, "solid.size", "the solid is too short to hold a surface");

    const Surface& surface = *at_offset<Surface>(solid.data(), 0);
    if (!has_header && surface.id.get() != "IVPS")
        checker.refuse(ErrorCode::unsupported, &surface, "solid.id", "the solid is marked neither VPHY nor IVPS");
    check_position(checker, surface.centre_of_mass, "surface.centre_of_mass");
    return surface;
}

}  // namespace
}  // namespace phy

Result<PhysicsImage> PhysicsImage::load(const Arena& arena, const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<PhysicsImage> {
        require_header<phy::Header>(file);
        require_file_bytes(file.size(), options.limits.file_bytes);
        PhysicsImage image;
        image.block_ = detail::take(arena.allocate(static_cast<std::size_t>(file.size())));
        const std::span bytes{image.block_.data(), static_cast<std::size_t>(file.size())};
        detail::take(file.read(0, bytes));

        const phy::Header& header = image.header();
        if (header.size != std::int32_t{sizeof header})
            refuse(ErrorCode::unsupported, file, "header.size", 0, describe_impostor(file, "a .phy"));
        FileChecker checker{file.origin(), bytes, sizeof header};
        std::span<const std::byte> rest = bytes.subspan(sizeof header);
        for (std::uint64_t left = checker.count(header.solid_count, "header.solid_count"); left != 0; --left) {
            checker.claim(&header.solid_count, checker.offset_of(rest.data()), 1, sizeof(I32), "header.solid_count");
            const I32& size = *at_offset<I32>(rest.data(), 0);
            rest = rest.subspan(sizeof size);
            if (checker.count(size, "solid.size") > rest.size()) {
                checker.refuse(ErrorCode::truncated, &size, "solid.size",
                               fmt::format("truncated: it needs {} bytes, and {} are left", size.get(), rest.size()));
            }
            const phy::Surface& surface = phy::checked_surface(checker, size, rest.first(size));
            image.solids_.push_back({&surface, phy::checked_leaves(checker, surface)});
            rest = rest.subspan(size);
        }
        const std::string_view text{at_offset<char>(rest.data(), 0), rest.size()};
        image.text_ = text.substr(0, text.find('\0'));
        return image;
    });
}

}  // namespace mdlrt::source
