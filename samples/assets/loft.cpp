#include "loft.hpp"

#include "paint.hpp"

namespace mdlrt::samples {
namespace {

/// A Catmull-Rom curve through one property of the rings.
template <class T>
T through(const std::vector<Ring>& rings, T Ring::*property, float along) {
    const int last = static_cast<int>(rings.size()) - 1;
    const float place = along * static_cast<float>(last);
    const int span = std::clamp(static_cast<int>(place), 0, last - 1);
    const auto value = [&](int offset) { return rings[std::clamp(span + offset, 0, last)].*property; };
    const T a = value(-1), b = value(0), c = value(1), d = value(2);
    const float t = place - static_cast<float>(span);
    return b + 0.5f * t * (c - a + t * (2.0f * a - 5.0f * b + 4.0f * c - d + t * (3.0f * (b - c) + d - a)));
}

}  // namespace

Spot Loft::spot(glm::vec2 uv) const {
    const glm::vec2 out = through(rings, &Ring::radii, uv.y) * glm::vec2{std::sin(tau * uv.x), -std::cos(tau * uv.x)};
    const glm::vec3 centre = through(rings, &Ring::centre, uv.y);
    const Spot plain{uv, centre + (axis == upwards ? glm::vec3{out, 0} : glm::vec3{-out.x, 0, out.y})};
    return {uv, shape != nullptr ? shape(plain) : plain.at};
}

glm::vec3 Loft::normal(glm::vec2 uv) const {
    uv.y = std::clamp(uv.y, 0.02f, 0.98f);  // A closed end has no width to measure.
    const auto slope = [&](glm::vec2 step) { return glm::dvec3{spot(uv + step).at - spot(uv - step).at}; };
    return glm::normalize(glm::cross(slope({0.01f, 0}), slope({0, 0.01f})));
}

Loft ellipsoid(glm::vec3 centre, glm::vec3 radii) {
    Loft loft;
    for (const float turn : {0.0f, 0.125f, 0.25f, 0.375f, 0.5f}) {
        loft.rings.push_back(
            {centre - glm::vec3{0, 0, radii.z * std::cos(tau * turn)}, glm::vec2{radii} * std::sin(tau * turn)});
    }
    return loft;
}

void tessellate(const Loft& loft, glm::ivec2 quads, float side, odyssey::MeshDesc& mesh) {
    const glm::vec3 mirror{side, 1, 1};
    for (int row = 0; row <= quads.y; ++row) {
        for (int column = 0; column <= quads.x; ++column) {
            const auto here = static_cast<std::uint32_t>(mesh.positions.size());
            const glm::vec2 uv = glm::vec2{column, row} / glm::vec2{quads};
            mesh.positions.push_back(loft.spot(uv).at * mirror);
            mesh.normals.push_back(loft.normal(uv) * mirror);
            mesh.uvs.push_back(uv);
            if (row == 0 || column == 0) continue;
            std::uint32_t before = here - 1, below = before - static_cast<std::uint32_t>(quads.x);
            const std::uint32_t opposite = below - 1;
            if (side < 0) std::swap(before, below);
            mesh.triangles.push_back({{opposite, below, here}});
            mesh.triangles.push_back({{opposite, here, before}});
        }
    }
}

}  // namespace mdlrt::samples
