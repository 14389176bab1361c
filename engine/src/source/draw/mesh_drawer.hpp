// What one instance shows: its body, skin, level of detail, expression and gaze.
// Every pose here is in model space, with a transform for each of the image's bones.
#pragma once

#include "draw/draw_context.hpp"
#include "source/draw/draw_data.hpp"

#include <mdlrt/engine/camera.hpp>

namespace mdlrt::source::runtime {

class MeshDrawer {
public:
    /// Borrows `draw_data`. Reads the model's materials if no other instance has; no later call reads or, once warm,
    /// allocates.
    explicit MeshDrawer(const DrawData& draw_data);

    // These answer the calls of `Controls` that have the same names.
    void set_body(int body) noexcept { body_ = body; }
    [[nodiscard]] int body() const noexcept { return body_; }
    bool set_body_group(std::size_t part, std::size_t model) noexcept;
    void set_skin(int family) noexcept { skin_ = family; }
    [[nodiscard]] Result<void> set_flex(std::string_view name, float value);
    void set_flex(std::size_t index, float value) noexcept;
    void set_eye_target(const std::optional<glm::vec3>& world) noexcept { eye_target_ = world; }

    /// Works out the face and appends the meshes. Returns the level of detail drawn. Bones cannot be hidden.
    int collect(std::span<const Transform> pose, const detail::DrawContext& context, const Camera& camera,
                DrawList& list);
    /// In world space: around the posed vertices or, if there are none, the bones.
    [[nodiscard]] Bounds bounds(std::span<const Transform> pose, const Transform& world) const noexcept;

private:
    class Collector;

    [[nodiscard]] std::size_t chosen_model(const BodyPart& part) const noexcept;
    [[nodiscard]] int choose_lod(const detail::DrawContext& context, const Camera& camera) const noexcept;

    const DrawData& draw_data_;
    const Meshes& meshes_;
    const Materials& materials_;
    int body_ = 0;
    int skin_ = 0;
    std::optional<glm::vec3> eye_target_;
    std::vector<float> controllers_, weights_;
};

}  // namespace mdlrt::source::runtime
