// The public face of an instance, over its state. attachments.cpp and saving.cpp have the rest of it.
#include "base/numbers.hpp"
#include "instance/state.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <cmath>

namespace mdlrt {

Instance::Instance(ModelRef model, const InstanceOptions& options)
    : state_(std::make_unique<detail::InstanceState>(std::move(model), options)) {
    state_->actor = state_->model->make_actor(*state_);
}

Instance::Instance(std::unique_ptr<detail::InstanceState> state) noexcept : state_(std::move(state)) {}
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
    return detail::guarded(model()->name(), [&] { return state_->play(clip, options); });
}

void Instance::stop(std::string_view clip, bool fade) noexcept {
    state_->stop(clip, fade);
}

void Instance::seek(float seconds) noexcept {
    state_->seek(detail::finite_or(seconds, 0.0F));
}

void Instance::set_speed(float speed) noexcept {
    if (std::isfinite(speed)) state_->set_speed(speed);
}

std::optional<Playback> Instance::playback() const noexcept {
    return state_->playback();
}

std::span<const Layer> Instance::layers() const {
    return state_->list_layers();
}

std::optional<Layer> Instance::layer(LayerId id) const noexcept {
    const detail::LayerState* const found = state_->layers.find(id);
    return found != nullptr ? std::optional{state_->layers.describe(*found)} : std::nullopt;
}

Result<LayerId> Instance::set_layer(const Layer& layer) {
    return detail::guarded(model()->name(), [&]() -> Result<LayerId> { return state_->write_layer(layer); });
}

Result<void> Instance::set_layers(std::span<const Layer> table) {
    return detail::guarded(model()->name(), [&]() -> Result<void> {
        state_->write_layers(table, detail::Move::jump);
        return {};
    });
}

bool Instance::remove_layer(LayerId id, bool fade) noexcept {
    return state_->remove_layer(id, fade);
}

bool Instance::seek_layer(LayerId id, float seconds) noexcept {
    return state_->seek_layer(id, detail::finite_or(seconds, 0.0F));
}

double Instance::clock() const noexcept {
    return state_->layers.clock();
}

void Instance::set_clock(double seconds) noexcept {
    if (!std::isfinite(seconds)) return;
    state_->layers.set_clock(seconds);
    for (const detail::Attachment& attachment : state_->attachments)
        attachment.instance->set_clock(seconds);
}

void Instance::set_paused(bool paused) noexcept {
    if (paused != state_->layers.paused()) state_->changed_layers().set_paused(paused);
    for (const detail::Attachment& attachment : state_->attachments)
        attachment.instance->set_paused(paused);
}

bool Instance::paused() const noexcept {
    return state_->layers.paused();
}

void Instance::update(float seconds, const Environment& environment) {
    advance(seconds);
    evaluate(environment);
}

void Instance::advance(float seconds) {
    state_->advance(seconds);
}

Result<void> Instance::advance(float seconds, std::span<const Layer> table) {
    return detail::guarded(model()->name(), [&]() -> Result<void> {
        state_->write_layers(table, detail::Move::drive);
        state_->advance(seconds);
        return {};
    });
}

void Instance::evaluate(const Environment& environment) {
    state_->evaluate(environment);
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
    return state_->bounds();
}

std::optional<Hit> Instance::intersect(const Segment& segment, std::uint32_t surfaces) const noexcept {
    return state_->actor->intersect(segment, surfaces);
}

const Transform& Instance::transform() const noexcept {
    return state_->world;
}

void Instance::set_transform(const Transform& model_to_world) noexcept {
    state_->place(model_to_world);
    state_->follow();
}

void Instance::teleport(const Transform& model_to_world) noexcept {
    state_->teleport(model_to_world);
    state_->follow();
}

void Instance::set_alpha(float alpha) noexcept {
    state_->own_alpha = detail::bounded(alpha, 0.0F, 1.0F);
}

void Instance::set_tint(const glm::vec3& tint) noexcept {
    for (int channel = 0; channel < glm::vec3::length(); ++channel)
        state_->tint[channel] = detail::bounded(tint[channel], 0.0F, detail::brightest_tint);
}

void Instance::set_texture(TextureRef texture) noexcept {
    state_->texture = std::move(texture);
}

void Instance::set_environment_map(TextureRef texture) noexcept {
    state_->environment_map = std::move(texture);
}

void Instance::replace_material(std::size_t material, const std::optional<Material>& terms) {
    state_->replaced_materials.set(material, terms);
}

void Instance::set_node_visible(std::size_t node, bool visible) noexcept {
    if (node < state_->hidden.size()) state_->hidden[node] = !visible;
}

void Instance::override_node(std::size_t node, const std::optional<Transform>& local) {
    local ? override_node(node, *local, {}) : state_->overrides.remove(node);
}

void Instance::override_node(std::size_t node, const Transform& transform, const OverrideOptions& options) {
    if (node >= state_->hidden.size()) return;
    OverrideOptions sound = options;
    sound.space = std::min(options.space, OverrideOptions::Space::world);
    sound.weight = detail::bounded(options.weight, 0.0F, 1.0F);
    state_->overrides.set({node, transform, sound});
}

void Instance::force_lod(std::optional<int> level) noexcept {
    state_->forced_lod = level ? std::optional{std::max(*level, 0)} : std::nullopt;
}

int Instance::lod() const noexcept {
    return state_->lod;
}

}  // namespace mdlrt
