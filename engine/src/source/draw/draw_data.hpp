// How a Source model looks. A model holds a `DrawData`, and each of its instances a `MeshDrawer`.
// Every pose here is in model space, with a transform for each of the image's bones.
#pragma once

#include "base/lazy.hpp"
#include "library/warner.hpp"
#include "source/draw/eyes.hpp"
#include "source/model/materials.hpp"
#include "source/model/meshes.hpp"

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <atomic>

namespace mdlrt::source::runtime {

/// Shared and safe from any thread. Making one reads no file and touches no vertex: that waits for the first use.
class DrawData {
public:
    /// Borrows `cache`. `file` names the model in warnings.
    DrawData(detail::FileCache& cache, std::shared_ptr<const Image> image, std::string file);

    // These answer the calls of `Model` that have the same names.
    [[nodiscard]] std::span<const MeshInfo> meshes() const noexcept { return mesh_infos_; }
    /// At least 1. The shadow LOD is left out.
    [[nodiscard]] int lod_count() const noexcept { return static_cast<int>(switch_points_.size()); }
    /// Of the vertices at rest; empty if there are none.
    [[nodiscard]] Bounds bounds() const noexcept;
    [[nodiscard]] Result<void> skin(std::size_t mesh, std::span<const Transform> pose, std::span<const Setting> flexes,
                                    std::span<glm::vec3> positions) const;
    /// Appends the materials and textures.
    void add_dependencies(std::vector<Dependency>& dependencies) const;
    /// Appends the findings of all of Source's own rules.
    void check(std::vector<Finding>& findings) const;
    [[nodiscard]] std::size_t index_bytes() const noexcept;

private:
    friend class MeshDrawer;

    [[nodiscard]] const Header& header() const noexcept { return image_->header(); }
    [[nodiscard]] Result<std::size_t> find_flex(const Setting& setting) const;
    /// Runs the flex drivers and rules, and warns the first time that one goes wrong.
    void weigh_flexes(std::span<const Transform> pose, std::span<float> controllers, std::span<float> weights) const;
    [[nodiscard]] std::vector<StreamVertex> flexed(const Submodel& model, std::span<const Transform> pose,
                                                   std::span<const Setting> flexes) const;
    [[nodiscard]] const Meshes& mesh_set() const;
    [[nodiscard]] const Materials& materials() const;

    detail::FileCache& cache_;
    std::shared_ptr<const Image> image_;
    std::string file_;
    std::vector<MeshInfo> mesh_infos_;
    std::vector<const Submodel*> models_;  ///< One for each of `mesh_infos_`.
    std::vector<float> switch_points_;
    GazeControls gaze_;

    detail::Lazy<Bounds> rest_bounds_;
    detail::Lazy<Meshes> meshes_;
    detail::Lazy<Materials> materials_;
    mutable std::atomic<bool> warned_of_rules_{false};
};

}  // namespace mdlrt::source::runtime
