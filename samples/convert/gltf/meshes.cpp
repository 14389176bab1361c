#include "convert/gltf/meshes.hpp"

#include "convert/gltf/skin.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace mdlrt::gltf {
namespace {

constexpr Elements floats_of(int type, bool bounded = false) {
    return {type, TINYGLTF_COMPONENT_TYPE_FLOAT, TINYGLTF_TARGET_ARRAY_BUFFER, bounded};
}

/// The triangles of one primitive.
struct Patch {
    std::span<std::uint32_t> indices;
    std::size_t material = 0;
    const Material* terms = nullptr;
};

glm::vec3 unit_or(const glm::vec3& way, const glm::vec3& fallback) {
    const double length = glm::length(glm::dvec3{way});
    return length > 0.0 ? glm::vec3{glm::dvec3{way} / length} : fallback;
}

/// A coarser level uses few of the vertices that the levels share.
void drop_unused_vertices(std::span<const Patch> patches, MeshData& mesh) {
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> places(mesh.positions.size(), unused);
    for (const Patch& patch : patches) {
        for (const std::uint32_t vertex : patch.indices)
            places[vertex] = 0;
    }
    std::uint32_t next = 0;
    for (std::uint32_t& place : places)
        place = place == unused ? unused : next++;
    for (const Patch& patch : patches) {
        for (std::uint32_t& vertex : patch.indices)
            vertex = places[vertex];
    }

    const auto keep_used = [&](const auto& vertex_of, auto&... arrays) {
        const auto sift = [&](auto& array) {
            std::size_t kept = 0;
            for (std::size_t row = 0; row < array.size(); ++row) {
                if (places[vertex_of(row)] != unused) array[kept++] = array[row];
            }
            array.resize(kept);
        };
        (sift(arrays), ...);
    };
    keep_used(std::identity{}, mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.lightmap_uvs, mesh.joints,
              mesh.weights);
    for (MorphTarget& target : mesh.morph_targets) {
        keep_used([&](std::size_t row) { return target.vertices[row]; }, target.positions, target.normals,
                  target.vertices);
        for (std::uint32_t& vertex : target.vertices)
            vertex = places[vertex];
    }
}

class MeshWriter {
public:
    MeshWriter(Document& document, Materials& materials, Rig& rig, const Look& look, const Options& options)
        : document_(document), materials_(materials), rig_(rig), model_(rig.model()), look_(look), options_(options) {}

    void add(std::size_t index) {
        Result<MeshData> read = read_mesh(model_, index);
        if (!read) return document_.leave_out("meshes (" + read.error().message + ")", model_.meshes()[index].name);
        MeshData& mesh = *read;
        if (mesh.submeshes.empty()) return;
        if (!in_body(mesh)) return document_.leave_out("other choices of body parts (see --body)", mesh.name);
        const std::vector<Patch> patches = patches_of(index, mesh);
        if (patches.empty()) return;

        map_uvs(index, patches, mesh);
        if (lod() > 0) drop_unused_vertices(patches, mesh);
        const int node = add_holder(mesh);
        tinygltf::Mesh made;
        made.name = as_text(mesh.name);
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.attributes = add_attributes(patches, mesh);
        primitive.targets = add_targets(index, mesh, made);
        for (const Patch& patch : patches) {
            for (std::size_t record = 0; record <= primitive.targets.size(); ++record)
                document_.spend_on_record();
            primitive.indices = add_indices(patch.indices, mesh.positions.size());
            primitive.material = materials_.add(*patch.terms, look_.descriptions[patch.material], model_.format());
            made.primitives.push_back(primitive);
        }
        document_.file.nodes[node].mesh = append(document_.file.meshes, std::move(made));
    }

private:
    [[nodiscard]] int lod() const { return std::min(options_.lod, model_.lod_count() - 1); }

    [[nodiscard]] bool in_body(const MeshData& mesh) const {
        const auto* const studio = model_.as<source::Model>();
        if (studio == nullptr) return true;
        const source::BodyPart& part = studio->image().header().body_parts()[mesh.body_group];
        return mesh.body_choice == options_.body / std::max(part.base.get(), 1) % part.model_count;
    }

    std::vector<Patch> patches_of(std::size_t index, MeshData& mesh) {
        std::vector<Patch> patches;
        for (std::size_t number = 0; number < mesh.submeshes.size(); ++number) {
            const auto& [level, range, skins] = mesh.submeshes[number];
            if (level != lod() || skins.empty()) continue;
            const std::size_t material = skins[options_.skin < std::ssize(skins) ? options_.skin : 0];
            if (options_.hidden || (mesh.drawn && look_.materials[material].drawn)) {
                patches.push_back({std::span{mesh.indices}.subspan(range.first, range.count), material,
                                   &look_.terms(index, number, material)});
            } else {
                document_.leave_out("meshes, or parts of them, that the game never draws (see --hidden)", mesh.name);
            }
        }
        return patches;
    }

    /// Works each material's transform, or its iris's projection, into the UVs of the vertices that wear it.
    void map_uvs(std::size_t index, std::span<const Patch> patches, MeshData& mesh) const {
        mesh.uvs.resize(mesh.positions.size(), glm::vec2{0.0F});
        const std::vector<glm::vec2> stored = mesh.uvs;
        std::vector<glm::vec3> posed;
        for (const auto& [indices, material, terms] : patches) {
            if (terms->iris != nullptr && posed.empty()) {
                posed.resize(mesh.positions.size());
                model_.skin(index, look_.instance.pose(), posed);
            }
            for (const std::uint32_t vertex : indices) {
                for (int axis = 0; axis < 2; ++axis) {
                    const float mapped = terms->iris != nullptr
                                             ? glm::dot(terms->iris_projection[axis], glm::vec4{posed[vertex], 1.0F})
                                             : glm::dot(terms->uv_transform[axis], glm::vec3{stored[vertex], 1.0F});
                    mesh.uvs[vertex][axis] = std::isfinite(mapped) ? mapped : 0.0F;
                }
            }
        }
        if (!v_runs_up(model_.format())) return;
        for (std::vector<glm::vec2>* const uvs : {&mesh.uvs, &mesh.lightmap_uvs}) {
            for (glm::vec2& uv : *uvs)
                uv.y = 1.0F - uv.y;
        }
    }

    /// Returns the node that is to hold the mesh, with its skin. A prop that is all on one bone needs no skin.
    int add_holder(MeshData& mesh) {
        const bool prop =
            mesh.node < 0 && mesh.joint_nodes.size() == 1 && to_mat4(mesh.inverse_binds[0]) == glm::mat4{1.0F};
        if (prop) mesh.joints.clear();
        const int node = mesh.node >= 0 ? rig_.nodes()[mesh.node].index
                                        : document_.add_node(mesh.name, prop ? rig_.nodes()[0].index : rig_.holder());
        if (mesh.body_group >= 0) {
            document_.file.nodes[node].extras =
                as_value({{"body_part", mesh.body_group_name}, {"body_choice", mesh.body_choice}});
        }
        if (!mesh.joints.empty()) {
            const int skin = add_skin(document_, rig_, mesh);
            document_.file.nodes[node].skin = skin;
        }
        return node;
    }

    /// The pictures' reversed channel reverses the handedness, and in Odyssey the tangent too.
    void turn_tangents(MeshData& mesh) const {
        const float way = model_.format() == Format::odyssey ? -1.0F : 1.0F;
        for (std::size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
            const glm::vec3& normal = mesh.normals[vertex];
            const glm::vec3 across = unit_or({-normal.y, normal.x, 0.0F}, {1.0F, 0.0F, 0.0F});
            glm::vec4& tangent = mesh.tangents[vertex];
            tangent = {unit_or(way * glm::vec3{tangent}, across), -tangent.w};
        }
    }

    std::map<std::string, int> add_attributes(std::span<const Patch> patches, MeshData& mesh) {
        const auto any_has = [&](const Texture* Material::*map) {
            return std::any_of(patches.begin(), patches.end(),
                               [&](const Patch& patch) { return patch.terms->*map != nullptr; });
        };
        for (glm::vec3& normal : mesh.normals)
            normal = unit_or(normal, {0.0F, 0.0F, 1.0F});
        if (!any_has(&Material::normal_map) || mesh.normals.empty()) mesh.tangents.clear();
        turn_tangents(mesh);
        if (any_has(&Material::lightmap)) mesh.lightmap_uvs.resize(mesh.positions.size(), glm::vec2{0.0F});

        std::map<std::string, int> attributes;
        const auto add = [&](const char* name, const auto& values, const Elements& elements) {
            if (!values.empty()) attributes[name] = document_.add_accessor(values, elements);
        };
        add("POSITION", mesh.positions, floats_of(TINYGLTF_TYPE_VEC3, true));
        add("NORMAL", mesh.normals, floats_of(TINYGLTF_TYPE_VEC3));
        add("TANGENT", mesh.tangents, floats_of(TINYGLTF_TYPE_VEC4));
        add("TEXCOORD_0", mesh.uvs, floats_of(TINYGLTF_TYPE_VEC2));
        add("TEXCOORD_1", mesh.lightmap_uvs, floats_of(TINYGLTF_TYPE_VEC2));
        if (mesh.joints.empty()) return attributes;
        add("JOINTS_0", mesh.joints,
            {TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TARGET_ARRAY_BUFFER});
        add("WEIGHTS_0", mesh.weights, floats_of(TINYGLTF_TYPE_VEC4));
        return attributes;
    }

    int add_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
        Elements elements{TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
                          TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER};
        if (vertex_count > std::numeric_limits<std::uint16_t>::max())
            return document_.add_accessor(std::vector(indices.begin(), indices.end()), elements);
        elements.component = TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
        return document_.add_accessor(std::vector<std::uint16_t>(indices.begin(), indices.end()), elements);
    }

    [[nodiscard]] std::vector<float> flex_values() const {
        std::vector<float> values;
        for (const source::FlexController& controller :
             model_.as<source::Model>()->image().header().flex_controllers()) {
            values.push_back(0.0F);
            for (const auto& [name, value] : options_.flexes) {
                if (same_name(name, controller.name())) values.back() = value;
            }
        }
        return values;
    }

    /// Also gives `made` the targets' weights and names. Readers key on a name, so one that repeats gets a number.
    std::vector<std::map<std::string, int>> add_targets(std::size_t index, const MeshData& mesh, tinygltf::Mesh& made) {
        std::vector<std::map<std::string, int>> targets;
        if (mesh.morph_targets.empty()) return targets;
        std::map<std::string, int> mentions;
        Json names = Json::array();
        for (const MorphTarget& target : mesh.morph_targets) {
            targets.push_back(
                {{"POSITION", document_.add_sparse(mesh.positions.size(), target.vertices, target.positions)},
                 {"NORMAL", document_.add_sparse(mesh.positions.size(), target.vertices, target.normals)}});
            const std::string name = as_text(target.name);
            const int mention = ++mentions[name];
            names.push_back(mention == 1 ? name : fmt::format("{}#{}", name, mention));
        }
        made.extras = as_value({{"targetNames", std::move(names)}});
        for (const float weight : morph_weights(model_, index, flex_values()).value_or(std::vector<float>{}))
            made.weights.push_back(weight);
        return targets;
    }

    Document& document_;
    Materials& materials_;
    Rig& rig_;
    const Model& model_;
    const Look& look_;
    const Options& options_;
};

}  // namespace

void add_meshes(Document& document, Materials& materials, Rig& rig, const Look& look, const Options& options) {
    MeshWriter writer{document, materials, rig, look, options};
    for (std::size_t mesh = 0; mesh < rig.model().meshes().size(); ++mesh)
        writer.add(mesh);
}

}  // namespace mdlrt::gltf
