// Puts the warden together: skeleton, skin, texture atlas, levels of detail and supermodel.
#include "warden.hpp"

#include <glm/common.hpp>

#include <map>

namespace mdlrt::samples {
namespace warden {

const std::array<Joint, bone_count>& skeleton() {
    static const std::array<Joint, bone_count> joints = [] {
        std::array<Joint, bone_count> all{{{"pelvis_g", -1, {0, 0, 0.98f}},
                                           {"torso_g", pelvis, {0, 0, 1.09f}},
                                           {"chest_g", torso, {0, 0, 1.27f}},
                                           {"neck_g", chest, {0, -0.01f, 1.5f}},
                                           {"head_g", neck, {0, 0, 1.58f}},
                                           {"rbicep_g", chest, {0.19f, -0.005f, 1.42f}},
                                           {"rforearm_g", arm, {0.25f, -0.02f, 1.15f}},
                                           {"rhand_g", forearm, {0.29f, 0.01f, 0.91f}},
                                           {"rthigh_g", pelvis, {0.09f, 0, 0.93f}},
                                           {"rshin_g", thigh, {0.1f, 0.02f, 0.51f}},
                                           {"rfoot_g", shin, {0.105f, -0.015f, 0.09f}}}};
        for (const Bone bone : {arm, forearm, hand, thigh, shin, foot}) {
            const Joint& right = all[bone];
            all[sided(bone, -1)] = {'l' + right.name.substr(1), sided(static_cast<Bone>(right.parent), -1),
                                    right.at * glm::vec3{-1, 1, 1}};
        }
        all[lantern] = {"lantern", sided(hand, -1), {-0.295f, 0.02f, 0.81f}};
        return all;
    }();
    return joints;
}

namespace {

using namespace odyssey;

// Each part is painted in one cell of the texture, inside a margin that keeps filtering off its neighbours.
constexpr int cells_across = 5;
constexpr float margin = 0.05f;

glm::vec2 atlas_uv(int cell, glm::vec2 uv) {
    return (glm::vec2{cell % cells_across, cell / cells_across} + margin + uv * (1 - 2 * margin)) / float{cells_across};
}

glm::vec4 atlas_colour(const std::vector<Part>& all, glm::vec2 point) {
    const glm::ivec2 cell{point * float{cells_across}};
    const std::size_t index = static_cast<std::size_t>(cell.y) * cells_across + static_cast<std::size_t>(cell.x);
    if (index >= all.size()) return {0.2f, 0.2f, 0.2f, 1};
    const glm::vec2 uv = (glm::fract(point * float{cells_across}) - margin) / (1 - 2 * margin);
    return {all[index].paint(all[index].loft.spot({glm::fract(uv.x), glm::clamp(uv.y, 0.0f, 1.0f)})), 1};
}

void add_part(const Part& part, int cell, int level, float side, MeshDesc& mesh) {
    const int spans = static_cast<int>(part.loft.rings.size()) - 1;
    const glm::ivec2 quads[] = {{part.around, spans * 3},
                                {std::max(part.around / 2, 6), spans},
                                {std::max(part.around / 8 * 2, 4), spans > 4 ? (spans + 1) * 2 / 3 : spans}};
    const std::size_t first = mesh.positions.size();
    tessellate(part.loft, quads[level], side, mesh);
    for (std::size_t i = first; i < mesh.positions.size(); ++i) {
        glm::vec3& at = mesh.positions[i];
        mesh.uvs[i] = atlas_uv(cell, mesh.uvs[i]);
        if (part.weigh == nullptr) continue;
        VertexWeights& weights = mesh.skin.weights.emplace_back(part.weigh(at * glm::vec3{side, 1, 1}));
        for (std::uint32_t& bone : weights.bones)
            bone = sided(static_cast<Bone>(bone), side);
    }
}

ModelDesc rig(const std::string& name) {
    ModelDesc model{.name = name, .class_flags = class_flag::character, .nodes = {{.name = name}}};
    const auto add = [&](std::string node, int parent, glm::vec3 at, glm::quat orientation = {1.0F, glm::vec3{0.0F}}) {
        model.nodes.push_back({.name = std::move(node),
                               .parent = parent < 0 ? name : skeleton()[parent].name,
                               .position = parent < 0 ? at : at - skeleton()[parent].at,
                               .orientation = orientation});
    };
    for (const Joint& joint : skeleton())
        add(joint.name, joint.parent, joint.at);
    const glm::quat grip{0.7071068f, glm::vec3{-0.7071068f, 0, 0}};  // A held weapon's +Z points ahead of the fist.
    add("rhand", hand, {0.295f, 0.02f, 0.83f}, grip);
    add("lhand", sided(hand, -1), {-0.295f, 0.02f, 0.83f}, grip);
    add("headhook", neck, skeleton()[head].at);
    add("impact", chest, {0, 0.12f, 1.3f});
    add("camerahook", -1, {0, 0, 1.68f});
    return model;
}

/// A skin casts no shadow in KotOR, so each bone carries a hidden, rigid piece of it that does. The pieces overlap,
/// lest the shadow crack at the joints.
void add_shadow_casters(const MeshDesc& skin, ModelDesc& model) {
    constexpr float least_share = 0.25f;
    for (std::uint32_t bone = 0; bone < skeleton().size(); ++bone) {
        const Joint& joint = skeleton()[bone];
        MeshDesc piece{.render = false};
        std::map<std::uint32_t, std::uint32_t> rows;
        for (TriangleDesc triangle : skin.triangles) {
            const VertexWeights& first = skin.skin.weights[triangle.vertices[0]];
            float share = 0;
            for (std::size_t slot = 0; slot < first.bones.size(); ++slot)
                share += first.bones[slot] == bone ? first.weights[slot] : 0;
            if (share < least_share) continue;
            for (std::uint32_t& vertex : triangle.vertices) {
                const auto [row, fresh] = rows.try_emplace(vertex, static_cast<std::uint32_t>(rows.size()));
                if (fresh) piece.positions.push_back(skin.positions[vertex] - joint.at);
                vertex = row->second;
            }
            piece.triangles.push_back(triangle);
        }
        if (piece.triangles.empty()) continue;
        model.nodes.push_back(
            {.name = joint.name + "_shadow", .parent = joint.name, .type = NodeType::trimesh, .mesh = piece});
    }
}

ModelDesc body(const std::string& name, const std::vector<Part>& all, int level) {
    MeshDesc skin{.texture = "warden", .diffuse = glm::vec3{1}, .ambient = glm::vec3{1}};
    MeshDesc frame = skin, glass = skin, coarse;
    glass.self_illumination = glm::vec3{1};
    for (const Joint& joint : skeleton())
        skin.skin.bones.push_back(joint.name);
    for (int cell = 0; cell < static_cast<int>(all.size()); ++cell) {
        const Part& part = all[cell];
        if (level > part.last_level) continue;
        MeshDesc& mesh = part.weigh != nullptr ? skin : part.glows ? glass : frame;
        add_part(part, cell, level, 1, mesh);
        if (part.paired) add_part(part, cell, level, -1, mesh);
        const int shadow_level = std::max(level, 1);
        if (part.weigh == nullptr || shadow_level > part.last_level) continue;
        add_part(part, cell, shadow_level, 1, coarse);
        if (part.paired) add_part(part, cell, shadow_level, -1, coarse);
    }
    ModelDesc model = rig(name);
    model.supermodel = "s_warden";
    model.nodes.push_back({.name = "lantern_frame", .parent = "lantern", .type = NodeType::trimesh, .mesh = frame});
    model.nodes.push_back({.name = "lantern_glass", .parent = "lantern", .type = NodeType::trimesh, .mesh = glass});
    model.nodes.push_back({.name = "body", .type = NodeType::skin, .mesh = skin});
    add_shadow_casters(coarse, model);
    return model;
}

Numbering save(const Folder& folder, const ModelDesc& model, const Numbering& supermodel = {}) {
    const Result<WrittenModel> written = write_model(model, supermodel);
    if (!written) throw std::runtime_error{to_string(written.error())};
    folder.write(model.name + ".mdl", written->mdl);
    folder.write(model.name + ".mdx", written->mdx);
    return written->numbering;
}

}  // namespace
}  // namespace warden

void write_warden(const Folder& folder) {
    using namespace warden;
    ModelDesc supermodel = rig("s_warden");
    supermodel.animations = {idle(), walk(), idle()};
    supermodel.animations.back().name = "default";  // What a reference node plays.
    const Numbering numbering = save(folder, supermodel);
    const std::vector<Part> all = parts();
    save(folder, body("warden", all, 0), numbering);
    save(folder, body("warden_x", all, 1), numbering);
    save(folder, body("warden_z", all, 2), numbering);
    folder.write_tga("warden.tga", {1024, 1024}, [&](glm::vec2 point) { return atlas_colour(all, point); });
}

}  // namespace mdlrt::samples
