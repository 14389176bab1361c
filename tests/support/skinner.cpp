// Works in GLM's 4x4 matrices, and so shares no arithmetic with the engine.
#include "support/skinner.hpp"

#include "support/results.hpp"

#include <mdlrt/engine/source/controls.hpp>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <utility>

namespace mdlrt::test {
namespace {

using Baked = BakedTrack::Property;
using Matrices = std::vector<glm::mat4>;

template <class Vector>
bool all_finite(const std::vector<Vector>& vectors) {
    const auto* const first = reinterpret_cast<const float*>(vectors.data());
    return std::all_of(first, first + std::span{vectors}.size_bytes() / sizeof(float),
                       [](float number) { return std::isfinite(number); });
}

template <class Index>
bool all_below(const std::vector<Index>& indices, std::size_t count) {
    return indices.empty() || *std::max_element(indices.data(), indices.data() + indices.size()) < count;
}

void check_mesh_data(const Model& model, const MeshData& mesh, std::size_t materials) {
    const std::size_t vertices = mesh.positions.size();
    const auto sound = [&](const auto&... arrays) {
        return (((arrays.empty() || arrays.size() == vertices) && all_finite(arrays)) && ...);
    };
    demand(sound(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.lightmap_uvs, mesh.weights),
           "an attribute is finite, and has an entry for each vertex");
    demand(mesh.joints.size() == mesh.weights.size() && mesh.joint_nodes.size() == mesh.inverse_binds.size() &&
               all_finite(mesh.inverse_binds) && all_below(mesh.joint_nodes, model.nodes().size()),
           "a skin's tables agree");
    for (const glm::u16vec4& joints : mesh.joints)
        demand(std::max({joints.x, joints.y, joints.z, joints.w}) < mesh.joint_nodes.size(), "a joint is in the table");
    demand(all_below(mesh.indices, vertices), "an index names a vertex");
    for (const Submesh& submesh : mesh.submeshes) {
        const auto [first, count] = submesh.indices;
        demand(count != 0 && count % 3 == 0 && first + count <= mesh.indices.size(), "a submesh has whole triangles");
        demand(!submesh.materials.empty() && all_below(submesh.materials, materials), "a submesh wears a material");
    }
    for (const MorphTarget& target : mesh.morph_targets) {
        const std::vector<std::uint32_t>& moved = target.vertices;
        demand(all_below(moved, vertices) &&
                   std::adjacent_find(moved.begin(), moved.end(), std::greater_equal{}) == moved.end() &&
                   target.positions.size() == moved.size() && target.normals.size() == moved.size() &&
                   all_finite(target.positions) && all_finite(target.normals),
               "a morph target has one finite offset for each of its vertices");
    }
}

void check_baked(const Model& model, const BakedClip& clip) {
    const std::size_t keys = clip.times.size();
    demand(keys != 0 &&
               std::adjacent_find(clip.times.begin(), clip.times.end(), std::greater_equal{}) == clip.times.end(),
           "times rise");
    demand(all_finite(clip.root_motion) && (clip.root_motion.empty() || clip.root_motion.size() == keys),
           "root motion is finite, and has a key for each time");
    for (const BakedTrack& track : clip.tracks) {
        demand(track.node < model.nodes().size() && all_finite(track.values) &&
                   (track.values.size() == track.width || track.values.size() == keys * track.width),
               "a track is finite, and has one key or one for each time");
    }
}

/// Gives a clip of any length four keys, none on a round time.
BakeOptions few_keys(const ClipInfo& clip) {
    return {clip.duration > 0.001F ? 2.7F / clip.duration : 30.0F};
}

const float* key_of(const BakedTrack& track, std::size_t key) {
    return &track.values[track.values.size() == track.width ? 0 : key * track.width];
}

glm::mat4 matrix_of(const Transform& transform) {
    return glm::scale(glm::translate(glm::mat4{1}, transform.position) * glm::mat4_cast(transform.orientation),
                      glm::vec3{transform.scale});
}

/// Every `step`th of so many is enough, and keeps a run over real models short.
std::size_t step_through(std::size_t count) {
    constexpr std::size_t enough = 24;
    return count / enough + 1;
}

/// A model as its parts say that it stands, at one key of a clip.
class PosedParts {
public:
    PosedParts(const Model& model, const BakedClip& clip, std::size_t key) : animated_(model.nodes().size()) {
        std::vector<Transform> locals = must(local_rest_pose(model));
        for (const BakedTrack& track : clip.tracks) {
            const float* const v = key_of(track, key);
            if (track.property == Baked::position) locals[track.node].position = {v[0], v[1], v[2]};
            if (track.property == Baked::orientation)
                locals[track.node].orientation = {v[3], glm::vec3{v[0], v[1], v[2]}};
            if (track.property == Baked::scale) locals[track.node].scale = v[0];
            if (track.property == Baked::vertex_positions) animated_[track.node] = v;
        }
        for (Transform local : locals) {
            const int parent = model.nodes()[nodes.size()].parent;
            nodes.push_back(parent < 0 ? matrix_of(local) : nodes[parent] * matrix_of(local));
            scaled_ = std::exchange(local.scale, 1.0F) != 1.0F || scaled_;
            unscaled_.push_back(parent < 0 ? matrix_of(local) : unscaled_[parent] * matrix_of(local));
        }
    }

    bool moves_vertices_of(const MeshData& mesh) const { return mesh.node >= 0 && animated_[mesh.node] != nullptr; }

    /// `morphs` has a weight for each target.
    glm::vec3 vertex(const MeshData& mesh, std::span<const float> morphs, std::uint32_t index) const {
        glm::vec4 point{mesh.positions[index], 1};
        if (moves_vertices_of(mesh)) std::copy_n(animated_[mesh.node] + 3 * std::size_t{index}, 3, &point.x);
        for (std::size_t number = 0; number < morphs.size(); ++number) {
            if (morphs[number] == 0) continue;
            const MorphTarget& target = mesh.morph_targets[number];
            const auto moved = std::lower_bound(target.vertices.begin(), target.vertices.end(), index);
            if (moved != target.vertices.end() && *moved == index)
                point += glm::vec4{morphs[number] * target.positions[moved - target.vertices.begin()], 0};
        }
        if (mesh.joints.empty()) return nodes[mesh.node] * point;

        glm::vec4 sum{0};
        for (int slot = 0; slot < 4; ++slot) {
            const std::size_t joint = mesh.joints[index][slot];
            const auto& [x, y, z] = mesh.inverse_binds[joint].rows;
            const glm::vec4 bound{glm::dot(x, point), glm::dot(y, point), glm::dot(z, point), 1};
            sum += mesh.weights[index][slot] * ((scaled_ ? unscaled_ : nodes)[mesh.joint_nodes[joint]] * bound);
        }
        return scaled_ ? nodes[mesh.node] * glm::inverse(unscaled_[mesh.node]) * sum : sum;
    }

    Matrices nodes;  ///< In model space.

private:
    std::vector<const float*> animated_;  ///< For each node, the clip's positions of its vertices, or null.
    Matrices unscaled_;
    bool scaled_ = false;
};

class Comparison {
public:
    explicit Comparison(const ModelRef& model) : handle_(model), model_(*model), size_(model->bounds().radius()) {
        for (std::size_t mesh = 0; mesh < model_.meshes().size(); ++mesh)
            meshes_.push_back(must(read_mesh(model_, mesh)));
        if (const auto* const valve = model_.as<source::Model>()) {
            for (const source::FlexController& controller : valve->image().header().flex_controllers())
                flex_names_.push_back(controller.name());
        }
    }

    /// `name` is empty for the rest pose.
    void compare(std::string_view name, const BakedClip& clip) {
        clip_name_ = name;
        const std::unique_ptr<Sampler> sampler = must(model_.bind(name));
        std::vector<Transform> pose(model_.nodes().size());
        for (std::size_t key = 0; key < clip.times.size(); ++key) {
            PosedParts posed{model_, clip, key};
            sampler->sample(clip.times[key], pose);
            compare_nodes(posed, pose);
            if (key != clip.times.size() / 2) continue;
            choose_flexes();
            compare_meshes(posed, pose);
            compare_drawing(posed, clip.times[key]);
            ++round_;
        }
    }

    std::size_t corners = 0;

private:
    void expect_near(const glm::vec3& found, const glm::vec3& expected, float size, const char* what,
                     std::string_view name) const {
        constexpr float tolerance = 1e-3F;
        const float stray = glm::distance(found, expected);
        if (stray <= tolerance * size) return;
        throw std::logic_error{fmt::format("in '{}', the parts put {} '{}' {} away", clip_name_, what, name, stray)};
    }

    /// Rounding grows with the model, and with how far it has gone.
    float size_at(const glm::vec3& point) const { return std::max({1.0F, size_, glm::length(point)}); }

    /// The first round has a neutral face.
    void choose_flexes() {
        flexes_.assign(flex_names_.size(), 0.0F);
        for (std::size_t index = 0; index < flexes_.size(); ++index)
            flexes_[index] = 0.3F * static_cast<float>((index + 1) * round_ % 4);
    }

    void compare_nodes(const PosedParts& posed, std::span<const Transform> pose) const {
        for (std::size_t node = 0; node < pose.size(); ++node) {
            const glm::mat4 expected = matrix_of(pose[node]);
            const std::string_view name = model_.nodes()[node].name;
            expect_near(posed.nodes[node][3], expected[3], size_at(expected[3]), "the node", name);
            for (int axis = 0; axis < 2; ++axis)
                expect_near(posed.nodes[node][axis], expected[axis], std::max(1.0F, pose[node].scale), "an axis of",
                            name);
        }
    }

    void compare_meshes(const PosedParts& posed, std::span<const Transform> pose) const {
        std::vector<source::Setting> settings;
        for (std::size_t index = 0; index < flexes_.size(); ++index)
            settings.push_back({flex_names_[index], flexes_[index]});
        for (std::size_t number = 0; number < meshes_.size(); ++number) {
            const MeshData& mesh = meshes_[number];
            std::vector<glm::vec3> expected(model_.meshes()[number].vertex_count);
            demand(expected.size() == mesh.positions.size(), "a mesh has the vertices that the model counts");
            // `Model::skin` knows nothing of a clip's vertices, so those are compared only as they are drawn.
            if (posed.moves_vertices_of(mesh)) continue;
            std::vector<float> morphs;
            if (settings.empty()) {
                model_.skin(number, pose, expected);
            } else {
                must(model_.as<source::Model>()->skin(number, pose, settings, expected));
                morphs = must(morph_weights(model_, number, flexes_, pose));
            }
            for (std::size_t index = 0; index < expected.size(); index += step_through(expected.size())) {
                expect_near(posed.vertex(mesh, morphs, static_cast<std::uint32_t>(index)), expected[index],
                            size_at(expected[index]), "a vertex of", mesh.name);
            }
        }
    }

    void compare_drawing(PosedParts& posed, float seconds) {
        Instance instance{handle_};
        if (!clip_name_.empty())
            must(instance.play(clip_name_, {.loop = false, .start = seconds, .transition = false}));
        auto* const valve = instance.as<source::Controls>();
        if (valve != nullptr) {
            valve->set_body(static_cast<int>(round_));
            valve->set_skin(static_cast<int>(round_));
            for (std::size_t index = 0; index < flexes_.size(); ++index)
                valve->set_flex(index, flexes_[index]);
        }
        instance.force_lod(static_cast<int>(round_) % model_.lod_count());
        instance.update(0);
        // A Source instance adds autoplay, bone controllers and IK to the clip.
        if (valve != nullptr)
            std::transform(instance.pose().begin(), instance.pose().end(), posed.nodes.begin(), matrix_of);

        DrawList list;
        instance.collect({}, list);
        for (const DrawItem& item : list.items) {
            demand(item.model != nullptr, "an item names its model");
            if (item.model != &model_ || item.mesh < 0) continue;
            const MeshData& mesh = meshes_.at(item.mesh);
            const Submesh& submesh = mesh.submeshes.at(item.submesh);
            const std::size_t skin = round_ < submesh.materials.size() ? round_ : 0;
            demand(mesh.drawn && item.node == mesh.node && submesh.lod == instance.lod() &&
                       item.material_index == static_cast<int>(submesh.materials[skin]),
                   "an item names its node, submesh and material");
            compare_item(posed, must(morph_weights(model_, item.mesh, flexes_, instance.pose())), list, item);
        }
    }

    void compare_item(const PosedParts& posed, std::span<const float> morphs, const DrawList& list,
                      const DrawItem& item) {
        const MeshData& mesh = meshes_[item.mesh];
        const Range indices = mesh.submeshes[item.submesh].indices;
        std::vector<StreamVertex> drawn(list.skin(item, {}));
        list.skin(item, drawn);
        demand(indices.count == (item.geometry != nullptr ? item.indices.count : drawn.size()), "an item is a submesh");
        for (std::size_t corner = 0; corner < indices.count; corner += step_through(indices.count)) {
            const std::size_t row =
                item.geometry != nullptr ? item.geometry->indices[item.indices.first + corner] : corner;
            expect_near(posed.vertex(mesh, morphs, mesh.indices[indices.first + corner]), drawn[row].position,
                        size_at(drawn[row].position), "a drawn corner of", mesh.name);
            ++corners;
        }
    }

    const ModelRef& handle_;
    const Model& model_;
    float size_;
    std::vector<MeshData> meshes_;
    std::vector<std::string_view> flex_names_;
    std::vector<float> flexes_;
    std::string_view clip_name_;
    std::size_t round_ = 0;  ///< Chooses the face, the body, the skin and the level of detail.
};

}  // namespace

void check_parts(const Model& model) {
    constexpr std::size_t most_meshes = 8, most_clips = 2;
    constexpr float flexes[] = {0.7F, NAN, -1e30F};
    const std::size_t materials = must(read_materials(model)).size();
    const std::vector<Transform> rest = must(local_rest_pose(model));
    demand(rest.size() == model.nodes().size() && all_finite(rest), "the rest pose is whole and finite");
    for (std::size_t index = 0; index < std::min(model.meshes().size(), most_meshes); ++index) {
        const Result<MeshData> mesh = read_mesh(model, index);
        demand(mesh || mesh.error().code == ErrorCode::limit_exceeded, "only its size stops a mesh being read");
        if (!mesh) continue;
        check_mesh_data(model, *mesh, materials);
        const std::vector<float> weights = must(morph_weights(model, index, flexes));
        demand(weights.size() == mesh->morph_targets.size() && all_finite(weights), "each morph target has a weight");
    }
    for (std::size_t clip = 0; clip < std::min(model.clips().size(), most_clips); ++clip) {
        if (const Result<BakedClip> baked = bake_clip(model, clip, few_keys(model.clips()[clip])))
            check_baked(model, *baked);
    }
}

std::size_t compare_parts(const ModelRef& model) {
    constexpr std::size_t most_clips = 3;
    Comparison comparison{model};
    comparison.compare({}, {.times = {0}});
    const std::span<const ClipInfo> clips = model->clips();
    for (std::size_t clip = 0; clip < clips.size(); clip += (clips.size() + most_clips - 1) / most_clips) {
        const std::string_view name = clips[clip].name;
        if (name.empty() || model->find_clip(name) != clip || !model->bind(name)) continue;
        comparison.compare(name, must(bake_clip(*model, clip, few_keys(clips[clip]))));
    }
    return comparison.corners;
}

}  // namespace mdlrt::test
