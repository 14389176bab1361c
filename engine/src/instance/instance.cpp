#include "instance/actor.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mdlrt {
namespace {

using detail::Attachment;
using detail::InstanceState;

template <class Call>
void for_mirrors(InstanceState& state, Call call) {
    for (const Attachment& attachment : state.attachments) {
        if (attachment.hook.mirrors_clips) call(*attachment.instance);
    }
}

/// Makes a head that was just attached join in with what the body plays.
void join_in(Instance& head, const Playback& body) {
    // A head that lacks the clip just keeps still.
    if (head.play(body.clip, {.loop = body.loops, .speed = body.speed, .transition = false})) head.seek(body.time);
}

bool carries(Instance& outer, const Instance* inner) {
    const std::vector<Attachment>& held = InstanceState::of(outer).attachments;
    return &outer == inner || std::any_of(held.begin(), held.end(),
                                          [&](const Attachment& each) { return carries(*each.instance, inner); });
}

}  // namespace

void InstanceState::collect(const Camera& camera, DrawList& list, float carrier_alpha) {
    alpha = own_alpha * carrier_alpha;
    if (texture) list.sources.push_back(texture);
    if (environment_map) list.sources.push_back(environment_map);
    actor->collect(camera, list);
    for (const Attachment& attachment : attachments)
        of(*attachment.instance).collect(camera, list, alpha);
}

Instance::Instance(ModelRef model, const InstanceOptions& options)
    : state_(new InstanceState{std::move(model), options}) {
    state_->hidden.resize(state_->model->nodes().size());
    state_->actor = state_->model->make_actor(*state_);
}

Instance::Instance(Instance&& other) noexcept = default;
Instance& Instance::operator=(Instance&& other) noexcept = default;
Instance::~Instance() = default;

const ModelRef& Instance::model() const noexcept {
    return state_->model;
}

Controls& Instance::controls() noexcept {
    return state_->actor->controls();
}

Result<void> Instance::play(std::string_view clip, const PlayOptions& options) {
    return detail::guarded(model()->name(), [&]() -> Result<void> {
        if (!std::isfinite(options.speed) || !std::isfinite(options.start))
            throw Error{ErrorCode::invalid_argument, {}, "a clip's speed and start must be finite"};
        Result<void> playing = state_->actor->play(clip, options);
        if (playing) for_mirrors(*state_, [&](Instance& head) { std::ignore = head.play(clip, options); });
        return playing;
    });
}

void Instance::stop(std::string_view clip, bool fade) noexcept {
    state_->actor->stop(clip, fade);
    for_mirrors(*state_, [&](Instance& head) { head.stop(clip, fade); });
}

void Instance::seek(float seconds) noexcept {
    state_->actor->seek(std::isfinite(seconds) ? seconds : 0.0F);
    for_mirrors(*state_, [&](Instance& head) { head.seek(seconds); });
}

std::optional<Playback> Instance::playback() const noexcept {
    return state_->actor->playback();
}

void Instance::update(float seconds, const Environment& environment) {
    InstanceState& state = *state_;
    if (!std::isfinite(seconds) || seconds < 0.0F) seconds = 0.0F;
    state.events.clear();
    state.lights.clear();
    state.actor->update(seconds, environment);
    if (state.attachments.empty()) return;

    // What lights the body must light its head. The callback is wrapped by reference, which does not allocate.
    std::vector<Light>& lights = state.lights_for_attachments;
    lights.assign(environment.lights.begin(), environment.lights.end());
    for (const Light& own : state.lights) {
        const auto same = [&](const Light& other) { return other.id == own.id; };
        if (std::none_of(environment.lights.begin(), environment.lights.end(), same)) lights.push_back(own);
    }
    Environment shared{lights, environment.wind};
    if (environment.trace) shared.trace = std::cref(environment.trace);

    for (const Attachment& attachment : state.attachments) {
        Instance& child = *attachment.instance;
        child.set_transform(state.actor->hook_transform(attachment.hook));
        child.update(seconds, shared);
        state.lights.insert(state.lights.end(), child.lights().begin(), child.lights().end());
    }
}

void Instance::collect(const Camera& camera, DrawList& list) {
    state_->collect(camera, list, 1.0F);
}

std::span<const Transform> Instance::pose() const noexcept {
    return state_->actor->pose();
}

std::span<const Event> Instance::events() const noexcept {
    return state_->events;
}

std::span<const Light> Instance::lights() const noexcept {
    return state_->lights;
}

Bounds Instance::bounds() const noexcept {
    Bounds bounds = state_->actor->bounds();
    for (const Attachment& attachment : state_->attachments)
        bounds.add(attachment.instance->bounds());
    return bounds;
}

std::optional<Hit> Instance::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    return state_->actor->intersect(segment, surfaces);
}

const Transform& Instance::transform() const noexcept {
    return state_->world;
}

void Instance::set_transform(const Transform& model_to_world) noexcept {
    state_->world = model_to_world;
}

void Instance::set_alpha(float alpha) noexcept {
    state_->own_alpha = alpha > 0.0F ? std::min(alpha, 1.0F) : 0.0F;
}

void Instance::set_texture(TextureRef texture) noexcept {
    state_->texture = std::move(texture);
}

void Instance::set_environment_map(TextureRef texture) noexcept {
    state_->environment_map = std::move(texture);
}

void Instance::set_node_visible(std::size_t node, bool visible) noexcept {
    if (node < state_->hidden.size()) state_->hidden[node] = !visible;
}

void Instance::override_node(std::size_t node, const std::optional<Transform>& local) {
    if (node >= state_->hidden.size()) return;
    state_->overrides.resize(state_->hidden.size());
    state_->overrides[node] = local;
}

void Instance::force_lod(std::optional<int> level) noexcept {
    state_->forced_lod = level ? std::optional{std::max(*level, 0)} : std::nullopt;
}

int Instance::lod() const noexcept {
    return state_->lod;
}

std::optional<Transform> Instance::hook(std::string_view name) const noexcept {
    const std::optional<detail::Hook> found = state_->actor->find_hook(name);
    return found ? std::optional{state_->actor->hook_transform(*found)} : std::nullopt;
}

Result<Instance*> Instance::attach(std::string_view hook, Instance&& child) {
    return detail::guarded(model()->name(), [&]() -> Result<Instance*> {
        if (carries(child, this))
            throw Error{
                ErrorCode::invalid_argument, {}, "an instance cannot be attached to itself or to what it carries"};
        const std::optional<detail::Hook> found = state_->actor->find_hook(hook);
        if (!found) throw Error{ErrorCode::not_found, {}, fmt::format("no node or attachment is called '{}'", hook)};
        if (found->merges_bones && !child.state_->actor->merge_onto(state_.get()))
            throw Error{
                ErrorCode::invalid_argument, {}, fmt::format("{} has no bones to merge", child.model()->name())};

        state_->attachments.push_back({*found, std::make_unique<Instance>(std::move(child))});
        Instance& attached = *state_->attachments.back().instance;
        attached.set_transform(state_->actor->hook_transform(*found));
        if (const std::optional<Playback> playing = playback(); playing && found->mirrors_clips)
            join_in(attached, *playing);
        return &attached;
    });
}

std::optional<Instance> Instance::detach(const Instance* child) {
    std::vector<Attachment>& attachments = state_->attachments;
    const auto found = std::find_if(attachments.begin(), attachments.end(),
                                    [&](const Attachment& attachment) { return attachment.instance.get() == child; });
    if (found == attachments.end()) return std::nullopt;
    Instance detached = std::move(*found->instance);
    attachments.erase(found);
    detached.state_->actor->merge_onto(nullptr);
    return detached;
}

}  // namespace mdlrt
