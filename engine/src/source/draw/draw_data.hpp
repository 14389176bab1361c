// How a Source model looks. A model holds an `DrawData`, and each of its instances a `MeshDrawer`.
// Every pose here is in model space, with a transform for each of the image's bones.
#pragma once

#include "source/draw/eyes.hpp"

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <atomic>
#include <mutex>

namespace mdlrt::source::runtime {

struct Meshes;
struct Materials;

/// Shared and safe from any thread. Making one reads no file and touches no vertex: that waits for the first use.
class DrawData {
public:
    /// `file` names the model in warnings.
    DrawData(std::shared_ptr<detail::Context> context, std::shared_ptr<const Image> image, std::string file);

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
    [[nodiscard]] std::size_t index_bytes() const noexcept { return index_bytes_; }

private:
    friend class MeshDrawer;

    [[nodiscard]] const Header& header() const noexcept { return image_->header(); }
    [[nodiscard]] Result<std::size_t> find_flex(const Setting& setting) const;
    /// Runs the flex drivers and rules, and warns the first time that one goes wrong.
    void weigh_flexes(std::span<const Transform> pose, std::span<float> controllers, std::span<float> weights) const;
    [[nodiscard]] std::vector<StreamVertex> flexed(const Submodel& model, std::span<const Transform> pose,
                                                   std::span<const Setting> flexes) const;
    /// Builds the index buffer and reads the materials, once.
    void prepare_to_draw() const;

    std::shared_ptr<detail::Context> context_;
    std::shared_ptr<const Image> image_;
    std::string file_;
    std::vector<MeshInfo> mesh_infos_;
    std::vector<const Submodel*> models_;  ///< One for each of `mesh_infos_`.
    std::vector<float> switch_points_;
    GazeControls gaze_;

    mutable std::mutex mutex_;  ///< Guards the first write of each of the next three.
    mutable std::optional<Bounds> rest_bounds_;
    mutable std::shared_ptr<const Meshes> meshes_;
    mutable std::shared_ptr<const Materials> materials_;
    mutable std::atomic<std::size_t> index_bytes_{0};
    mutable std::atomic<bool> warned_of_rules_{false};
};

/// What one instance shows: its body, skin, level of detail, expression and gaze.
class MeshDrawer {
public:
    /// Borrows both. Reads the model's materials if no other instance has; no later call reads or, once warm,
    /// allocates.
    MeshDrawer(const DrawData& draw_data, detail::InstanceState& instance);

    // These answer the calls of `Controls` that have the same names.
    void set_body(int body) noexcept { body_ = body; }
    [[nodiscard]] int body() const noexcept { return body_; }
    bool set_body_group(std::size_t part, std::size_t model) noexcept;
    void set_skin(int family) noexcept { skin_ = family; }
    [[nodiscard]] Result<void> set_flex(std::string_view name, float value);
    void set_flex(std::size_t index, float value) noexcept;
    void set_eye_target(const std::optional<glm::vec3>& world) noexcept { eye_target_ = world; }

    /// Chooses the lights. Call it from the actor's `update`.
    void update(const Environment& environment) noexcept;
    /// The whole of the actor's `collect`: sets the instance's `lod`, works out the face, and appends the meshes.
    void collect(std::span<const Transform> pose, const Camera& camera, DrawList& list);
    /// In world space: around the posed vertices or, if there are none, the bones.
    [[nodiscard]] Bounds bounds(std::span<const Transform> pose) const noexcept;

private:
    class Collector;

    [[nodiscard]] std::size_t chosen_model(const BodyPart& part) const noexcept;
    [[nodiscard]] int choose_lod(const Camera& camera) const noexcept;

    const DrawData& draw_data_;
    detail::InstanceState& instance_;
    int body_ = 0;
    int skin_ = 0;
    std::optional<glm::vec3> eye_target_;
    std::vector<float> controllers_, weights_;
    std::array<Light, 3> lights_;
    std::size_t light_count_ = 0;
};

}  // namespace mdlrt::source::runtime
