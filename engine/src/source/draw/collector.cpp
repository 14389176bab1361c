// Turns one drawer, as posed, into draw items.
#include "source/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::source::runtime {
namespace {

template <class T>
std::span<T> extend(std::vector<T>& array, std::size_t count, Range& range) {
    range = {static_cast<std::uint32_t>(array.size()), static_cast<std::uint32_t>(count)};
    array.resize(array.size() + count);
    return std::span{array}.last(count);
}

}  // namespace

class MeshDrawer::Collector {
public:
    Collector(MeshDrawer& drawer, std::span<const Transform> pose, const detail::DrawContext& context, int lod,
              const Camera& camera, DrawList& list)
        : drawer_(drawer), draw_data_(drawer.draw_data_), context_(context), lod_(lod), header_(draw_data_.header()),
          pose_(pose), camera_(camera), list_(list) {}

    void run() {
        common_.geometry = drawer_.meshes_.geometry.get();
        common_.transform = to_matrix(context_.world);
        common_.lights = context_.lights;
        place_bones();
        set_face();

        add_meshes(false);
        if (has_blended_) add_meshes(true);
    }

private:
    [[nodiscard]] bool flagged(std::uint32_t flag) const noexcept { return (header_.flags & flag) != 0; }

    /// Visits the model that the body chooses in each part, with its number among all the file's.
    template <class Visit>
    void for_each_model(Visit visit) const {
        std::size_t first = 0;
        for (const BodyPart& part : header_.body_parts()) {
            const std::size_t chosen = drawer_.chosen_model(part);
            if (part.model_count > 0) visit(part.models()[chosen], first + chosen);
            first += part.models().size();
        }
    }

    void place_bones() {
        const auto bones = header_.bones();
        if (bones.size() > 1)
            return fill_palette(bones, pose_, extend(list_.palettes, bones.size(), common_.palette).data());
        // Most models are props with one bone, which need no skinning.
        Matrix34 only_bone;
        fill_palette(bones, pose_, &only_bone);
        common_.transform = common_.transform * only_bone;
    }

    void set_face() {
        draw_data_.weigh_flexes(pose_, drawer_.controllers_, drawer_.weights_);
        if (drawer_.eye_target_) target_ = inverse(context_.world) * *drawer_.eye_target_;
        target_ = draw_data_.gaze_.target(pose_, drawer_.controllers_, target_);
        for_each_model([&](const Submodel& model, std::size_t) { set_lids(model, pose_, target_, drawer_.weights_); });
    }

    /// Opaque meshes go first, so that blended ones cover them even when both are drawn in one pass.
    void add_meshes(bool blended) {
        const int family = drawer_.skin_ >= 0 && drawer_.skin_ < header_.skin_count ? drawer_.skin_ : 0;
        for_each_model([&](const Submodel& model, std::size_t number) {
            for (const Batch& batch : drawer_.meshes_.of(number, lod_)) {
                const std::int16_t material = header_.skin(family)[batch.mesh->skin_column];
                const MeshMaterial& look = drawer_.materials_.of(material, lod_);
                const bool blends = look.material.blend != Blend::opaque;
                has_blended_ |= blends;
                if (look.visible && blends == blended) add(model, batch, look);
            }
        });
    }

    void add(const Submodel& model, const Batch& batch, const MeshMaterial& look) {
        DrawItem& item = list_.items.emplace_back(common_);
        item.layout = batch.layout;
        item.vertex_count = static_cast<std::uint32_t>(batch.vertices.size());
        item.indices = batch.indices;
        item.material = look.material;
        apply_overrides(look, item.material);
        project_iris(model, *batch.mesh, item.material);

        const bool blends = look.material.blend != Blend::opaque;
        item.casts_shadow = !blends && !flagged(header_flag::casts_no_shadows);
        if (context_.alpha < 1.0F || (blends && !flagged(header_flag::force_opaque))) {
            item.pass = Pass::translucent;
            // One distance for the whole model keeps its meshes in the order that their author gave them.
            item.distance = glm::distance(camera_.position, context_.world * header_.illumination_position.get());
        }

        const bool in_mouth = look.darkened_by_mouth && header_.mouths.size() != 0;
        if (!in_mouth && !is_flexed(*batch.mesh, drawer_.weights_)) return;
        const std::span<StreamVertex> vertices = extend(list_.stream, batch.vertices.size(), item.stream);
        flex(batch, vertices);
        if (in_mouth) darken(header_.mouths().front(), vertices);
    }

    void apply_overrides(const MeshMaterial& look, Material& material) const noexcept {
        if (context_.texture != nullptr) material.base = context_.texture;
        if (context_.environment_map != nullptr && look.reflection != Mask::off) {
            material.environment = context_.environment_map;
            material.reflection = look.reflection;
        }
        if (context_.alpha >= 1.0F) return;
        material.colour.a *= context_.alpha;
        material.alpha_cutoff *= context_.alpha;
        if (material.blend == Blend::opaque) material.blend = Blend::alpha;
    }

    void project_iris(const Submodel& model, const Mesh& mesh, Material& material) const noexcept {
        if (material.iris == nullptr) return;
        if (mesh.material_type != Mesh::eye || static_cast<std::uint32_t>(mesh.eyeball) >= model.eyeballs.size()) {
            // With no eyeball to project from, a picture of the whole eye can still go by the mesh's own UVs.
            if (material.opaque_iris) material.base = material.iris;
            material.iris = nullptr;
            material.opaque_iris = false;
            return;
        }
        const Eyeball& eyeball = model.eyeballs()[mesh.eyeball];
        const Transform& bone = pose_[eyeball.bone];
        // A picture of the whole eye has the iris in its middle half, and may repeat.
        const float scale = eyeball.iris_scale * (material.opaque_iris ? 0.5F : 1.0F) / bone.scale;
        std::ranges::copy(iris_planes({eyeball, bone, target_}, scale, context_.world), material.iris_projection);
    }

    void flex(const Batch& batch, std::span<StreamVertex> vertices) const noexcept {
        for (std::size_t row = 0; row < vertices.size(); ++row)
            vertices[row] = {batch.vertices[row].position, batch.vertices[row].normal, batch.vertices[row].uv};
        apply_flexes(header_, *batch.mesh, drawer_.weights_, vertices);
        for (StreamVertex& vertex : vertices) {
            if (const float length = glm::length(vertex.normal); length > 0.0F) vertex.normal /= length;
        }
    }

    /// Light reaches teeth only through the open mouth.
    void darken(const Mouth& mouth, std::span<StreamVertex> vertices) const noexcept {
        if (static_cast<std::uint32_t>(mouth.weight) >= drawer_.weights_.size()) return;
        const float openness = detail::bounded(drawer_.weights_[mouth.weight], 0.0F, 1.0F);
        const glm::vec3 outwards = -mouth.inwards.get() * glm::mat3{header_.bones()[mouth.bone].pose_to_bone.get()};
        for (StreamVertex& vertex : vertices) {
            const float facing = detail::bounded(glm::dot(vertex.normal, outwards), 0.0F, 1.0F);
            vertex.colour = {glm::vec3{openness * facing}, 1.0F};
        }
    }

    MeshDrawer& drawer_;
    const DrawData& draw_data_;
    const detail::DrawContext& context_;
    int lod_;
    const Header& header_;
    std::span<const Transform> pose_;
    const Camera& camera_;
    DrawList& list_;
    DrawItem common_;
    std::optional<glm::vec3> target_;
    bool has_blended_ = false;
};

int MeshDrawer::collect(std::span<const Transform> pose, const detail::DrawContext& context, const Camera& camera,
                        DrawList& list) {
    const int lod = choose_lod(context, camera);
    if (!meshes_.all.empty() && context.alpha > 0.0F) Collector{*this, pose, context, lod, camera, list}.run();
    return lod;
}

}  // namespace mdlrt::source::runtime
