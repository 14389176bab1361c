#include "source_sample.hpp"

#include "paint.hpp"

namespace mdlrt::samples::owl {
namespace {

using convert::MeshDesc;
using convert::VertexDesc;
using Bones = std::vector<VertexDesc::Influence>;

constexpr int lod_count = 3;
constexpr float sides[] = {1, -1};

int twin(Bone bone, float side) {
    return bone + (side < 0 ? 1 : 0);
}

/// Adds a grid of vertices. Each coarser LOD uses every second line of the one before.
void add_grid(MeshDesc& mesh, glm::ivec2 quads, float side, const std::function<VertexDesc(glm::vec2)>& vertex_at) {
    const auto first = static_cast<int>(mesh.vertices.size());
    for (int row = 0; row <= quads.y; ++row) {
        for (int column = 0; column <= quads.x; ++column) {
            const glm::vec2 uv = glm::vec2{column, row} / glm::vec2{quads};
            VertexDesc vertex = vertex_at(uv);
            vertex.position = to_source(vertex.position, side);
            vertex.normal = to_source(vertex.normal, side);
            vertex.uv = {uv.x, 1 - uv.y};
            mesh.vertices.push_back(vertex);
        }
    }
    mesh.lods.resize(lod_count);
    for (int lod = 0, step = 1; lod < lod_count; ++lod, step *= 2) {
        const int up = step * (quads.x + 1), left = side > 0 ? up : step, right = side > 0 ? step : up;
        for (int row = 0; row < quads.y; row += step) {
            for (int column = 0; column < quads.x; column += step) {
                for (const int corner : {0, left, up + step, 0, up + step, right})
                    mesh.lods[lod].push_back(static_cast<std::uint16_t>(first + row * (quads.x + 1) + column + corner));
            }
        }
    }
}

/// Bone `upper` moves what is above `height`, and `lower` what is below, with a soft joint between.
struct Joint {
    int upper = 0, lower = upper;
    float height = 0;

    [[nodiscard]] Bones at(glm::vec3 point) const {
        const float share = ramp(height - 1.5f, height + 1.5f, point.z);
        return upper == lower ? Bones{{upper, 1}} : Bones{{upper, share}, {lower, 1 - share}};
    }
};

void add_loft(MeshDesc& mesh, const Loft& loft, glm::ivec2 quads, Joint joint, float side = 1) {
    add_grid(mesh, quads, side, [&](glm::vec2 uv) {
        const glm::vec3 point = loft.spot(uv).at;
        return VertexDesc{.position = point, .normal = loft.normal(uv), .bones = joint.at(point)};
    });
}

Loft upright(std::vector<Ring> rings) {
    return {Loft::upwards, std::move(rings)};
}

MeshDesc breast_mesh() {
    MeshDesc mesh{breast};
    const Loft trunk = upright({{{0, -0.4f, 6.7f}, {0, 0}},
                                {{0, -0.3f, 7.4f}, {2.6f, 2.5f}},
                                {{0, 0, 9.6f}, {4.2f, 3.9f}},
                                {{0, 0.2f, 12.5f}, {4.6f, 4.3f}},
                                {{0, 0.2f, 15.3f}, {4.1f, 3.8f}},
                                {{0, 0.2f, 17.5f}, {3.1f, 2.9f}},
                                {{0, 0.2f, 18.5f}, {0, 0}}});
    add_loft(mesh, trunk, {32, 24}, {body});
    return mesh;
}

MeshDesc wing_mesh() {
    MeshDesc mesh{wing};
    const Loft feathers = upright({{{3.0f, -3.9f, 6.2f}, {0, 0}},
                                   {{4.1f, -2.1f, 8.8f}, {0.4f, 2.0f}},
                                   {{4.7f, -0.7f, 12.3f}, {0.7f, 3.1f}},
                                   {{4.2f, -0.2f, 15.3f}, {0.8f, 2.4f}},
                                   {{3.3f, 0, 16.9f}, {0, 0}}});
    const Loft ear = upright({{{2.3f, 0.9f, 20.6f}, {1.3f, 0.9f}},
                              {{3.0f, 0.9f, 22.2f}, {1.0f, 0.6f}},
                              {{3.8f, 0.7f, 23.5f}, {0.5f, 0.3f}},
                              {{4.7f, 0.4f, 24.5f}, {0, 0}}});
    for (const float side : sides) {
        add_loft(mesh, feathers, {16, 16}, {twin(shoulder, side), twin(wrist, side), 12}, side);
        add_loft(mesh, ear, {12, 8}, {twin(tuft, side), head, 21.5f}, side);
    }
    const Loft fan = upright({{{0, -6.9f, 5.6f}, {0, 0}},
                              {{0, -6.2f, 6.2f}, {2.1f, 0.6f}},
                              {{0, -4.3f, 8.1f}, {1.9f, 0.9f}},
                              {{0, -2.4f, 10.6f}, {1.2f, 0.8f}}});
    add_loft(mesh, fan, {16, 8}, {body, tail, 9});
    return mesh;
}

MeshDesc horn_mesh() {
    MeshDesc mesh{horn};
    const Loft beak = upright({{{0, 4.9f, 16.8f}, {0, 0}},
                               {{0, 5.0f, 17.6f}, {0.38f, 0.38f}},
                               {{0, 4.55f, 18.4f}, {0.62f, 0.7f}},
                               {{0, 4.0f, 19.2f}, {0, 0}}});
    add_loft(mesh, beak, {12, 8}, {head});
    for (const float side : sides) {
        for (const float spread : {-0.66f, 0.0f, 0.66f}) {
            const Loft toe = ellipsoid({1.4f + spread, 2.1f - 0.3f * std::abs(spread), 6.45f}, {0.37f, 1.2f, 0.5f});
            add_loft(mesh, toe, {12, 8}, {body}, side);
        }
    }
    return mesh;
}

/// A cap over the eye. A flex moves vertices in a straight line, so three take turns to keep the lid on the ball.
void add_lid(MeshDesc& mesh, float side) {
    constexpr int stages = 3;
    const auto direction = [](glm::vec2 uv, int stage) {
        const float from_top = (1 - uv.y) * glm::radians(58.0f + 27.0f * static_cast<float>(stage));
        return glm::vec3{glm::vec2{std::sin(tau * uv.x), -std::cos(tau * uv.x)} * std::sin(from_top),
                         std::cos(from_top)};
    };
    constexpr float radius = eye_radius * 1.07f;
    mesh.flexes.resize(stages);
    add_grid(mesh, {24, 12}, side, [&](glm::vec2 uv) {
        for (int stage = 0; stage < stages; ++stage) {
            const glm::vec3 turn = to_source(direction(uv, stage + 1) - direction(uv, stage), side);
            const float start = static_cast<float>(stage) / stages;
            mesh.flexes[stage].ramp = {start, start + 1.0f / stages, 10, 11};
            mesh.flexes[stage].deltas.push_back({static_cast<int>(mesh.vertices.size()), turn * radius, turn});
        }
        return VertexDesc{
            .position = eye_centre + direction(uv, 0) * radius, .normal = direction(uv, 0), .bones = {{head, 1}}};
    });
}

convert::SubmodelDesc bird() {
    MeshDesc skull{face}, lids{wing};
    add_loft(skull, head_shape(), {40, 24}, {head});
    convert::SubmodelDesc model{"owl"};
    for (const float side : sides) {
        add_lid(lids, side);
        MeshDesc ball{.skin_column = eye, .eyeball = static_cast<int>(model.eyeballs.size())};
        add_loft(ball, ellipsoid(eye_centre, glm::vec3{eye_radius}), {24, 16}, {head}, side);
        model.meshes.push_back(ball);
        model.eyeballs.push_back({.bone = head,
                                  .centre = to_source(eye_centre, side),
                                  .radius = eye_radius,
                                  .iris_scale = 1 / 2.8f,
                                  .spread = 0.12f * side});
    }
    // The lids take the plain colour at the top of the wings' texture.
    for (VertexDesc& vertex : lids.vertices)
        vertex.uv = {0.5f, 0.03f};
    model.meshes.insert(model.meshes.end(), {breast_mesh(), skull, lids, wing_mesh(), horn_mesh()});
    return model;
}

}  // namespace

Loft head_shape() {
    return ellipsoid({0, 0.4f, 19}, {4.8f, 4.1f, 3.8f});
}

Loft stump_shape() {
    Loft stump = upright({{{0, 0, 0}, {5.2f, 5.2f}},
                          {{0, 0, 0.9f}, {4.4f, 4.4f}},
                          {{0, 0, 2.6f}, {3.9f, 3.9f}},
                          {{0, 0, 5.4f}, {3.9f, 3.9f}},
                          {{0, 0, 5.95f}, {3.7f, 3.7f}},
                          {{0, 0, 6}, {2, 2}},
                          {{0, 0, 6}, {0, 0}}});
    stump.shape = [](const Spot& spot) {
        const float roots = 1 + 0.2f * ramp(0.4f, 0, spot.uv.y) * std::cos(5 * tau * spot.uv.x);
        return spot.at * glm::vec3{roots, roots, 1};
    };
    return stump;
}

std::vector<convert::BodyPartDesc> body_parts() {
    MeshDesc stump{bark};
    add_loft(stump, stump_shape(), {40, 24}, {root});
    return {{"bird", {bird()}}, {"perch", {{"stump", {stump}}, {"none"}}}};
}

}  // namespace mdlrt::samples::owl
