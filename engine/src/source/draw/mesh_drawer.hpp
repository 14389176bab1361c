// What one instance shows: its body, skin, level of detail, expression and gaze.
// Every pose here is in model space, with a transform for each of the image's bones.
#pragma once

#include "base/state_stream.hpp"
#include "draw/draw_context.hpp"
#include "source/draw/draw_data.hpp"
#include "source/draw/proxy_player.hpp"

#include <mdlrt/engine/camera.hpp>

namespace mdlrt::source::runtime {

class MeshDrawer {
public:
    /// Borrows `draw_data`. Reads the model's materials if no other instance has; no later call reads or, once warm,
    /// allocates.
    explicit MeshDrawer(const DrawData& draw_data);

    // These answer the calls of `Controls` that have the same names.
    void set_body(int body) noexcept;
    [[nodiscard]] int body() const noexcept { return state_.body; }
    bool set_body_group(std::size_t part, std::size_t model) noexcept;
    void set_skin(int family) noexcept { state_.skin = family; }
    /// As it was set, even if it is out of range.
    [[nodiscard]] int skin() const noexcept { return state_.skin; }
    [[nodiscard]] Result<void> set_flex(std::string_view name, float value);
    void set_flex(std::size_t index, float value) noexcept;
    /// Each flex controller as it was set. One that a bone drives is overruled by the pose.
    [[nodiscard]] std::span<const float> flexes() const noexcept { return state_.controllers; }
    void set_eye_target(const std::optional<glm::vec3>& world) noexcept { state_.eye_target = world; }
    void set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value);

    /// One for each of the header's flex weights, after the rules and before the lids. Valid until the next call that
    /// is not const. Never allocates, unless it warns of a bad rule.
    [[nodiscard]] std::span<const float> flex_weights(std::span<const Transform> pose);

    void transfer(detail::StateStream& stream);

    /// Works out the face and appends the meshes. Returns the level of detail drawn. Bones cannot be hidden.
    int collect(std::span<const Transform> pose, const detail::DrawContext& context, const Camera& camera,
                DrawList& list);
    /// In world space: around the posed vertices or, if there are none, the bones.
    [[nodiscard]] Bounds bounds(std::span<const Transform> pose, const Transform& world) const noexcept;

private:
    class Collector;

    /// All that the host has set.
    struct State {
        std::int32_t body = 0;
        std::int32_t skin = 0;
        std::optional<glm::vec3> eye_target;  ///< In world space.
        std::vector<float> controllers;
    };

    /// What follows from the state and the pose, kept while they leave it unchanged.
    struct Expression {
        std::vector<float> controllers;  ///< With those that bones drive.
        std::vector<float> ruled;        ///< The flex weights that the rules make of them.
        std::vector<float> weights;      ///< The same, with the lids.
        bool has_ruled = false;
        bool has_weights = false;  ///< And they are for eyes that look straight ahead.
    };

    [[nodiscard]] std::size_t chosen_model(const BodyPart& part) const noexcept;
    /// Calls `visit(model, number)` for the model that the body chooses in each part. `number` counts through them all.
    template <class Visit>
    void for_each_model(Visit visit) const {
        std::size_t first = 0;
        for (const BodyPart& part : draw_data_.header().body_parts()) {
            const std::size_t chosen = chosen_model(part);
            if (part.model_count > 0) visit(part.models()[chosen], first + chosen);
            first += part.models().size();
        }
    }
    [[nodiscard]] int choose_lod(const detail::DrawContext& context, const Camera& camera) const noexcept;
    /// Brings the whole expression up to date, and returns what the eyes look at, in model space.
    std::optional<glm::vec3> set_face(std::span<const Transform> pose, const Transform& world);

    const DrawData& draw_data_;
    const Meshes& meshes_;
    const Materials& materials_;
    State state_;
    Expression expression_;
    std::unique_ptr<ProxyPlayer> proxies_;  ///< Null unless a material moves, or the host has given a game value.
};

}  // namespace mdlrt::source::runtime
