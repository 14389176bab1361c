// The Source half of an instance. actor.cpp makes it, evaluates it, draws it and saves it; controls.cpp has the
// format's own controls.
#pragma once

#include "base/random.hpp"
#include "instance/state.hpp"
#include "source/animation/mixer.hpp"
#include "source/draw/mesh_drawer.hpp"
#include "source/linked_model.hpp"
#include "source/pose/bone_controllers.hpp"
#include "source/pose/ik_rules.hpp"
#include "source/pose/poser.hpp"

#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::source::runtime {

class Actor final : public detail::Actor, public Controls {
public:
    Actor(const LinkedModel& model, detail::InstanceState& instance);

    mdlrt::Controls& controls() noexcept override { return *this; }

    std::optional<std::size_t> find_clip(std::string_view name) override { return model_.find_clip(name); }
    Result<std::size_t> choose_clip(std::string_view name) override;
    std::unique_ptr<detail::ReadyClip> make_ready(std::size_t clip) override;
    void transfer_clip(detail::StateStream& stream, std::size_t& clip) override;

    void evaluate(float seconds, const Environment& environment) override;
    void teleport(const Transform& old_world_to_new) noexcept override;
    detail::LightChoice::Subject light_subject() const noexcept override;
    int collect(const Camera& camera, Range lights, DrawList& list) override;

    std::span<const Transform> pose() const noexcept override { return poser_.bones(); }
    Bounds bounds() const noexcept override { return drawer_.bounds(pose(), instance_.world); }
    detail::Reach reach() override;
    std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept override;
    std::optional<detail::Hook> find_hook(std::string_view name) const noexcept override;
    Transform hook_transform(const detail::Hook& hook) const noexcept override;
    bool merge_onto(const detail::InstanceState* carrier) override;
    void transfer(detail::StateStream& stream) override;

    Result<void> set_parameter(std::string_view name, float value) override;
    void set_parameter(std::size_t index, float value) noexcept override;
    std::span<const float> parameters() const noexcept override { return context_.parameters; }
    bool set_bone_controller(int input, float value) noexcept override { return controllers_.set(input, value); }
    std::optional<float> bone_controller(int input) const noexcept override { return controllers_.value(input); }

    Result<void> play_activity(std::string_view activity, const PlayOptions& options,
                               std::span<const std::string_view> modifiers) override;
    Result<void> transition_to(std::string_view clip, const PlayOptions& options) override;
    bool set_overlay_weight(std::string_view clip, float weight) noexcept override;
    Transform root_motion() const noexcept override { return instance_.layers.root_motion(); }
    float ground_speed() const noexcept override;

    Stages stages() const noexcept override { return stages_; }
    void set_stages(const Stages& stages) noexcept override { stages_ = stages; }
    void set_ik_target(std::string_view attachment, const std::optional<Transform>& world) override {
        ik_.set_target(attachment, world);
    }
    bool set_hitbox_set(std::size_t set) noexcept override;
    std::size_t hitboxes(std::span<PosedHitbox> boxes) const noexcept override;
    std::optional<Hit> sweep_hitboxes(const Segment& path, const glm::vec3& half_size,
                                      std::uint32_t groups) const noexcept override;
    std::optional<Hit> intersect_solids(const Segment& segment) const override;

    void set_body(int body) noexcept override { drawer_.set_body(body); }
    int body() const noexcept override { return drawer_.body(); }
    bool set_body_group(std::size_t part, std::size_t model) noexcept override {
        return drawer_.set_body_group(part, model);
    }
    void set_skin(int family) noexcept override { drawer_.set_skin(family); }
    int skin() const noexcept override { return drawer_.skin(); }
    Result<void> set_flex(std::string_view name, float value) override { return drawer_.set_flex(name, value); }
    void set_flex(std::size_t index, float value) noexcept override { drawer_.set_flex(index, value); }
    std::span<const float> flexes() const noexcept override { return drawer_.flexes(); }
    std::span<const float> flex_weights() override { return drawer_.flex_weights(pose()); }
    void set_eye_target(const std::optional<glm::vec3>& world) noexcept override { drawer_.set_eye_target(world); }
    void set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value) override {
        drawer_.set_game_value(proxy, value);
    }

private:
    const Header& header() const noexcept { return model_.image().header(); }
    std::span<const Hitbox> hitbox_records() const noexcept;
    std::optional<std::size_t> choose(std::string_view activity, std::span<const std::string_view> modifiers) noexcept;
    void play_through_graph(std::size_t goal, PlayOptions options);
    void start_autoplay();

    void mix();
    void build_model_space(float seconds);

    const LinkedModel& model_;
    detail::InstanceState& instance_;
    Stages stages_;
    MixContext context_;
    Mixer mixer_;
    BoneControllers controllers_;
    IkRules ik_;
    std::optional<std::uint32_t> ik_reserved_at_;  ///< The layers' revision.
    LocalPose local_;
    Poser poser_;
    MeshDrawer drawer_;
    detail::Random random_;
    std::size_t hitbox_set_ = 0;
    const detail::InstanceState* carrier_ = nullptr;
    bool warned_of_pose_ = false;
};

}  // namespace mdlrt::source::runtime
