// An Odyssey model in the registry. Linking only lists its nodes and clips; the rest is built when first needed.
#pragma once

#include "base/lazy.hpp"
#include "library/formats.hpp"
#include "odyssey/animation/bound_clip.hpp"
#include "odyssey/model/materials.hpp"
#include "odyssey/model/meshes.hpp"

#include <mdlrt/engine/odyssey/model.hpp>

#include <map>
#include <mutex>

namespace mdlrt::odyssey::runtime {

/// An animation as found along a chain. Valid while the model that it was found from lives.
struct ClipSource {
    const LinkedModel* finder = nullptr;
    const LinkedModel* owner = nullptr;
    const Animation* animation = nullptr;
    std::size_t index = 0;        ///< Among the finder's clips.
    float position_scale = 1.0F;  ///< The product of the animation scales of the models before the owner.
};

class LinkedModel final : public Model {
public:
    LinkedModel(const detail::LoadRequest& request, Image image);

    Format format() const noexcept override { return Format::odyssey; }
    std::string_view name() const noexcept override { return name_; }
    std::span<const NodeInfo> nodes() const noexcept override { return nodes_; }
    std::span<const ClipInfo> clips() const noexcept override { return clips_; }
    std::span<const MeshInfo> meshes() const noexcept override { return mesh_infos_; }
    std::vector<ClipEvent> clip_events(std::size_t clip) const override;
    std::vector<std::string_view> chain() const override;
    std::vector<Dependency> dependencies() const override;
    int lod_count() const noexcept override { return 1; }
    Bounds bounds() const noexcept override;
    glm::vec3 forward() const noexcept override { return {0.0F, 1.0F, 0.0F}; }
    MemoryUse memory_use() const noexcept override;
    Result<std::unique_ptr<Sampler>> bind(std::string_view clip) const override;
    bool skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const override;

    const Image& image() const noexcept override { return *image_; }
    const Node& node(std::size_t index) const noexcept override { return *records_[index]; }
    const Animation& animation(std::size_t index) const noexcept override { return *source_of(index).animation; }
    const LinkedModel* supermodel() const noexcept override { return supermodel_.get(); }

    detail::Context& context() const noexcept { return *context_; }
    const std::shared_ptr<Image>& shared_image() const noexcept { return image_; }
    /// The .mdl, for messages.
    const std::string& origin() const noexcept { return origin_; }
    void warn(std::string_view rule, std::string message, std::string_view node = {}) const;

    const Skeleton& skeleton() const { return skeleton_.get(*this); }
    const Meshes& mesh_set() const { return mesh_set_.get(*this); }
    const std::shared_ptr<const Geometry>& geometry() const { return geometry_.get(*this).geometry; }
    const std::vector<Range>& index_ranges() const { return geometry_.get(*this).ranges; }
    /// Reads the textures.
    const Materials& materials() const { return materials_.get(*this); }

    /// `clip` is an index into `clips`.
    ClipSource source_of(std::size_t clip) const noexcept;
    std::optional<ClipSource> find_source(std::string_view clip) const noexcept;
    /// The clip `default` of the last model of the chain.
    std::optional<ClipSource> default_source() const noexcept;
    /// Binds once. The result is valid while this model and the source's finder both live. May throw an `Error`.
    const BoundClip& bound(const ClipSource& source) const;

private:
    struct Binding {
        std::weak_ptr<const mdlrt::Model> finder;
        BoundClip clip;
    };

    std::unique_ptr<detail::Actor> make_actor(detail::InstanceState& instance) const override;
    void check(const CheckOptions& options, std::vector<Finding>& findings) const override;
    void set_reference_count(int count) noexcept override { image_->set_reference_count(count); }

    void list_nodes();
    void link_supermodel(const detail::LoadRequest& request);
    void list_clips();

    std::shared_ptr<detail::Context> context_;
    std::uint64_t id_ = unique_id();
    std::string name_, origin_, companion_origin_, supermodel_name_;
    std::shared_ptr<const LinkedModel> supermodel_;
    int chain_depth_ = 0;
    std::shared_ptr<Image> image_;

    std::vector<const Node*> records_;
    std::vector<NodeInfo> nodes_;
    std::vector<MeshInfo> mesh_infos_;
    std::vector<ClipInfo> clips_;

    detail::Lazy<Skeleton> skeleton_;
    detail::Lazy<Meshes> mesh_set_;
    detail::Lazy<IndexBuffer> geometry_;
    detail::Lazy<Materials> materials_;
    mutable std::mutex bindings_mutex_;
    mutable std::map<std::pair<std::uint64_t, std::size_t>, Binding> bindings_;  ///< By the finder's id and index.
};

/// Null if the model is of another format.
inline const LinkedModel* linked(const mdlrt::Model* model) noexcept {
    return model != nullptr && model->format() == Format::odyssey ? static_cast<const LinkedModel*>(model) : nullptr;
}

}  // namespace mdlrt::odyssey::runtime
