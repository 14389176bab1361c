#include "source/draw/draw_data.hpp"

#include "base/bytes.hpp"
#include "draw/skinning.hpp"
#include "library/file_cache.hpp"
#include "source/draw/flexes.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt::source::runtime {
namespace {

/// Every model of a file has the same. There is always one, and none for the shadow LOD.
std::vector<float> read_switch_points(const Image& image) {
    std::vector<float> points{0.0F};
    if (!image.has_geometry()) return points;
    for (const vtx::BodyPart& part : image.header().index_file->body_parts()) {
        if (part.models.size() == 0) continue;
        for (const vtx::Lod& lod : part.models().front().lods().subspan(1))
            points.push_back(lod.switch_point);
        break;
    }
    if (points.back() < 0.0F && points.size() > image.header().root_lod + 1U) points.pop_back();
    return points;
}

}  // namespace

DrawData::DrawData(detail::FileCache& cache, std::shared_ptr<const Image> image, std::string file)
    : cache_(cache), image_(std::move(image)), file_(std::move(file)), switch_points_(read_switch_points(*image_)),
      gaze_(header()) {
    for (const BodyPart& part : header().body_parts()) {
        for (const Submodel& model : part.models()) {
            mesh_infos_.push_back({model.name.get(), image_->vertices(model).size()});
            models_.push_back(&model);
        }
    }
    resting_faces_ = std::vector<detail::Lazy<RestingFace>>(models_.size());
}

Bounds DrawData::bounds() const noexcept {
    const auto measure = [&] { return bounds_of(image_->vertices()); };
    return detail::guarded({}, [&] { return Result<Bounds>{rest_bounds_.get(measure)}; }).value_or(Bounds{});
}

void DrawData::add_memory_use(MemoryUse& use) const noexcept {
    if (const Meshes* const built = meshes_.peek()) {
        use.indices += detail::bytes_of(built->geometry->indices);
        use.drawing += built->bytes();
    }
    if (const Materials* const built = materials_.peek()) use.drawing += built->bytes();
    for (const detail::Lazy<RestingFace>& face : resting_faces_)
        use.drawing += face.peek() != nullptr ? face.peek()->bytes() : 0;
}

const Meshes& DrawData::mesh_set() const {
    return meshes_.get([&] { return Meshes{image_, lod_count()}; });
}

const Materials& DrawData::materials() const {
    return materials_.get([&] {
        return cache_.loads_materials() ? Materials{cache_, *image_, file_, cache_.options()} : Materials{*image_};
    });
}

const RestingFace& DrawData::resting_face(std::size_t model) const {
    return resting_faces_[model].get([&] { return RestingFace{header(), mesh_set(), *models_[model], model}; });
}

Result<std::size_t> DrawData::find_flex(const Setting& setting) const {
    return detail::guarded(file_, [&]() -> Result<std::size_t> {
        if (std::isnan(setting.value))
            throw Error{ErrorCode::invalid_argument, {}, fmt::format("flex '{}' is not given a number", setting.name)};
        if (const auto found = find_named(header().flex_controllers(), setting.name)) return *found;
        std::string known;
        for (const FlexController& controller : header().flex_controllers())
            known += fmt::format("{}{}", known.empty() ? "" : ", ", controller.name());
        throw Error{
            ErrorCode::not_found,
            {},
            fmt::format("no flex controller is called '{}'; it has {}", setting.name, known.empty() ? "none" : known)};
    });
}

void DrawData::weigh_flexes(std::span<const float> controllers, std::span<float> weights) const {
    const std::optional<RuleFault> fault = run_rules(header(), controllers, weights);
    if (fault && !warned_of_rules_.exchange(true)) cache_.options().warn(describe(*fault, header(), file_));
}

std::vector<float> DrawData::expression(const Submodel& model, std::span<const Transform> pose,
                                        std::span<float> controllers) const {
    std::vector<float> weights(header().flex_weights.size());
    drive_controllers(header(), pose, controllers);
    weigh_flexes(controllers, weights);
    set_lids(model, pose, gaze_.target(pose, controllers, std::nullopt), weights);
    return weights;
}

/// The model's vertices in the bind pose, with an expression.
std::vector<StreamVertex> DrawData::flexed(const Submodel& model, std::span<const Transform> pose,
                                           std::span<const Setting> flexes) const {
    std::vector<float> controllers(header().flex_controllers.size());
    for (const Setting& setting : flexes) {
        const std::size_t index = detail::take(find_flex(setting));
        controllers[index] = within_range(header().flex_controllers()[index], setting.value);
    }
    const std::vector<float> weights = expression(model, pose, controllers);

    std::vector<StreamVertex> vertices;
    for (const Vertex& vertex : image_->vertices(model))
        vertices.push_back({vertex.position});
    for (const Mesh& mesh : model.meshes()) {
        if (vertices.empty() || mesh.vertex_count == 0) continue;
        apply_flexes(header(), mesh, weights, std::span{vertices}.subspan(mesh.first_vertex, mesh.vertex_count));
    }
    return vertices;
}

Result<void> DrawData::skin(std::size_t mesh, std::span<const Transform> pose, std::span<const Setting> flexes,
                            std::span<glm::vec3> positions) const {
    return detail::guarded(file_, [&]() -> Result<void> {
        const auto bones = header().bones();
        if (mesh >= mesh_infos_.size()) throw Error{ErrorCode::not_found, {}, fmt::format("there is no mesh {}", mesh)};
        if (pose.size() < bones.size() || positions.size() < mesh_infos_[mesh].vertex_count)
            throw Error{ErrorCode::invalid_argument, {}, "the pose, or the room for the vertices, is too short"};
        const auto moved = flexes.empty() ? std::vector<StreamVertex>{} : flexed(*models_[mesh], pose, flexes);
        const auto vertices = image_->vertices(*models_[mesh]);
        if (vertices.empty()) return {};

        std::vector<Matrix34> palette;
        palette.reserve(bones.size());
        palette_of(bones).append(pose, palette);
        const VertexLayout layout = layout_from(*image_, vertices.data());
        const std::byte* const rows = std::as_bytes(image_->vertices()).data();
        for (std::size_t row = 0; row < vertices.size(); ++row) {
            const glm::vec3 bound = moved.empty() ? vertices[row].position.get() : moved[row].position;
            positions[row] = detail::blend_bones(rows, layout, row, palette) * bound;
        }
        return {};
    });
}

}  // namespace mdlrt::source::runtime
