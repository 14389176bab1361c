// From the host's calls to the layers: checks what is given, binds the clips, and keeps attached heads in step.
// A head's copy of one of its body's layers has the same id with `LayerStack::mirrored` set, and its own clip of the
// same name.
#include "instance/state.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cmath>

namespace mdlrt::detail {
namespace {

template <class Call>
void for_heads(const InstanceState& body, Call call) {
    for (const Attachment& attachment : body.attachments) {
        if (attachment.hook.mirrors_clips) call(attachment.state());
    }
}

/// A head that cannot do what its body does just carries on.
template <class Work>
void try_quietly(Work work) {
    std::ignore = guarded({}, [&]() -> Result<void> { return work(), Result<void>{}; });
}

[[noreturn]] void refuse_argument(std::string message) {
    throw Error{ErrorCode::invalid_argument, {}, std::move(message)};
}

void check_numbers(const Layer& layer) {
    for (const float number : {layer.cycle, layer.weight, layer.speed, layer.presence, layer.fade}) {
        if (!std::isfinite(number)) refuse_argument(fmt::format("layer {} has a number that is not finite", layer.id));
    }
    if (layer.ending > Layer::Ending::end || layer.role > Layer::Role::outgoing)
        refuse_argument(fmt::format("layer {} has an unknown ending or role", layer.id));
}

void check_table(std::span<const Layer> table) {
    LayerStack::check_size(table.size());
    bool has_main = false;
    for (auto row = table.begin(); row != table.end(); ++row) {
        check_numbers(*row);
        if (row->id == 0 || std::any_of(table.begin(), row, [&](const Layer& other) { return other.id == row->id; }))
            refuse_argument(fmt::format("each layer of a table needs an id of its own, and {} is not one", row->id));
        if (row->role == Layer::Role::main_layer && std::exchange(has_main, true))
            refuse_argument("a table has two main layers");
    }
}

/// The head's copy of a layer, at the same time in seconds. Empty if it has no such clip.
std::optional<Layer> mirror_of(const InstanceState& body, Layer layer, InstanceState& head) {
    std::optional<Layer> mirror;
    try_quietly([&] {
        const ReadyClip& original = body.clips[layer.clip];
        const std::optional<std::size_t> clip = head.actor->find_clip(original.name);
        if (!clip) return;
        if (const double duration = head.ready(*clip).duration(); duration > 0.0)
            layer.cycle = static_cast<float>(layer.cycle * (original.duration() / duration));
        layer.id |= LayerStack::mirrored;
        layer.clip = *clip;
        mirror = layer;
    });
    return mirror;
}

}  // namespace

void check(const PlayOptions& options) {
    if (!std::isfinite(options.speed) || !std::isfinite(options.start))
        refuse_argument("a clip's speed and start must be finite");
}

ReadyClip& InstanceState::ready(std::size_t clip) {
    if (ReadyClip* const found = clips.find(clip)) return *found;
    std::unique_ptr<ReadyClip> bound = actor->make_ready(clip);
    if (!bound) {
        throw Error{ErrorCode::not_found,
                    {},
                    fmt::format("there is no clip {}: the model has {}", clip, model->clips().size())};
    }
    return clips.add(std::move(bound));
}

LayerStack& InstanceState::changed_layers() noexcept {
    actor->before_layers_change();
    return layers;
}

void InstanceState::trim_clips(std::size_t kept) noexcept {
    clips.trim(kept, [&](const ReadyClip& clip) {
        // A clip that was borrowed from another model may be all that keeps the text of its events alive.
        const auto names_it = [&](const Event& event) { return event.clip.data() == clip.name.data(); };
        return layers.has_clip(clip.number) || actor->holds_clip(clip.number) ||
               std::any_of(events.begin(), events.end(), names_it);
    });
}

Result<void> InstanceState::play(std::string_view name, const PlayOptions& playing, LayerId id) {
    if (actor->names_no_clip(name)) return stop({}, false), Result<void>{};
    return actor->choose_clip(name).map([&](std::size_t clip) {
        const LayerId mirrored = start(clip, playing, id) | LayerStack::mirrored;
        for_heads(*this,
                  [&](InstanceState& head) { try_quietly([&] { std::ignore = head.play(name, playing, mirrored); }); });
    });
}

LayerId InstanceState::start(std::size_t clip, const PlayOptions& playing, LayerId id) {
    check(playing);
    ready(clip);
    id = changed_layers().play(clip, playing, id);
    trim_clips();
    return id;
}

void InstanceState::stop(std::string_view name, bool fade) noexcept {
    const bool all = name.empty() || actor->names_no_clip(name);
    changed_layers().stop([&](const LayerState& layer) { return all || same_name(clips[layer.clip].name, name); },
                          fade);
    actor->stop_own(all ? std::string_view{} : name, fade);
    for_heads(*this, [&](InstanceState& head) { head.stop(name, fade); });
}

void InstanceState::seek(float seconds) noexcept {
    if (const LayerState* const main = layers.main()) changed_layers().seek(main->id, seconds);
    for_heads(*this, [&](InstanceState& head) { head.seek(seconds); });
}

void InstanceState::set_speed(float speed) noexcept {
    if (const LayerState* const main = layers.main()) changed_layers().set_speed(main->id, speed);
    for_heads(*this, [&](InstanceState& head) { head.set_speed(speed); });
}

LayerId InstanceState::write_layer(const Layer& layer) {
    check_numbers(layer);
    ready(layer.clip);
    Layer written = layer;
    written.id = changed_layers().write(layer);
    for_heads(*this, [&](InstanceState& head) {
        if (const std::optional<Layer> mirror = mirror_of(*this, written, head))
            try_quietly([&] { head.write_layer(*mirror); });
        else
            head.remove_layer(written.id | LayerStack::mirrored, false);
    });
    trim_clips();
    return written.id;
}

void InstanceState::write_layers(std::span<const Layer> table, Move move, LayerId scope) {
    check_table(table);
    for (const Layer& row : table)
        ready(row.clip);
    changed_layers().write(table, move, scope);
    for_heads(*this, [&](InstanceState& head) { mirror_layers(head, table, move); });
    trim_clips();
}

void InstanceState::mirror_layers(InstanceState& head, std::span<const Layer> table, Move move) {
    layers_for_head.clear();
    for (const Layer& row : table) {
        if (const std::optional<Layer> mirror = mirror_of(*this, row, head)) layers_for_head.push_back(*mirror);
    }
    try_quietly([&] { head.write_layers(layers_for_head, move, LayerStack::mirrored); });
}

bool InstanceState::remove_layer(LayerId id, bool fade) noexcept {
    if (layers.find(id) == nullptr) return false;
    changed_layers().stop([&](const LayerState& layer) { return layer.id == id; }, fade);
    for_heads(*this, [&](InstanceState& head) { head.remove_layer(id | LayerStack::mirrored, fade); });
    return true;
}

bool InstanceState::seek_layer(LayerId id, float seconds) noexcept {
    if (layers.find(id) == nullptr) return false;
    changed_layers().seek(id, seconds);
    for_heads(*this, [&](InstanceState& head) { head.seek_layer(id | LayerStack::mirrored, seconds); });
    return true;
}

std::span<const Layer> InstanceState::list_layers() const {
    listed_layers.clear();
    for (const LayerState& layer : layers.all()) {
        if (layer.plays()) listed_layers.push_back(layers.describe(layer));
    }
    return listed_layers;
}

std::optional<Playback> InstanceState::playback() const noexcept {
    const LayerState* const main = layers.main();
    if (main == nullptr) return std::nullopt;
    const ReadyClip& clip = clips[main->clip];
    const double duration = clip.duration();
    return Playback{.clip = clip.name,
                    .time = static_cast<float>(main->cycle * duration),
                    .duration = static_cast<float>(duration),
                    .speed = main->speed,
                    .finished = main->finished,
                    .loops = main->ending == Layer::Ending::loop};
}

}  // namespace mdlrt::detail
