// The one implementation of `source::Model`: the merged tables, the skeleton, the bound sequences and what is drawn.
#pragma once

#include "library/model_parts.hpp"
#include "library/warner.hpp"
#include "source/animation/binder.hpp"
#include "source/collision/physics.hpp"
#include "source/draw/draw_data.hpp"
#include "source/draw/reach.hpp"
#include "source/model/skeleton.hpp"
#include "source/pose/jiggle.hpp"

namespace mdlrt::source::runtime {

class LinkedModel final : public Model {
public:
    /// Throws an `Error`.
    explicit LinkedModel(const detail::LoadRequest& request);

    Format format() const noexcept override { return Format::source; }
    std::string_view name() const noexcept override { return merged_.file().name(); }
    std::span<const NodeInfo> nodes() const noexcept override { return nodes_; }
    std::span<const ClipInfo> clips() const noexcept override { return clips_; }
    std::span<const MeshInfo> meshes() const noexcept override { return draw_data_.meshes(); }
    std::vector<ClipEvent> clip_events(std::size_t clip) const override;
    std::vector<std::string_view> chain() const override;
    std::vector<Dependency> dependencies() const override { return find_dependencies(report_materials().files); }
    int lod_count() const noexcept override { return draw_data_.lod_count(); }
    Bounds bounds() const noexcept override;
    glm::vec3 forward() const noexcept override { return x_axis; }
    MemoryUse memory_use() const noexcept override;

    const Image& image() const noexcept override { return merged_.file().image(); }
    std::span<const ParameterInfo> parameters() const noexcept override { return merged_.parameters; }
    std::span<const AttachmentInfo> attachments() const noexcept override { return merged_.attachments; }
    std::span<const ActivityInfo> activities() const noexcept override { return merged_.activities; }
    const Sequence* sequence(std::size_t clip) const noexcept override {
        return clip < clips_.size() ? merged_.sequences[clip].record : nullptr;
    }

    Result<std::unique_ptr<Sampler>> bind(std::string_view clip) const override { return bind(clip, {}); }
    Result<std::unique_ptr<Sampler>> bind(std::string_view clip, std::span<const Setting> parameters) const override;
    bool skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const override {
        return skin(mesh, pose, {}, positions).has_value();
    }
    Result<void> skin(std::size_t mesh, std::span<const Transform> pose, std::span<const Setting> flexes,
                      std::span<glm::vec3> positions) const override {
        return draw_data_.skin(mesh, pose, flexes, positions);
    }
    ClipMotion clip_motion(std::size_t clip, std::span<const float> parameters, float from,
                           float to) const noexcept override;
    std::optional<std::size_t> choose_clip(std::string_view activity, std::span<const std::string_view> modifiers,
                                           std::optional<std::uint64_t> seed) const noexcept override;
    Result<const Collision*> collision() const override { return physics_.get(); }

    // For its samplers and actors.
    const VirtualModel& merged() const noexcept { return merged_; }
    const Skeleton& skeleton() const noexcept { return skeleton_; }
    const DrawData& draw_data() const noexcept { return draw_data_; }
    std::span<const JiggleSpec> jiggle_bones() const noexcept { return jiggle_bones_; }
    std::span<const std::size_t> autoplay_clips() const noexcept { return autoplay_clips_; }
    /// Built on first use.
    const ReachTables& reach_tables() const {
        return reach_tables_.get([&] { return ReachTables{merged_, skeleton_, draw_data_.mesh_set()}; });
    }
    /// Binds on first use, and warns if the sequence was only declared. Throws an `Error`.
    const BoundClip& bound(std::size_t clip) const;
    /// Reads the materials afresh, even if the library loads none for drawing, and tells `listener` what is wrong.
    MaterialReport report_materials(const WarningHandler& listener = {}) const;
    void warn(detail::Rule rule, std::string message, std::string_view node = {}) const;

private:
    std::unique_ptr<detail::Actor> make_actor(detail::InstanceState& instance) const override;
    std::vector<Dependency> check(const CheckOptions& options, std::vector<Finding>& findings) const override;
    const detail::NameIndexes& name_indexes() const noexcept override { return name_indexes_; }
    void preload(detail::Preloaded& preloaded) const override;
    std::size_t heap_bytes() const noexcept override;

    Result<void> try_binding(std::size_t clip) const;
    /// Every file that it needs, ending with those of its materials.
    std::vector<Dependency> find_dependencies(std::span<const Dependency> material_files) const;

    std::shared_ptr<detail::Registry> registry_;
    VirtualModel merged_;
    Skeleton skeleton_;
    DrawData draw_data_;
    std::vector<JiggleSpec> jiggle_bones_;
    std::vector<NodeInfo> nodes_;
    std::vector<ClipInfo> clips_;
    std::vector<std::size_t> autoplay_clips_;
    detail::NameIndexes name_indexes_;
    mutable Binder binder_;
    Physics physics_;
    detail::Lazy<ReachTables> reach_tables_;
};

}  // namespace mdlrt::source::runtime
