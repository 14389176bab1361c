#include "playback/layer_stack.hpp"

#include "base/numbers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace mdlrt::detail {
namespace {

using Role = Layer::Role;
using Ending = Layer::Ending;

/// Of more outgoing layers than this, the oldest are dropped.
constexpr std::size_t most_outgoing = 8;

/// Where a layer belongs in the stack.
std::pair<int, int> rank_of(const LayerState& layer) noexcept {
    if (layer.role == Role::outgoing) return {0, 0};
    if (layer.role == Role::main_layer) return {layer.queued ? 2 : 1, 0};
    return {layer.queued ? 4 : 3, layer.order};
}

/// A stable sort that never allocates, and is quick on what is nearly in order.
template <class Value, class Before>
void insertion_sort(std::span<Value> values, Before before) noexcept {
    for (auto next = values.begin(); next != values.end(); ++next) {
        if (next != values.begin() && before(*next, next[-1]))
            std::rotate(std::upper_bound(values.begin(), next, *next, before), next, next + 1);
    }
}

double cycle_at(const ReadyClip& clip, double seconds) noexcept {
    const double duration = clip.duration();
    return duration > 0.0 ? seconds / duration : 0.0;
}

void drop(LayerState& layer) noexcept {
    layer.queued = false;
    if (layer.role == Role::main_layer) layer.role = Role::outgoing;
    layer.fade_out_over(0.0F);
}

}  // namespace

LayerId LayerStack::play(std::size_t clip, const PlayOptions& options, LayerId id) {
    const ReadyClip& ready = (*clips_)[clip];
    const bool still = ready.duration() <= 0.0;
    const bool holds = !options.overlay || (still && style_.stills_hold);
    const Ending ending = options.loop.value_or(ready.loops) ? Ending::loop : holds ? Ending::hold : Ending::end;

    LayerState* layer = options.restart ? nullptr : resumable(clip, options);
    const bool resumed = layer != nullptr;
    if (!resumed) check_size(layers_.size() + 1);
    if (LayerState* const namesake = by_id(id); namesake != nullptr && namesake != layer) namesake->id = choose_id();
    if (id == 0) id = resumed ? layer->id : choose_id();

    const Role role = options.overlay ? Role::overlay : Role::main_layer;
    const LayerState* const ahead = ahead_of(role);
    const bool waits = options.queue && ahead != nullptr && !ahead->finished;
    const LayerId awaited = waits && options.overlay ? ahead->id : 0;
    if (!resumed)
        layer = &layers_.emplace_back(LayerState{.clip = clip, .role = role, .queued = true, .awaited = awaited});
    layer->id = id;
    layer->speed = options.speed;
    layer->ending = ending;

    if (!resumed) {
        const LayerState* const leader = options.synchronise && !waits ? main() : nullptr;
        const double start = leader != nullptr ? leader->cycle * clip_of(*leader).duration() : options.start;
        layer->cycle = start == 0.0 && !still ? 1.0 - layer->last_cycle() : layer->within_clip(cycle_at(ready, start));
        layer->eases_in = options.transition;
        for (LayerState& other : layers_) {
            if (!waits && role == Role::main_layer && other.role == role && other.queued && &other != layer)
                drop(other);
        }
        if (!waits) begin(*layer, leader != nullptr);
    }
    settle();
    return id;
}

/// The layer that `play` should keep going rather than start another, or null.
LayerState* LayerStack::resumable(std::size_t clip, const PlayOptions& options) noexcept {
    const Role role = options.overlay ? Role::overlay : Role::main_layer;
    const LayerState* const last = ahead_of(role);
    for (LayerState& layer : layers_) {
        const bool current = options.queue ? &layer == last : !layer.queued;
        // A main clip that has finished plays again. An overlay that has finished and stays is a pose being held.
        const bool over = layer.leaving() || (layer.finished && role == Role::main_layer);
        if (layer.clip == clip && layer.role == role && current && !over) return &layer;
    }
    return nullptr;
}

/// What a layer of that role would wait for if it were queued now, or null.
const LayerState* LayerStack::ahead_of(Role role) const noexcept {
    const auto found = std::find_if(layers_.rbegin(), layers_.rend(), [&](const LayerState& layer) {
        return !layer.leaving() && (layer.role == Role::main_layer || role == Role::overlay);
    });
    return found != layers_.rend() ? &*found : nullptr;
}

/// Takes a layer out of the queue, and starts the fades that bring it in.
void LayerStack::begin(LayerState& layer, bool synchronised) noexcept {
    assert(layer.queued);
    if (layer.role == Role::main_layer) {
        replace_main(layer, synchronised);
    } else {
        // An overlay that starts afresh cross-fades with its own earlier self.
        const float seconds = layer.eases_in ? clip_of(layer).fade_in : 0.0F;
        for (LayerState& other : layers_) {
            if (other.role == Role::overlay && other.clip == layer.clip && other.plays()) other.fade_out_over(seconds);
        }
        layer.fade_in_over(seconds);
    }
    layer.queued = false;
    jumped_ = jumped_ || layer.presence == 1.0F;
}

void LayerStack::replace_main(LayerState& successor, bool synchronised) noexcept {
    const ReadyClip& next = clip_of(successor);
    const bool eases = successor.eases_in && !next.snaps;
    const bool old_fades_out = style_.cross_fade == PlaybackStyle::CrossFade::old_fades_out;
    successor.fade_in_over(eases && !old_fades_out ? next.fade_in : 0.0F);
    const bool old_stays = old_fades_out ? eases : synchronised && successor.presence < 1.0F;

    std::size_t outgoing = 0;
    for (auto old = layers_.rbegin(); old != layers_.rend(); ++old) {
        if (old->role == Role::overlay || !old->plays()) continue;
        if (old->role == Role::main_layer && old_fades_out)
            old->fade_out_over(std::min(clip_of(*old).fade_out, next.fade_in));
        old->role = Role::outgoing;
        if (!old_stays || ++outgoing > most_outgoing) drop(*old);
    }
}

void LayerStack::retire(LayerState& layer, bool fade) noexcept {
    if (layer.queued || !fade) return drop(layer);
    if (layer.role == Role::main_layer) layer.role = Role::outgoing;
    if (layer.fade >= 0.0F) layer.fade_out_over(clip_of(layer).fade_out);
}

LayerId LayerStack::write(const Layer& layer) {
    if (by_id(layer.id) == nullptr) check_size(layers_.size() + 1);
    const LayerId id = rewrite(layer, Move::jump).id;
    settle();
    return id;
}

void LayerStack::write(std::span<const Layer> table, Move move, LayerId scope) {
    const auto stays = [&](const LayerState& layer) { return layer.queued || (layer.id & scope) != scope; };
    const auto listed = [&](const LayerState& layer) {
        return std::any_of(table.begin(), table.end(), [&](const Layer& row) { return row.id == layer.id; });
    };
    const std::size_t size = table.size() + std::count_if(layers_.begin(), layers_.end(), stays);
    check_size(size);
    layers_.reserve(size);

    // What was queued behind a layer that the table does away with must not take its place.
    const auto goes = [&](const LayerState& layer) { return !stays(layer) && !listed(layer); };
    const bool empties_queue = std::any_of(layers_.begin(), layers_.end(),
                                           [&](const LayerState& layer) { return !layer.leaving() && goes(layer); });
    std::erase_if(layers_, [&](const LayerState& layer) {
        return goes(layer) || (empties_queue && layer.queued && (layer.id & scope) == scope);
    });
    for (const Layer& row : table) {
        // Each goes to the top in turn, so that the sort leaves equals in the table's order.
        const auto written = layers_.begin() + (&rewrite(row, move) - layers_.data());
        std::rotate(written, written + 1, layers_.end());
    }
    settle();
}

/// Leaves the stack to be settled.
LayerState& LayerStack::rewrite(const Layer& layer, Move move) {
    LayerState* state = by_id(layer.id);
    const bool fresh = state == nullptr || state->clip != layer.clip || !state->plays();
    const LayerId id = layer.id != 0 ? layer.id : choose_id();
    if (state == nullptr) state = &layers_.emplace_back();
    if (fresh) *state = {.id = id, .clip = layer.clip};
    const bool was_leaving = state->leaving();
    const bool takes_over = layer.role == Role::main_layer && state->role != Role::main_layer;
    for (LayerState& other : layers_) {
        if (takes_over && other.role == Role::main_layer) drop(other);
    }

    state->weight = bounded(layer.weight, 0.0F, 1.0F);
    state->speed = layer.speed;
    state->order = layer.order;
    state->ending = layer.ending;
    state->role = layer.role;
    state->presence = bounded(layer.presence, 0.0F, 1.0F);
    state->fade = layer.fade;

    // A cycle that was read and is now written back keeps its precision, and so its side of every marker.
    const bool moves = fresh || static_cast<float>(state->cycle) != layer.cycle;
    if (move == Move::drive) {
        if (fresh) state->cycle = 1.0 - state->last_cycle();
        state->goal = {moves ? layer.cycle : state->cycle, fresh ? layer.fade < 0.0F : was_leaving};
    } else if (fresh) {
        state->cycle = state->within_clip(layer.cycle);
    } else if (moves) {
        state->jump_to(layer.cycle);
    }
    // A new layer that is part of the way through its fade shows at once, as it does where it was read.
    const bool appears = move == Move::jump ? state->presence > 0.0F : state->presence == 1.0F;
    jumped_ = jumped_ || (fresh ? appears : moves && move == Move::jump);
    return *state;
}

void LayerStack::seek(LayerId id, double seconds) noexcept {
    LayerState* const layer = by_id(id);
    if (layer == nullptr) return;
    layer->jump_to(cycle_at(clip_of(*layer), seconds));
    if (clip_of(*layer).follows_clock) clock_ = seconds;
    jumped_ = true;
    ++revision_;
}

void LayerStack::set_speed(LayerId id, float speed) noexcept {
    if (LayerState* const layer = by_id(id)) layer->speed = speed;
    ++revision_;
}

/// Ends every change: puts the stack in order, and lets the queue fill the main layer's place if that is empty.
void LayerStack::settle() noexcept {
    sort();
    const auto first = std::find_if(layers_.begin(), layers_.end(), [](const LayerState& layer) {
        return layer.role == Role::main_layer && !layer.spent();
    });
    if (first != layers_.end() && first->queued) begin(*first, false);
    std::erase_if(layers_, [](const LayerState& layer) { return layer.spent(); });
    ++revision_;
}

void LayerStack::sort() noexcept {
    insertion_sort(std::span{layers_},
                   [](const LayerState& a, const LayerState& b) { return rank_of(a) < rank_of(b); });
}

/// The seconds of this step that a queued layer plays for; empty if it waits on. Others may have come between an
/// overlay and the layer that it awaits, and only once that has been stopped does it go by the one just below.
std::optional<double> LayerStack::turn_of(LayerState& queued, std::optional<double> handed_on) noexcept {
    if (queued.turn) return std::exchange(queued.turn, std::nullopt);
    const LayerState* const awaited = by_id(queued.awaited);
    return awaited != nullptr && !awaited->leaving() ? std::nullopt : handed_on;
}

// One pass from the bottom up. A layer that reaches an end hands the rest of the step to a queued layer just above it,
// so a chain of clips keeps exact time however the steps fall. Layers that are leaving hand on what they were handed.
void LayerStack::advance(double seconds, std::vector<Event>* events) {
    std::erase_if(layers_, [](const LayerState& layer) { return layer.spent(); });
    if (paused_) seconds = 0.0;
    clock_ += seconds;
    root_motion_ = {};

    std::optional<double> handed_on = seconds;
    bool began = false, faded_in = false;
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        LayerState& layer = layers_[index];
        const std::optional<double> share = layer.queued ? turn_of(layer, handed_on) : seconds;
        if (layer.spent() || !share) continue;
        if (layer.queued) {
            LayerState* const before = layer.role == Role::main_layer && index > 0 ? &layers_[index - 1] : nullptr;
            begin(layer, false);
            if (before != nullptr && before->plays()) before->step(clip_of(*before), *share, false, nullptr);
            began = true;
        }

        const bool is_main = layer.role == Role::main_layer, leaving = layer.leaving(), fading_in = layer.fade > 0.0F;
        const bool last_lap = is_main && index + 1 < layers_.size() && layers_[index + 1].role == Role::main_layer;
        const ReadyClip& clip = clip_of(layer);
        const Stride stride = layer.step(clip, *share, last_lap, events);
        if (is_main) root_motion_ = root_motion_ * clip.travel(stride.from, stride.to);
        if (is_main && fading_in && layer.fade <= 0.0F) faded_in = true;
        if (!leaving) handed_on = stride.left_over;
        for (std::size_t above = index + 1; !leaving && handed_on && above < layers_.size(); ++above) {
            if (layers_[above].queued && layers_[above].awaited == layer.id) layers_[above].turn = handed_on;
        }
    }
    if (layers_.size() < 2) return;

    // An outgoing layer that does not fade is there only until its successor has faded in.
    for (LayerState& layer : layers_) {
        if (faded_in && layer.role == Role::outgoing && layer.fade == 0.0F) drop(layer);
    }
    if (began) sort();
    if (events != nullptr)
        insertion_sort(std::span{*events}, [](const Event& a, const Event& b) { return a.age > b.age; });
}

LayerState* LayerStack::by_id(LayerId id) noexcept {
    const auto found =
        std::find_if(layers_.begin(), layers_.end(), [&](const LayerState& each) { return each.id == id; });
    return found != layers_.end() ? &*found : nullptr;
}

LayerId LayerStack::choose_id() noexcept {
    for (;;) {
        const LayerId id = next_id_;
        next_id_ = id + 1 < mirrored ? id + 1 : first_chosen_id;
        if (by_id(id) == nullptr) return id;
    }
}

void LayerStack::check_size(std::size_t layers) {
    if (layers <= most_layers) return;
    throw Error{
        ErrorCode::limit_exceeded, {}, fmt::format("past the limit of {} layers and queued clips", most_layers)};
}

const LayerState* LayerStack::find(LayerId id) const noexcept {
    for (const LayerState& layer : layers_) {
        if (layer.id == id && layer.plays()) return &layer;
    }
    return nullptr;
}

const LayerState* LayerStack::main() const noexcept {
    for (const LayerState& layer : layers_) {
        if (layer.role == Role::main_layer && layer.plays()) return &layer;
    }
    return nullptr;
}

const LayerState* LayerStack::last_in_line() const noexcept {
    return ahead_of(Role::main_layer);
}

Layer LayerStack::describe(const LayerState& layer) const noexcept {
    return {.id = layer.id,
            .clip = layer.clip,
            .cycle = static_cast<float>(layer.cycle),
            .weight = layer.weight,
            .speed = layer.speed,
            .order = layer.order,
            .ending = layer.ending,
            .role = layer.role,
            .presence = layer.presence,
            .fade = layer.fade,
            .duration = static_cast<float>(clip_of(layer).duration())};
}

bool LayerStack::has_clip(std::size_t clip) const noexcept {
    return std::any_of(layers_.begin(), layers_.end(), [&](const LayerState& layer) { return layer.clip == clip; });
}

std::size_t LayerStack::most_events() const noexcept {
    constexpr std::size_t other_kinds = 3;
    std::size_t count = 0;
    for (const LayerState& layer : layers_)
        count += 2 * clip_of(layer).markers.size() + other_kinds;
    return count;
}

bool LayerStack::steady_for(double seconds) const noexcept {
    return std::all_of(layers_.begin(), layers_.end(),
                       [&](const LayerState& layer) { return layer.steady_for(clip_of(layer), seconds); });
}

bool LayerStack::driven() const noexcept {
    return std::any_of(layers_.begin(), layers_.end(), [](const LayerState& layer) { return layer.goal.has_value(); });
}

void LayerStack::transfer_rest(StateStream& stream) {
    constexpr double largest = std::numeric_limits<double>::max();
    stream.within(clock_, -largest, largest);
    stream.within(next_id_, first_chosen_id, mirrored - 1);
    stream(root_motion_, paused_, jumped_);
    if (!stream.restoring()) return;
    ++revision_;

    const auto is_main = [](const LayerState& layer) { return layer.role == Role::main_layer && layer.plays(); };
    const auto before = [](const LayerState& a, const LayerState& b) { return rank_of(a) < rank_of(b); };
    stream.require(std::count_if(layers_.begin(), layers_.end(), is_main) <= 1 &&
                       std::is_sorted(layers_.begin(), layers_.end(), before),
                   "its layers are out of order");
    for (LayerState& layer : layers_)
        stream.require(by_id(layer.id) == &layer, "two layers have one id");
}

}  // namespace mdlrt::detail
