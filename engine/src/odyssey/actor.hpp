// The Odyssey half of an instance. actor.cpp plays, updates and draws it; controls.cpp has the format's own controls.
#pragma once

#include "base/fixed_step.hpp"
#include "odyssey/draw/flares.hpp"
#include "odyssey/draw/lights.hpp"
#include "odyssey/draw/mesh_drawer.hpp"
#include "odyssey/particles/system.hpp"
#include "odyssey/references.hpp"

#include <mdlrt/engine/odyssey/controls.hpp>

namespace mdlrt::odyssey::runtime {

class Actor final : public detail::Actor, public Controls {
public:
    Actor(detail::InstanceState& instance, const Nesting& nesting);

    mdlrt::Controls& controls() noexcept override { return *this; }
    Result<void> play(std::string_view clip, const PlayOptions& options) override;
    void stop(std::string_view clip, bool fade) noexcept override;
    void seek(float seconds) noexcept override { layers_.seek(seconds); }
    std::optional<Playback> playback() const noexcept override { return layers_.playback(); }
    void update(float seconds, const Environment& environment) override;
    void collect(const Camera& camera, DrawList& list) override;
    std::span<const Transform> pose() const noexcept override { return base().pose(); }
    Bounds bounds() const noexcept override;
    std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept override;
    std::optional<detail::Hook> find_hook(std::string_view name) const noexcept override;
    Transform hook_transform(const detail::Hook& hook) const noexcept override;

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

    const Poser& base() const noexcept { return levels_.front().poser; }
    Transform world() const noexcept { return is_sound(instance_.world) ? instance_.world : Transform{}; }

    std::optional<ClipSource> find_source(std::string_view clip) const noexcept;
    Layer make_layer(const ClipSource& source) const;

    void animate(float seconds, int ticks, const Environment& environment);
    void advance(double seconds);
    void commit(bool every_level) noexcept;
    void catch_up() noexcept;
    void show(Level& level) noexcept;
    std::uint32_t animation_depth() const noexcept;
    void update_lights(float seconds, int ticks, const Environment& environment);
    Level& choose_level(float distance) noexcept;

    template <class Call>
    void for_heads(Call call);

    detail::InstanceState& instance_;
    const LinkedModel& model_;
    detail::Random random_;
    std::vector<Level> levels_;
    std::size_t drawn_ = 0;  ///< Of `levels_`.
    LodDistances lod_distances_;

    std::optional<ModelRef> add_in_;
    LayerStack layers_;
    detail::FixedStep step_;
    double age_ = 0.0;
    float tick_fraction_ = 0.0F;
    std::optional<Transform> last_world_;  ///< As of the last update.
    std::optional<glm::vec3> focus_;
    std::uint32_t depth_ = any_depth;

    LookAt look_;
    std::size_t look_node_ = 0;
    float look_weight_ = 0.0F;
    bool looking_ = false;

    std::shared_ptr<const TextureSet> textures_;
    SharedTexture environment_map_;
    bool room_;
    std::uint64_t first_light_id_ = unique_id() << 24;
    std::vector<Lamp> lamps_;
    LightChoice light_choice_;
    References references_;
    std::unique_ptr<particles::ParticleSystem> particles_;  ///< Null if the model has no emitter.
};

}  // namespace mdlrt::odyssey::runtime
