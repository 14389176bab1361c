// How a Source model looks. A model holds a `DrawData`, and each of its instances a `MeshDrawer`.
// Every pose here is in model space, with a transform for each of the image's bones.
#pragma once

#include "base/lazy.hpp"
#include "source/draw/eyes.hpp"
#include "source/draw/face.hpp"
#include "source/material/materials.hpp"

#include <mdlrt/engine/source/model.hpp>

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
    /// Adds what has been built so far.
    void add_memory_use(MemoryUse& use) const noexcept;

    // Each of these three is built on first use.
    [[nodiscard]] const Meshes& mesh_set() const;
    /// Reads the materials and their textures.
    [[nodiscard]] const Materials& materials() const;
    /// Of one of `meshes()`.
    [[nodiscard]] const RestingFace& resting_face(std::size_t model) const;

    [[nodiscard]] const Header& header() const noexcept { return image_->header(); }
    [[nodiscard]] const GazeControls& gaze() const noexcept { return gaze_; }
    /// For each level of detail, the least metric at which it is drawn.
    [[nodiscard]] std::span<const float> switch_points() const noexcept { return switch_points_; }

    /// The controller that a setting names. Fails for an unknown name or a NaN.
    [[nodiscard]] Result<std::size_t> find_flex(const Setting& setting) const;
    /// Runs the flex rules, and warns the first time that one goes wrong.
    void weigh_flexes(std::span<const float> controllers, std::span<float> weights) const;
    /// Every flex weight of a face with no eye target, lids included. First sets the `controllers` that bones drive.
    [[nodiscard]] std::vector<float> expression(const Submodel& model, std::span<const Transform> pose,
                                                std::span<float> controllers) const;

private:
    [[nodiscard]] std::vector<StreamVertex> flexed(const Submodel& model, std::span<const Transform> pose,
                                                   std::span<const Setting> flexes) const;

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
    std::vector<detail::Lazy<RestingFace>> resting_faces_;  ///< One for each of `mesh_infos_`.
    mutable std::atomic<bool> warned_of_rules_{false};
};

}  // namespace mdlrt::source::runtime
