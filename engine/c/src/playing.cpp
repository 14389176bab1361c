// Clips, layers, and the steps of a frame.
#include "handles.hpp"

#include <mdlrt/engine/source/controls.hpp>

using namespace mdlrt;
using namespace mdlrt::c;

namespace {

static_assert(MDLRT_ROLE_MAIN == number_of(Layer::Role::main_layer) &&
              MDLRT_ROLE_OUTGOING == number_of(Layer::Role::outgoing));
static_assert(MDLRT_ENDING_HOLD == number_of(Layer::Ending::hold) && MDLRT_ENDING_END == number_of(Layer::Ending::end));

std::size_t clip_from(const Instance& instance, std::int32_t clip) {
    return index_below(instance.model()->clips().size(), clip, "clip");
}

std::string_view clip_name(const Instance& instance, std::int32_t clip) {
    return instance.model()->clips()[clip_from(instance, clip)].name;
}

bool fades(std::uint32_t flags) {
    return !Flags{flags, MDLRT_PLAY_CUT}.has(MDLRT_PLAY_CUT);
}

PlayOptions play_options_from(const mdlrt_play_options& given) {
    const Flags flags{given.flags, MDLRT_PLAY_CUT | MDLRT_PLAY_LOOP | MDLRT_PLAY_ONCE | MDLRT_PLAY_OVERLAY |
                                       MDLRT_PLAY_QUEUE | MDLRT_PLAY_RESTART | MDLRT_PLAY_SYNCHRONISE};
    if (flags.has(MDLRT_PLAY_LOOP | MDLRT_PLAY_ONCE)) throw Refusal{"a clip", "cannot both loop and play once"};
    PlayOptions options{.speed = or_default(finite(given.speed, "speed"), 1.0F),
                        .start = finite(given.start, "start"),
                        .transition = !flags.has(MDLRT_PLAY_CUT),
                        .overlay = flags.has(MDLRT_PLAY_OVERLAY),
                        .queue = flags.has(MDLRT_PLAY_QUEUE),
                        .restart = flags.has(MDLRT_PLAY_RESTART),
                        .synchronise = flags.has(MDLRT_PLAY_SYNCHRONISE)};
    if (flags.has(MDLRT_PLAY_LOOP) || flags.has(MDLRT_PLAY_ONCE)) options.loop = flags.has(MDLRT_PLAY_LOOP);
    return options;
}

Layer layer_from(const Instance& instance, const mdlrt_layer& layer) {
    require(layer.weight >= 0.0F && layer.weight <= 1.0F, "weight");
    require(layer.presence >= 0.0F && layer.presence <= 1.0F, "presence");
    return {.id = layer.id,
            .clip = clip_from(instance, layer.clip),
            .cycle = layer.cycle,
            .weight = layer.weight,
            .speed = layer.speed,
            .order = layer.order,
            .ending = static_cast<Layer::Ending>(index_below(MDLRT_ENDING_END + 1, layer.ending, "ending")),
            .role = static_cast<Layer::Role>(index_below(MDLRT_ROLE_OUTGOING + 1, layer.role, "role")),
            .presence = layer.presence,
            .fade = layer.fade};
}

mdlrt_layer layer_to_c(const Layer& layer) {
    return {.id = layer.id,
            .clip = number_of(layer.clip),
            .role = number_of(layer.role),
            .ending = number_of(layer.ending),
            .order = layer.order,
            .cycle = layer.cycle,
            .weight = layer.weight,
            .speed = layer.speed,
            .presence = layer.presence,
            .fade = layer.fade,
            .duration = layer.duration};
}

std::span<const Layer> table_from(mdlrt_instance& handle, const mdlrt_array* layers) {
    return read_array<mdlrt_layer>(need(layers, "layers"), "layers", handle.given_layers,
                                   [&](const mdlrt_layer& layer) { return layer_from(instance_of(&handle), layer); });
}

}  // namespace

mdlrt_status mdlrt_instance_play(mdlrt_instance* instance, int32_t clip, const mdlrt_play_options* options,
                                 size_t size) {
    return call([&] {
        Instance& self = instance_of(instance);
        take(self.play(clip_name(self, clip), play_options_from(read_struct(options, size, "options"))));
    });
}

mdlrt_status mdlrt_instance_stop(mdlrt_instance* instance, int32_t clip, uint32_t flags) {
    return call([&] {
        Instance& self = instance_of(instance);
        self.stop(clip == MDLRT_NONE ? std::string_view{} : clip_name(self, clip), fades(flags));
    });
}

mdlrt_status mdlrt_instance_layers(mdlrt_instance* instance, mdlrt_array* layers) {
    return call([&] {
        const Instance& self = instance_of(instance);
        mdlrt_array& result = need(layers, "layers");
        result = write_array(self.layers(), instance->layers, layer_to_c);
    });
}

mdlrt_status mdlrt_instance_set_layer(mdlrt_instance* instance, const mdlrt_layer* layer, size_t size, uint32_t* id) {
    return call([&] {
        Instance& self = instance_of(instance);
        const LayerId written =
            take(self.set_layer(layer_from(self, read_struct(&need(layer, "layer"), size, "layer"))));
        if (id != nullptr) *id = written;
    });
}

mdlrt_status mdlrt_instance_set_layers(mdlrt_instance* instance, const mdlrt_array* layers) {
    return call([&] {
        Instance& self = instance_of(instance);
        take(self.set_layers(table_from(*instance, layers)));
    });
}

mdlrt_status mdlrt_instance_remove_layer(mdlrt_instance* instance, uint32_t id, uint32_t flags) {
    return call([&] {
        if (!instance_of(instance).remove_layer(id, fades(flags)))
            throw Refusal{"no layer", "has that id", MDLRT_ERROR_NOT_FOUND};
    });
}

mdlrt_status mdlrt_instance_update(mdlrt_instance* instance, float seconds, const mdlrt_environment* environment,
                                   size_t size) {
    return call([&] {
        Instance& self = instance_of(instance);
        const mdlrt_environment given = read_struct(environment, size, "environment");
        self.update(step_from(seconds), environment_from(given, instance->given_lights));
    });
}

mdlrt_status mdlrt_instance_advance(mdlrt_instance* instance, float seconds, const mdlrt_array* layers) {
    return call([&] {
        Instance& self = instance_of(instance);
        if (layers == nullptr)
            self.advance(step_from(seconds));
        else
            take(self.advance(step_from(seconds), table_from(*instance, layers)));
    });
}

mdlrt_status mdlrt_instance_evaluate(mdlrt_instance* instance, const mdlrt_environment* environment, size_t size) {
    return call([&] {
        Instance& self = instance_of(instance);
        const mdlrt_environment given = read_struct(environment, size, "environment");
        self.evaluate(environment_from(given, instance->given_lights));
    });
}

mdlrt_status mdlrt_instance_events(mdlrt_instance* instance, mdlrt_array* events) {
    return call([&] {
        const Instance& self = instance_of(instance);
        mdlrt_array& result = need(events, "events");
        result = write_array(self.events(), instance->events,
                             [&](const Event& event) { return to_c(event, *self.model()); });
    });
}

mdlrt_status mdlrt_instance_root_motion(const mdlrt_instance* instance, mdlrt_transform* motion) {
    return call([&] {
        const auto* const controls = instance_of(instance).as<source::Controls>();
        need(motion, "motion") = to_c(controls != nullptr ? controls->root_motion() : Transform{});
    });
}

mdlrt_status mdlrt_instance_pose(mdlrt_instance* instance, mdlrt_array* pose) {
    return call([&] {
        const Instance& self = instance_of(instance);
        mdlrt_array& result = need(pose, "pose");
        result = write_array(self.pose(), instance->pose, each_to_c);
    });
}

mdlrt_status mdlrt_instance_lights(mdlrt_instance* instance, mdlrt_array* lights) {
    return call([&] {
        const Instance& self = instance_of(instance);
        mdlrt_array& result = need(lights, "lights");
        result = write_array(self.lights(), instance->lights, each_to_c);
    });
}
