// The calls of parts.hpp: each checks its arguments, asks the model's format, and makes what it gets safe to use.
#include "base/numbers.hpp"
#include "library/formats.hpp"
#include "parts/baking.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

namespace mdlrt {
namespace {

const detail::PartReaders& readers_of(const Model& model) noexcept {
    const detail::FormatSupport* const support = detail::support_for(model.format());
    assert(support != nullptr && "the format has loaded this model");
    return *support->parts;
}

/// Runs `work`, which returns a plain value or throws.
template <class Work>
auto on_demand(const Model& model, Work work) {
    return detail::guarded(model.name(), [&] { return Result<decltype(work())>{work()}; });
}

void require_index(std::size_t index, std::size_t count, std::string_view kind) {
    if (index >= count)
        throw Error{ErrorCode::not_found, {}, fmt::format("there is no {} {}: it has {}", kind, index, count)};
}

template <class Vectors>
void zero_non_finite(Vectors& vectors) noexcept {
    for (auto& vector : vectors) {
        for (int axis = 0; axis < vector.length(); ++axis)
            vector[axis] = detail::finite_or(vector[axis], 0.0F);
    }
}

void make_usable(MeshData& mesh) noexcept {
    zero_non_finite(mesh.positions);
    zero_non_finite(mesh.normals);
    zero_non_finite(mesh.tangents);
    zero_non_finite(mesh.uvs);
    zero_non_finite(mesh.lightmap_uvs);
    zero_non_finite(mesh.weights);
    for (glm::vec4& tangent : mesh.tangents)
        tangent.w = tangent.w < 0.0F ? -1.0F : 1.0F;
    for (Matrix34& matrix : mesh.inverse_binds)
        zero_non_finite(matrix.rows);
}

}  // namespace

Result<MeshData> read_mesh(const Model& model, std::size_t mesh) {
    return on_demand(model, [&] {
        require_index(mesh, model.meshes().size(), "mesh");
        detail::Budget bytes{max_part_bytes, "past the limit max_part_bytes: the mesh is too large as plain data"};
        MeshData data = readers_of(model).mesh(model, mesh, bytes);
        data.name = model.meshes()[mesh].name;
        make_usable(data);
        return data;
    });
}

Result<std::vector<float>> morph_weights(const Model& model, std::size_t mesh, std::span<const float> flexes,
                                         std::span<const Transform> pose) {
    return on_demand(model, [&] {
        require_index(mesh, model.meshes().size(), "mesh");
        if (!pose.empty() && pose.size() < model.nodes().size())
            throw Error{ErrorCode::invalid_argument, {}, "the pose is too short"};
        const auto weigh = readers_of(model).morph_weights;
        return weigh != nullptr ? weigh(model, mesh, flexes, pose) : std::vector<float>{};
    });
}

Result<std::vector<MaterialData>> read_materials(const Model& model) {
    return on_demand(model, [&] { return readers_of(model).materials(model); });
}

Result<std::vector<MaterialInfo>> describe_materials(const Model& model) {
    return on_demand(model, [&] {
        const detail::PartReaders& readers = readers_of(model);
        if (readers.material_info != nullptr) return readers.material_info(model);
        std::vector<MaterialInfo> named;
        for (const MaterialData& material : readers.materials(model))
            named.emplace_back().name = material.name;
        return named;
    });
}

Result<std::vector<Transform>> local_rest_pose(const Model& model) {
    return on_demand(model, [&] {
        std::vector<Transform> pose = readers_of(model).local_rest_pose(model);
        std::transform(pose.begin(), pose.end(), pose.begin(), detail::as_key);
        return pose;
    });
}

Result<BakedClip> bake_clip(const Model& model, std::size_t clip, const BakeOptions& options) {
    return on_demand(model, [&] {
        require_index(clip, model.clips().size(), "clip");
        if (!(options.rate > 0.0F && std::isfinite(options.rate)))
            throw Error{
                ErrorCode::invalid_argument, {}, fmt::format("the rate {} is not a positive number", options.rate)};
        return detail::bake(*readers_of(model).clip(model, clip, options.parameters), options.rate);
    });
}

Transform change_of_axes(const Model& model, const Axes& axes) noexcept {
    const auto frame = [](const glm::vec3& forward, const glm::vec3& up) {
        return glm::mat3{forward, glm::cross(up, forward), up};
    };
    const glm::mat3 own = frame(model.forward(), {0.0F, 0.0F, 1.0F});
    return detail::as_key({glm::vec3{0.0F}, readers_of(model).metres_per_unit * axes.units_per_metre,
                           glm::quat_cast(frame(axes.forward, axes.up) * glm::transpose(own))});
}

}  // namespace mdlrt
