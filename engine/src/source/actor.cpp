// A Source instance. Each update runs the engine's stages in the engine's order.
#include "instance/actor.hpp"
#include "source/animation/choices.hpp"
#include "source/animation/layers.hpp"
#include "source/collision/hitboxes.hpp"
#include "source/draw/mesh_drawer.hpp"
#include "source/linked_model.hpp"
#include "source/pose/bone_controllers.hpp"
#include "source/pose/ik_rules.hpp"
#include "source/pose/poser.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <utility>

namespace mdlrt::source::runtime {
namespace {

using detail::Hook;

class Actor final : public detail::Actor, public Controls {
public:
    Actor(const LinkedModel& model, detail::InstanceState& instance)
        : model_(model), instance_(instance), context_(model.merged(), model.skeleton()),
          layers_(context_, instance.events), ik_(model.merged(), model.skeleton()),
          autoplay_locks_(model.skeleton(), model.merged().limbs, model.merged().autoplay_locks),
          controllers_(header().bone_controllers()), local_(model.skeleton().rest()),
          poser_(model.skeleton(), model.jiggle_bones()), drawer_(model.draw_data()), random_(instance.options.seed) {
        start_autoplay();
    }

    mdlrt::Controls& controls() noexcept override { return *this; }

    Result<void> play(std::string_view clip, const PlayOptions& options) override {
        start(model_.bound(clip_or_activity(clip)), options);
        return {};
    }
    void stop(std::string_view clip, bool fade) noexcept override { layers_.stop(clip, fade); }
    void seek(float seconds) noexcept override { layers_.seek(seconds); }
    std::optional<Playback> playback() const noexcept override { return layers_.playback(); }

    void update(float seconds, const Environment& environment) override {
        context_.clock += seconds;
        context_.ik = stages_.ik ? &ik_ : nullptr;
        layers_.advance(seconds);
        layers_.evaluate(local_);
        if (stages_.autoplay && !autoplay_.empty()) accumulate_autoplay();
        controllers_.apply(local_);
        ik_.solve(seconds, instance_.world, environment, local_);
        const PoseContext outside{instance_.world, instance_.overrides,
                                  carrier_ != nullptr ? carrier_->actor->pose() : std::span<const Transform>{}};
        if (!poser_.update(local_, outside, seconds, stages_.jiggle) && !std::exchange(warned_of_pose_, true))
            model_.warn(detail::Rule::bad_pose, "a pose was not finite, so the rest pose stands in");
    }
    void collect(const Camera& camera, DrawList& list) override {
        detail::keep_alive(model_, list);
        const detail::DrawContext context{.world = instance_.world,
                                          .alpha = instance_.alpha,
                                          .texture = instance_.texture.get(),
                                          .environment_map = instance_.environment_map.get(),
                                          .forced_lod = instance_.forced_lod};
        instance_.lod = drawer_.collect(pose(), context, camera, list);
    }

    std::span<const Transform> pose() const noexcept override { return poser_.bones(); }
    Bounds bounds() const noexcept override { return drawer_.bounds(pose(), instance_.world); }
    std::optional<Hit> intersect(const Segment& segment, std::uint32_t surfaces) const noexcept override {
        return intersect_hitboxes(hitbox_records(), pose(), instance_.world, segment, surfaces);
    }

    /// Hooks are numbered as the bones, and then the attachments.
    std::optional<Hook> find_hook(std::string_view name) const noexcept override {
        if (same_name(name, "merge")) return Hook{.merges_bones = true};
        const auto attachments = model_.attachments();
        for (std::size_t index = 0; index < attachments.size(); ++index) {
            if (same_name(attachments[index].name, name)) return Hook{pose().size() + index};
        }
        const std::optional<std::size_t> bone = model_.find_node(name);
        return bone ? std::optional{Hook{*bone}} : std::nullopt;
    }
    Transform hook_transform(const Hook& hook) const noexcept override {
        if (hook.merges_bones) return instance_.world;
        const AttachmentInfo attachment = hook.index < pose().size() ? AttachmentInfo{.bone = hook.index}
                                                                     : model_.attachments()[hook.index - pose().size()];
        const Transform placed = instance_.world * pose()[attachment.bone] * attachment.local;
        return rigid(placed.position, attachment.world_aligned ? no_rotation : placed.orientation);
    }
    bool merge_onto(const detail::InstanceState* carrier) override {
        std::vector<int> bones;
        for (std::size_t bone = 0; carrier != nullptr && bone < pose().size(); ++bone) {
            const std::optional<std::size_t> found = carrier->model->find_node(model_.nodes()[bone].name);
            bones.push_back(found ? static_cast<int>(*found) : none);
        }
        poser_.merge_onto(std::move(bones));
        carrier_ = carrier;
        return true;
    }

    Result<void> set_parameter(std::string_view name, float value) override {
        return attempt([&] { context_.set_parameter(name, value); });
    }
    void set_parameter(std::size_t index, float value) noexcept override {
        if (index < context_.parameters.size() && !std::isnan(value))
            context_.parameters[index] = admit(model_.parameters()[index], value);
    }
    std::span<const float> parameters() const noexcept override { return context_.parameters; }
    bool set_bone_controller(int input, float value) noexcept override { return controllers_.set(input, value); }

    Result<void> play_activity(std::string_view activity, const PlayOptions& options,
                               std::span<const std::string_view> modifiers) override {
        return attempt([&] {
            const std::optional<std::size_t> clip = choose(activity, modifiers);
            if (!clip)
                throw Error{ErrorCode::not_found, {}, fmt::format("no sequence has the activity '{}'", activity)};
            start(model_.bound(*clip), checked(options));
        });
    }
    Result<void> transition_to(std::string_view clip, const PlayOptions& options) override {
        return attempt([&] { travel(model_.bound(clip_or_activity(clip)), checked(options)); });
    }
    bool set_overlay_weight(std::string_view clip, float weight) noexcept override {
        return layers_.set_overlay_weight(clip, weight);
    }
    Transform root_motion() const noexcept override { return layers_.root_motion(); }
    float ground_speed() const noexcept override { return layers_.ground_speed(); }

    Stages stages() const noexcept override { return stages_; }
    void set_stages(const Stages& stages) noexcept override { stages_ = stages; }
    void set_ik_target(std::string_view attachment, const std::optional<Transform>& world) override {
        ik_.set_target(attachment, world);
    }

    bool set_hitbox_set(std::size_t set) noexcept override {
        if (set >= header().hitbox_sets.size()) return false;
        hitbox_set_ = set;
        return true;
    }
    std::size_t hitboxes(std::span<PosedHitbox> boxes) const noexcept override {
        const auto records = hitbox_records();
        for (std::size_t index = 0; index < std::min(records.size(), boxes.size()); ++index)
            boxes[index] = pose_hitbox(records[index], pose());
        return records.size();
    }

    void set_body(int body) noexcept override { drawer_.set_body(body); }
    int body() const noexcept override { return drawer_.body(); }
    bool set_body_group(std::size_t part, std::size_t model) noexcept override {
        return drawer_.set_body_group(part, model);
    }
    void set_skin(int family) noexcept override { drawer_.set_skin(family); }
    Result<void> set_flex(std::string_view name, float value) override { return drawer_.set_flex(name, value); }
    void set_flex(std::size_t index, float value) noexcept override { drawer_.set_flex(index, value); }
    void set_eye_target(const std::optional<glm::vec3>& world) noexcept override { drawer_.set_eye_target(world); }

private:
    const Header& header() const noexcept { return model_.image().header(); }

    std::span<const Hitbox> hitbox_records() const noexcept {
        const auto sets = header().hitbox_sets();
        return sets.empty() ? std::span<const Hitbox>{} : sets[hitbox_set_].hitboxes();
    }

    template <class Work>
    Result<void> attempt(Work work) {
        return detail::guarded(model_.name(), [&]() -> Result<void> { return work(), Result<void>{}; });
    }

    static const PlayOptions& checked(const PlayOptions& options) {
        if (std::isfinite(options.speed) && std::isfinite(options.start)) return options;
        throw Error{ErrorCode::invalid_argument, {}, "a clip's speed and start must be finite"};
    }

    std::optional<std::size_t> choose(std::string_view activity, std::span<const std::string_view> modifiers) {
        const BoundClip* const current = layers_.current();
        return choose_by_activity(model_.merged(), activity, modifiers,
                                  current != nullptr ? std::optional{current->clip} : std::nullopt, random_);
    }

    std::size_t clip_or_activity(std::string_view name) {
        if (const std::optional<std::size_t> clip = model_.find_clip(name)) return *clip;
        if (const std::optional<std::size_t> clip = choose(name, {})) return *clip;
        throw Error{ErrorCode::not_found, {}, fmt::format("no sequence or activity is called '{}'", name)};
    }

    void start(const BoundClip& sequence, const PlayOptions& options) {
        ik_.reserve(autoplay_rules_ + layers_.rule_count() + sequence.tree_rules);
        layers_.play(sequence, options);
    }

    void travel(const BoundClip& goal, PlayOptions options) {
        const auto [last, backwards] = layers_.last(options.queue);
        const std::vector<TransitionStep> steps =
            last != nullptr && last != &goal && !options.overlay
                ? find_transition(model_.merged(), {last->clip, backwards}, goal.clip)
                : std::vector<TransitionStep>{};
        // All are bound before any starts, so that a failure changes nothing.
        std::vector<const BoundClip*> sequences;
        for (const TransitionStep& step : steps)
            sequences.push_back(&model_.bound(step.clip));
        // The goal may itself be the last step.
        if (!steps.empty() && steps.back().clip == goal.clip && !steps.back().backwards) sequences.pop_back();

        for (std::size_t index = 0; index < sequences.size(); ++index) {
            start(*sequences[index], {.loop = false,
                                      .speed = std::abs(options.speed) * (steps[index].backwards ? -1.0F : 1.0F),
                                      .transition = options.transition,
                                      .queue = options.queue,
                                      .restart = true});
            options.queue = true;
        }
        start(goal, options);
    }

    void start_autoplay() {
        std::size_t layers = 0;
        for (const std::size_t clip : model_.autoplay_clips()) {
            const Result<void> started = attempt([&] {
                const BoundClip& sequence = model_.bound(clip);
                if ((layers += sequence.tree_size) > most_layers)
                    throw Error{ErrorCode::limit_exceeded, {}, fmt::format("past the limit of {} layers", most_layers)};
                autoplay_.emplace_back(sequence, context_);
                autoplay_rules_ += sequence.tree_rules;
            });
            if (started) continue;
            model_.warn(detail::Rule::bad_autoplay, "left out: " + to_string(started.error()),
                        model_.clips()[clip].name);
            if (layers > most_layers) break;
        }
        ik_.reserve(autoplay_rules_);
    }

    void accumulate_autoplay() noexcept {
        if (stages_.ik) autoplay_locks_.record(local_);
        for (SequencePlayer& player : autoplay_) {
            const BlendGrid& grid = player.sequence().grid;
            const float cycle = fraction_of(context_.clock * grid.rate(grid.locate(context_.parameters)));
            player.accumulate(context_, cycle, 1.0F, local_);
        }
        if (stages_.ik) autoplay_locks_.restore(local_);
    }

    const LinkedModel& model_;
    detail::InstanceState& instance_;
    Stages stages_;
    MixContext context_;
    LayerStack layers_;
    IkRules ik_;
    std::vector<SequencePlayer> autoplay_;
    std::size_t autoplay_rules_ = 0;
    FootLocks autoplay_locks_;
    BoneControllers controllers_;
    LocalPose local_;
    Poser poser_;
    const detail::InstanceState* carrier_ = nullptr;
    bool warned_of_pose_ = false;
    MeshDrawer drawer_;
    detail::Random random_;
    std::size_t hitbox_set_ = 0;
};

}  // namespace

std::unique_ptr<detail::Actor> LinkedModel::make_actor(detail::InstanceState& instance) const {
    return std::make_unique<Actor>(*this, instance);
}

}  // namespace mdlrt::source::runtime
