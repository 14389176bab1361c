#include "convert/source_physics.hpp"

#include "convert/source_builder.hpp"

#include <mdlrt/loader/source/physics.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <climits>
#include <stdexcept>

namespace mdlrt::convert {
namespace {

namespace phy = source::phy;

struct MassProperties {
    float volume = 0;
    glm::vec3 centre{0};
};

/// Adds up the signed tetrahedra between the origin and each triangle.
MassProperties mass_properties(const SolidDesc& solid) {
    MassProperties sum;
    for (const HullDesc& hull : solid.hulls) {
        for (const auto& corners : hull.triangles) {
            const glm::vec3 a = hull.points.at(corners[0]), b = hull.points.at(corners[1]),
                            c = hull.points.at(corners[2]);
            const float volume = glm::dot(a, glm::cross(b, c)) / 6;
            sum.volume += volume;
            sum.centre += (a + b + c) / 4.0F * volume;
        }
    }
    if (sum.volume != 0) sum.centre /= sum.volume;
    return sum;
}

/// The hulls, and then the points that they share.
std::vector<phy::Hull*> write_hulls(FileBuilder& file, const SolidDesc& solid) {
    std::vector<phy::Hull*> hulls;
    std::vector<glm::vec3> points;
    for (const HullDesc& hull : solid.hulls) {
        if (std::max(points.size() + hull.points.size(), hull.triangles.size()) > INT16_MAX)
            throw std::runtime_error{"solid '" + solid.name + "' has too many points or triangles"};
        hulls.push_back(file.add<phy::Hull>(1).data());
        hulls.back()->triangle_count = static_cast<std::uint16_t>(hull.triangles.size());
        phy::Triangle* triangle = file.add<phy::Triangle>(hull.triangles.size()).data();
        for (const auto& corners : hull.triangles) {
            for (std::size_t corner = 0; corner < corners.size(); ++corner)
                triangle->corners[corner].point = static_cast<std::uint16_t>(points.size() + corners[corner]);
            ++triangle;
        }
        points.insert(points.end(), hull.points.begin(), hull.points.end());
    }
    const std::span<phy::Point> records = file.add<phy::Point>(points.size());
    for (std::size_t point = 0; point < points.size(); ++point)
        records[point].position.set(points[point]);
    for (phy::Hull* const hull : hulls)
        file.point(hull->points, records.data());
    return hulls;
}

/// Returns the root.
phy::Node& write_hull_tree(FileBuilder& file, std::span<phy::Hull* const> hulls) {
    phy::Node& node = file.add<phy::Node>(1).front();
    if (hulls.size() == 1) {
        file.point(node.hull, hulls.front());
    } else {
        write_hull_tree(file, hulls.first(hulls.size() / 2));
        file.point(node.right, &write_hull_tree(file, hulls.subspan(hulls.size() / 2)));
    }
    return node;
}

void write_solid(FileBuilder& file, const SolidDesc& solid) {
    if (solid.hulls.empty()) throw std::runtime_error{"solid '" + solid.name + "' has no hull"};
    I32& size = file.add<I32>(1).front();
    phy::SolidHeader& header = file.add<phy::SolidHeader>(1).front();
    header.id.set("VPHY");
    header.version = phy::SolidHeader::known_version;
    phy::Surface& surface = file.add<phy::Surface>(1).front();
    surface.id.set("IVPS");
    surface.centre_of_mass.set(mass_properties(solid).centre);
    file.point(surface.root, &write_hull_tree(file, write_hulls(file, solid)));

    const std::byte* const end = file.add_bytes(0);
    size = file.distance(&header, end);
    header.surface_size = file.distance(&surface, end);
    surface.deviation_and_size = static_cast<std::uint32_t>(header.surface_size) << CHAR_BIT;
}

std::string physics_text(const PhysicsDesc& physics) {
    std::string text;
    const auto add = [&](std::string_view key, const auto& value) {
        text += fmt::format("\"{}\" \"{}\"\n", key, value);
    };
    for (std::size_t index = 0; index < physics.solids.size(); ++index) {
        const SolidDesc& solid = physics.solids[index];
        text += "solid {\n";
        add("index", index);
        add("name", solid.name);
        if (!solid.parent.empty()) add("parent", solid.parent);
        add("mass", solid.mass);
        add("surfaceprop", solid.surface);
        add("damping", solid.damping);
        add("rotdamping", solid.rotation_damping);
        add("volume", mass_properties(solid).volume);
        text += "}\n";
    }
    for (const JointDesc& joint : physics.joints) {
        text += "ragdollconstraint {\n";
        add("parent", joint.parent);
        add("child", joint.child);
        for (int axis = 0; axis < 3; ++axis) {
            const std::string letter(1, "xyz"[axis]);
            add(letter + "min", joint.min[axis]);
            add(letter + "max", joint.max[axis]);
            add(letter + "friction", joint.friction[axis]);
        }
        text += "}\n";
    }
    return text + physics.other_blocks;
}

}  // namespace

HullDesc box_hull(const glm::vec3& min, const glm::vec3& max) {
    HullDesc box;
    for (const float z : {min.z, max.z})
        box.points.insert(box.points.end(),
                          {{min.x, min.y, z}, {max.x, min.y, z}, {max.x, max.y, z}, {min.x, max.y, z}});
    box.triangles = {{0, 2, 1}, {0, 3, 2}, {4, 5, 6}, {4, 6, 7}, {0, 1, 5}, {0, 5, 4},
                     {1, 2, 6}, {1, 6, 5}, {2, 3, 7}, {2, 7, 6}, {3, 0, 4}, {3, 4, 7}};
    return box;
}

Bytes write_phy(const PhysicsDesc& physics) {
    FileBuilder file;
    phy::Header& header = file.add<phy::Header>(1).front();
    header.size = sizeof header;
    header.solid_count = static_cast<std::int32_t>(physics.solids.size());
    header.checksum = physics.checksum;
    for (const SolidDesc& solid : physics.solids)
        write_solid(file, solid);
    const std::string text = physics_text(physics);
    text.copy(file.add<char>(text.size() + 1).data(), text.size());
    return file.finish();
}

}  // namespace mdlrt::convert
