// The Odyssey half of an instance. actor.cpp makes it, draws it and saves it; clips.cpp finds what it plays; frame.cpp
// evaluates it; controls.cpp has the format's own controls.
#pragma once

#include "base/fixed_step.hpp"
#include "odyssey/animation/replay.hpp"
#include "odyssey/draw/flares.hpp"
#include "odyssey/draw/mesh_drawer.hpp"
#include "odyssey/particles/system.hpp"
#include "odyssey/references.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>

namespace mdlrt::odyssey::runtime {

class Actor final : public detail::Actor, public Controls {
public:
    Actor(detail::InstanceState& instance, const Nesting& nesting);

    mdlrt::Controls& controls() noexcept override { return *this; }

    std::optional<std::size_t> find_clip(std::string_view name) override;
    Result<std::size_t> choose_clip(std::string_view name) override;
    bool names_no_clip(std::string_view name) const noexcept override { return unless_null(name).empty(); }
    std::unique_ptr<detail::ReadyClip> make_ready(std::size_t clip) override;
    bool holds_clip(std::size_t clip) const noexcept override;
    void stop_own(std::string_view clip, bool fade) noexcept override;
    void transfer_clip(detail::StateStream& stream, std::size_t& clip) override;

    void before_layers_change() noexcept override;
    void before_advance(float seconds) override;
    void after_advance() noexcept override;
    void evaluate(float seconds, const Environment& environment) override;
    void follow() noexcept override;
    void teleport(const Transform& old_world_to_new) noexcept override;
    detail::LightChoice::Subject light_subject() const noexcept override;
    int collect(const Camera& camera, Range lights, DrawList& list) override;

    std::span<const Transform> pose() const noexcept override { return base().pose(); }
    Bounds bounds() const noexcept override;
    detail::Reach reach() override;
    std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept override;
    std::optional<detail::Hook> find_hook(std::string_view name) const noexcept override;
    Transform hook_transform(const detail::Hook& hook) const noexcept override;
    void transfer(detail::StateStream& stream) override;

    Result<void> speak(const LipTrack& track) override;
    void stop_speaking() noexcept override;
    bool look_at(const LookAt& look) noexcept override;
    void look_away() noexcept override;
    Result<void> set_add_in(const std::optional<ModelRef>& model) override;
    Result<void> replace_texture(std::string_view name) override;
    Result<void> replace_environment_map(std::string_view name) override;
    LodDistances lod_distances() const noexcept override { return lod_distances_; }
    void set_lod_distances(const LodDistances& distances) noexcept override { lod_distances_ = distances; }
    void set_animation_focus(const std::optional<glm::vec3>& focus) noexcept override { focus_ = focus; }
    void set_room(bool room) noexcept override { room_ = room; }
    void set_emitter_target(const std::optional<Transform>& target) noexcept override {
        if (particles_) particles_->set_target(target);
    }
    void detonate() noexcept override {
        if (particles_) particles_->detonate();
    }
    std::span<const float> value(std::size_t node, std::int32_t controller) const noexcept override;
    std::optional<Camera> viewpoint(std::string_view node, const Camera& lens) const noexcept override;

    /// For a map that is called for and cannot be had: nothing is reflected, but the textures' alpha is still shine.
    void reflect_nothing();

private:
    /// The first is the base model's. It is always posed, since hooks, lights and emitters hang on it.
    struct Level {
        int number = 0;
        const LinkedModel* model = nullptr;
        Poser poser;
        MeshDrawer drawer;
        bool behind = false;  ///< It was not drawn, and has missed frames in which the layers were steady.

        PosedNodes posed() const noexcept { return {poser.pose(), poser.local()}; }
    };

    struct Lamp {
        std::size_t node = 0;
        std::optional<Flare> flare;
    };

    /// Textures that the host has asked for by name.
    struct Replacements {
        std::string texture_name, environment_map_name;
        std::shared_ptr<const TextureSet> textures;
        SharedTexture environment_map;
    };

    const Poser& base() const noexcept { return levels_.front().poser; }
    const Transform& world() const noexcept { return instance_.world; }
    /// Where it counts as being, for its lights and its levels of detail.
    glm::vec3 standpoint() const noexcept;
    LodDistances default_lod_distances() const noexcept;
    Level& choose_level(float distance) noexcept;
    void transfer_replacements(detail::StateStream& stream);

    std::size_t number_of(const ClipSource& source);
    std::unique_ptr<ReadyAnimation> bind(const ClipSource& source, std::size_t number);
    ModelRef find_add_in(std::string_view name) const;
    std::shared_ptr<const mdlrt::Model> find_lender(std::string_view name) const;

    bool speaks() const noexcept { return speech_ && !speech_->over(); }
    Mixer mixer() const noexcept { return {replay_.layers(), instance_.clips, speaks() ? speech_.get() : nullptr}; }
    bool steady_for(double seconds) const noexcept;
    void animate(float seconds, const Environment& environment);
    void pass(double seconds);
    void simulate(int tick, const Environment& environment);
    void finish_effects(float seconds, const Environment& environment);
    void commit(bool every_level) noexcept;
    void catch_up() noexcept;
    void show(Level& level) noexcept;
    std::uint32_t animation_depth() const noexcept;
    void add_lights() noexcept;

    template <class Call>
    void for_heads(Call call);

    detail::InstanceState& instance_;
    const LinkedModel& model_;
    std::vector<Level> levels_;
    std::size_t drawn_ = 0;  ///< Of `levels_`.
    LodDistances lod_distances_;

    Replay replay_;
    detail::FixedStep step_;
    float tick_fraction_ = 0.0F;
    bool jumped_ = false;                  ///< A layer has moved at once, and the pose has yet to follow.
    std::optional<Transform> last_world_;  ///< As of the last evaluation.
    std::optional<glm::vec3> focus_;
    std::uint32_t depth_ = any_depth;
    Look look_;
    std::unique_ptr<Speech> speech_;  ///< Null until the first line, and then kept so that no frame frees it.
    std::optional<ModelRef> add_in_;

    Replacements replaced_;
    bool room_;
    std::uint64_t first_light_id_;
    std::vector<Lamp> lamps_;
    References references_;
    std::unique_ptr<particles::ParticleSystem> particles_;  ///< Null if the model has no emitter.
    std::uint64_t detonations_ = 0;  ///< A bit for each tick of the coming evaluation that has the event `detonate`.
};

}  // namespace mdlrt::odyssey::runtime
