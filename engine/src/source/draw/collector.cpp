// Turns one instance, as posed, into draw items. All its meshes share one palette. A mesh gets a stream only while a
// flex moves it or it is lit as teeth, and the instances in a list whose faces are at rest share theirs.
#include "source/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"
#include "source/draw/flexes.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::source::runtime {

class MeshDrawer::Collector {
public:
    Collector(MeshDrawer& drawer, std::span<const Transform> pose, const detail::DrawContext& context, int lod,
              const Camera& camera, DrawList& list)
        : drawer_(drawer), header_(drawer.draw_data_.header()), weights_(drawer.expression_.weights), context_(context),
          lod_(lod), pose_(pose), camera_(camera), list_(list), transform_(to_matrix(context.world)),
          target_(drawer.set_face(pose, context.world)) {}

    /// Opaque meshes go first, so that blended ones cover them even when both are drawn in one pass.
    void run() {
        place_bones();
        add_meshes(false);
        if (has_blended_) add_meshes(true);
    }

private:
    struct Worn {
        std::size_t number;       ///< Among the model's materials.
        const MeshMaterial& now;  ///< As its proxies have left it.
    };

    /// `material` is one of the header's.
    [[nodiscard]] Worn worn_by(std::size_t material) const {
        const std::size_t number = drawer_.materials_.by_lod[lod_][material];
        ProxyPlayer* const proxies = drawer_.proxies_.get();
        return {number, proxies != nullptr ? proxies->play(number, context_.clock, context_.seed, list_)
                                           : drawer_.materials_.all[number]};
    }

    [[nodiscard]] bool flagged(std::uint32_t flag) const noexcept { return (header_.flags & flag) != 0; }

    void place_bones() {
        const std::size_t first = list_.palettes.size();
        drawer_.meshes_.palette.append(pose_, list_.palettes);
        if (list_.palettes.size() == first + 1) {
            // Most models are props with one bone, which need no skinning.
            transform_ = transform_ * list_.palettes.back();
            list_.palettes.pop_back();
        } else if (list_.palettes.size() != first) {
            palette_ = detail::range_from(first, list_.palettes);
        }
    }

    void add_meshes(bool blended) {
        const int family = drawer_.skin() >= 0 && drawer_.skin() < header_.skin_count ? drawer_.skin() : 0;
        drawer_.for_each_model([&](const Submodel& model, std::size_t number) {
            const RestingFace* const resting = face_if_at_rest(number);
            const Batch* const first_batch = drawer_.meshes_.of(number, 0).data();
            for (const Batch& batch : drawer_.meshes_.of(number, lod_)) {
                const Worn worn = worn_by(header_.skin(family)[batch.mesh->skin_column]);
                const Material* const replacement =
                    context_.materials != nullptr ? context_.materials->find(worn.number) : nullptr;
                const bool blends = (replacement != nullptr ? *replacement : worn.now.material).blend != Blend::opaque;
                has_blended_ |= blends;
                if ((!worn.now.visible && replacement == nullptr) || blends != blended) continue;
                DrawItem& item = add_item(model, batch, worn, replacement);
                item.mesh = static_cast<int>(number);
                item.submesh = static_cast<int>(&batch - first_batch);
                add_stream(batch, worn.now.darkened_by_mouth && header_.mouths.size() != 0, resting, item);
            }
        });
    }

    [[nodiscard]] const RestingFace* face_if_at_rest(std::size_t model) const {
        if (weights_.empty() || target_) return nullptr;
        const RestingFace& face = drawer_.draw_data_.resting_face(model);
        return std::memcmp(face.weights().data(), weights_.data(), weights_.size_bytes()) == 0 ? &face : nullptr;
    }

    /// `replacement` is the host's for `worn`, or null.
    DrawItem& add_item(const Submodel& model, const Batch& batch, const Worn& worn, const Material* replacement) {
        const Material& terms = replacement != nullptr ? *replacement : worn.now.material;
        const bool blends = terms.blend != Blend::opaque;
        DrawItem& item =
            list_.items.emplace_back(DrawItem{.geometry = drawer_.meshes_.geometry.get(),
                                              .layout = batch.layout,
                                              .vertex_count = static_cast<std::uint32_t>(batch.vertices.size()),
                                              .indices = batch.indices,
                                              .palette = palette_,
                                              .lights = context_.lights,
                                              .transform = transform_,
                                              .material = terms,
                                              .casts_shadow = !blends && !flagged(header_flag::casts_no_shadows),
                                              .model = context_.model,
                                              .material_index = static_cast<int>(worn.number)});
        const bool overridden = replacement != nullptr || swap_textures(worn.now, item.material) ||
                                context_.alpha < 1.0F || &worn.now != &drawer_.materials_.all[worn.number];
        detail::fade_material(context_.alpha, item.material);
        project_iris(model, *batch.mesh, item);
        if (!overridden && item.material.iris == nullptr) item.batch_id = batch_id(batch, worn.number);

        if (context_.alpha < 1.0F || (blends && !flagged(header_flag::force_opaque))) {
            item.pass = Pass::translucent;
            // One distance for the whole model keeps its meshes in the order that their author gave them.
            item.distance = glm::distance(camera_.position, context_.world * header_.illumination_position.get());
        }
        return item;
    }

    /// An even number for each batch in each material. The odd one after it marks the stream of a face at rest.
    [[nodiscard]] std::uint64_t batch_id(const Batch& batch, std::size_t material) const noexcept {
        const Materials& materials = drawer_.materials_;
        const auto batch_number = static_cast<std::uint64_t>(&batch - drawer_.meshes_.all.data());
        return materials.first_batch_id + 2 * (batch_number * materials.all.size() + material);
    }

    /// Returns whether the host has swapped any.
    bool swap_textures(const MeshMaterial& worn, Material& material) const noexcept {
        const bool reflects_another =
            context_.environment_map != nullptr && (worn.reflection != Mask::off || material.opaque_iris);
        if (context_.texture != nullptr) {
            material.base = context_.texture;
            material.missing = false;
        }
        if (reflects_another) {
            material.environment = context_.environment_map;
            material.reflection = worn.reflection;
        }
        return context_.texture != nullptr || reflects_another;
    }

    void project_iris(const Submodel& model, const Mesh& mesh, DrawItem& item) const noexcept {
        Material& material = item.material;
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
        const Gaze gaze{eyeball, bone, target_};
        const auto planes = iris_planes(gaze, scale, context_.world);
        if (const glm::vec3 centre = context_.world * gaze.centre; detail::is_finite(centre)) item.eye_centre = centre;
        std::copy(planes.begin(), planes.end(), material.iris_projection);
    }

    /// `resting` is null unless the face is at rest.
    void add_stream(const Batch& batch, bool teeth, const RestingFace* resting, DrawItem& item) {
        const bool flexed = resting != nullptr ? !resting->vertices(batch).empty() : is_flexed(*batch.mesh, weights_);
        if (!flexed && !teeth) return;
        if (resting != nullptr && item.batch_id != 0) {
            ++item.batch_id;
            if (share_stream(item)) return;
        }
        const std::span<StreamVertex> vertices = detail::extend(list_.stream, batch.vertices.size(), item.stream);
        if (resting != nullptr && flexed) {
            const auto& rest = resting->vertices(batch);
            std::copy(rest.begin(), rest.end(), vertices.begin());
        } else {
            write_flexed(header_, batch, weights_, vertices);
        }
        if (teeth) darken_teeth(header_, weights_, vertices);
        const ExtraTerms* const extra = item.material.extra;
        if (flexed && extra != nullptr &&
            (extra->wrinkle_colours[0] != nullptr || extra->wrinkle_normals[0] != nullptr)) {
            list_.wrinkles.resize(list_.stream.size());
            write_wrinkles(header_, *batch.mesh, weights_, std::span{list_.wrinkles}.last(vertices.size()));
        }
    }

    /// Gives the list's last item the stream of an earlier one that shows the same mesh at rest, if one is near.
    bool share_stream(DrawItem& item) const noexcept {
        // Looking this far back costs about as much as copying a small face.
        constexpr std::size_t farthest = 256;
        const auto earlier = std::span{list_.items}.first(list_.items.size() - 1);
        const auto recent = earlier.last(std::min(farthest, earlier.size()));
        const auto twin = std::find_if(recent.rbegin(), recent.rend(), [&](const DrawItem& other) {
            return other.batch_id == item.batch_id && other.geometry == item.geometry &&
                   other.stream.count == item.vertex_count &&
                   std::size_t{other.stream.first} + other.stream.count <= list_.stream.size();
        });
        if (twin != recent.rend()) item.stream = twin->stream;
        return twin != recent.rend();
    }

    const MeshDrawer& drawer_;
    const Header& header_;
    std::span<const float> weights_;
    const detail::DrawContext& context_;
    int lod_;
    std::span<const Transform> pose_;
    const Camera& camera_;
    DrawList& list_;
    Matrix34 transform_;
    Range palette_;
    std::optional<glm::vec3> target_;
    bool has_blended_ = false;
};

int MeshDrawer::collect(std::span<const Transform> pose, const detail::DrawContext& context, const Camera& camera,
                        DrawList& list) {
    assert(pose.size() == meshes_.palette.size());
    const int lod = choose_lod(context, camera);
    if (!meshes_.all.empty() && context.alpha > 0.0F) Collector{*this, pose, context, lod, camera, list}.run();
    return lod;
}

}  // namespace mdlrt::source::runtime
