// An Odyssey model in the registry. Linking only lists its nodes and clips; the rest is built when first needed.
#pragma once

#include "base/lazy.hpp"
#include "library/formats.hpp"
#include "library/model_parts.hpp"
#include "odyssey/animation/bound_clip.hpp"
#include "odyssey/collision/walkmeshes.hpp"
#include "odyssey/draw/hidden_casters.hpp"

#include <mdlrt/engine/odyssey/model.hpp>

#include <map>
#include <mutex>

namespace mdlrt::odyssey::runtime {

class LinkedModel;

/// An animation as found along a chain. Valid while the model that it was found from lives.
struct ClipSource {
    const LinkedModel* finder = nullptr;
    const LinkedModel* owner = nullptr;
    const Animation* animation = nullptr;
    std::size_t index = 0;        ///< Among the finder's clips.
    float position_scale = 1.0F;  ///< The product of the animation scales of the models before the owner.
};

using FoundModel = detail::Loaded<std::shared_ptr<const mdlrt::Model>>;

class LinkedModel final : public Model {
public:
    /// Throws an `Error`.
    LinkedModel(const detail::LoadRequest& request, Image image);
    /// Finds the supermodel and lists the clips. It is called once, before the model is shared.
    detail::Loaded<void> link(const detail::LoadRequest& request, const std::optional<FoundModel>& supermodel);

    Format format() const noexcept override { return Format::odyssey; }
    std::string_view name() const noexcept override { return name_; }
    std::span<const NodeInfo> nodes() const noexcept override { return nodes_.infos(); }
    std::span<const ClipInfo> clips() const noexcept override { return clips_; }
    std::span<const MeshInfo> meshes() const noexcept override { return nodes_.mesh_infos(); }
    std::vector<ClipEvent> clip_events(std::size_t clip) const override;
    std::vector<std::string_view> chain() const override;
    std::vector<Dependency> dependencies() const override { return find_dependencies({}); }
    int lod_count() const noexcept override { return 1; }
    Bounds bounds() const noexcept override;
    glm::vec3 forward() const noexcept override { return {0.0F, 1.0F, 0.0F}; }
    MemoryUse memory_use() const noexcept override;
    Result<std::unique_ptr<Sampler>> bind(std::string_view clip) const override;
    bool skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const override;

    const Image& image() const noexcept override { return *image_; }
    const Node& node(std::size_t index) const noexcept override { return nodes_.record(index); }
    const Animation& animation(std::size_t index) const noexcept override { return *source_of(index).animation; }
    const LinkedModel* supermodel() const noexcept override { return supermodel_.get(); }
    Result<const Walkmesh*> walkmesh(WalkmeshKind kind) const override { return walkmeshes_.get(kind); }

    detail::Registry& registry() const noexcept { return *registry_; }
    detail::FileCache& files() const noexcept;
    /// The .mdl, for messages.
    const std::string& origin() const noexcept { return origin_; }
    detail::Warner warner() const noexcept;
    void warn(detail::Rule rule, std::string message, std::string_view node = {}) const {
        warner()(rule, std::move(message), node);
    }
    /// Borrows this model, in whose name it warns.
    TextureFinder texture_finder() const { return {files(), warner()}; }

    const NodeTable& node_table() const noexcept { return nodes_; }
    // Each of these five is built on first use.
    const Skeleton& skeleton() const {
        return skeleton_.get([&] { return Skeleton{nodes_, warner()}; });
    }
    const Meshes& mesh_set() const {
        return mesh_set_.get([&] { return Meshes{nodes_, skeleton()}; });
    }
    const HiddenCasters& hidden_casters() const {
        return hidden_casters_.get([&] { return HiddenCasters{nodes_, mesh_set()}; });
    }
    /// Reads the textures, as does the next.
    const Materials& materials() const {
        return materials_.get([&] { return Materials{nodes_, texture_finder()}; });
    }
    const DrawData& draw_data() const {
        return draw_data_.get([&] { return DrawData{nodes_, skeleton(), mesh_set(), materials()}; });
    }

    /// `clip` is an index into `clips`.
    ClipSource source_of(std::size_t clip) const noexcept;
    std::optional<ClipSource> find_source(std::string_view clip) const noexcept;
    /// The clip `default` of the last model of the chain.
    std::optional<ClipSource> default_source() const noexcept;
    /// Binds once. The result is valid while this model and the source's finder both live. May throw an `Error`.
    const BoundClip& bound(const ClipSource& source) const;

private:
    struct BorrowedClip {
        std::weak_ptr<const mdlrt::Model> finder;
        BoundClip clip;
    };

    std::unique_ptr<detail::Actor> make_actor(detail::InstanceState& instance) const override;
    std::vector<Dependency> check(const CheckOptions& options, std::vector<Finding>& findings) const override;
    void set_reference_count(int count) noexcept override { image_->set_reference_count(count); }
    const detail::NameIndexes& name_indexes() const noexcept override { return name_indexes_; }
    void preload(detail::Preloaded& preloaded) const override;
    std::size_t heap_bytes() const noexcept override;

    /// Reads the textures, and tells `listener` what is wrong with those that are there.
    std::vector<Dependency> find_dependencies(const WarningHandler& listener) const;

    detail::Loaded<void> link_supermodel(const detail::LoadRequest& request, const std::optional<FoundModel>& known);
    void list_clips();

    std::shared_ptr<detail::Registry> registry_;
    std::uint64_t id_ = unique_id();
    std::string name_, origin_, companion_origin_, supermodel_name_;
    std::shared_ptr<const LinkedModel> supermodel_;
    int chain_depth_ = 0;
    std::shared_ptr<Image> image_;

    NodeTable nodes_;
    std::vector<ClipInfo> clips_;
    Walkmeshes walkmeshes_;

    detail::NameIndexes name_indexes_;
    detail::Lazy<Skeleton> skeleton_;
    detail::Lazy<Meshes> mesh_set_;
    detail::Lazy<Materials> materials_;
    detail::Lazy<DrawData> draw_data_;
    detail::Lazy<HiddenCasters> hidden_casters_;
    detail::Lazy<std::vector<detail::Lazy<BoundClip>>> bound_clips_;  ///< By index into `clips_`.

    // Clips that another model found, such as an add-in. They go when that model has gone.
    mutable std::mutex borrowed_mutex_;
    mutable std::map<std::pair<std::uint64_t, std::size_t>, BorrowedClip> borrowed_;  ///< By the finder's id and index.
};

/// Null if the model is of another format.
inline const LinkedModel* linked(const mdlrt::Model* model) noexcept {
    return model != nullptr && model->format() == Format::odyssey ? static_cast<const LinkedModel*>(model) : nullptr;
}

}  // namespace mdlrt::odyssey::runtime
