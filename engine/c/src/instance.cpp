// Instances: making, placing, attaching and saving them.
#include "handles.hpp"

using namespace mdlrt;
using namespace mdlrt::c;

mdlrt_status mdlrt_instance_create(const mdlrt_model* model, const mdlrt_instance_options* options, size_t size,
                                   mdlrt_instance** instance) {
    return call([&] {
        mdlrt_instance*& result = new_handle(instance, "instance");
        const mdlrt_model& from = need(model, "model");
        const mdlrt_instance_options given = read_struct(options, size, "options");
        const Flags flags{given.flags, MDLRT_INSTANCE_PARAMETERS_AT_ZERO};
        const InstanceOptions how{or_default(given.seed, InstanceOptions{}.seed),
                                  flags.has(MDLRT_INSTANCE_PARAMETERS_AT_ZERO)};

        auto shared = std::make_shared<SharedInstance>();
        shared->needs = std::make_shared<Needs>(Needs{from.library});
        shared->instance = &shared->alone.emplace(from.model, how);
        result = new mdlrt_instance{std::move(shared)};
    });
}

void mdlrt_instance_release(mdlrt_instance* instance) {
    delete instance;
}

mdlrt_status mdlrt_instance_place(mdlrt_instance* instance, const mdlrt_transform* transform, uint32_t flags) {
    return call([&] {
        Instance& self = instance_of(instance);
        const Transform place = transform_from(transform);
        if (const std::shared_ptr<SharedInstance>& carrier = instance->shared->carrier) {
            require(flags == 0, "a flag");
            carrier->instance->set_attachment_offset(&self, place);
        } else if (Flags{flags, MDLRT_PLACE_TELEPORT}.has(MDLRT_PLACE_TELEPORT)) {
            self.teleport(place);
        } else {
            self.set_transform(place);
        }
    });
}

mdlrt_status mdlrt_instance_transform(const mdlrt_instance* instance, mdlrt_transform* transform) {
    return call([&] { need(transform, "transform") = to_c(instance_of(instance).transform()); });
}

mdlrt_status mdlrt_instance_hook(const mdlrt_instance* instance, int32_t hook, mdlrt_transform* transform) {
    return call([&] {
        const Instance& self = instance_of(instance);
        const std::optional<Transform> place = self.hook(hook_name(*self.model(), hook));
        require(place.has_value(), "hook");
        need(transform, "transform") = to_c(*place);
    });
}

mdlrt_status mdlrt_instance_bounds(const mdlrt_instance* instance, mdlrt_bounds* bounds) {
    return call([&] { need(bounds, "bounds") = to_c(instance_of(instance).bounds()); });
}

mdlrt_status mdlrt_instance_reach(mdlrt_instance* instance, mdlrt_bounds* bounds) {
    return call([&] { need(bounds, "bounds") = to_c(instance_of(instance).reach()); });
}

mdlrt_status mdlrt_instance_trace(const mdlrt_instance* instance, const mdlrt_segment* segment, uint32_t surfaces,
                                  mdlrt_hit* hit) {
    return call([&] { need(hit, "hit") = to_c(instance_of(instance).intersect(segment_from(segment), surfaces)); });
}

mdlrt_status mdlrt_instance_override(mdlrt_instance* instance, int32_t node, const mdlrt_transform* transform,
                                     float weight, uint32_t flags) {
    return call([&] {
        Instance& self = instance_of(instance);
        const std::size_t index = index_below(self.model()->nodes().size(), node, "node");
        const Flags how{flags, MDLRT_OVERRIDE_MODEL_SPACE | MDLRT_OVERRIDE_WORLD_SPACE | MDLRT_OVERRIDE_ADDITIVE};
        if (how.has(MDLRT_OVERRIDE_MODEL_SPACE | MDLRT_OVERRIDE_WORLD_SPACE))
            throw Refusal{"an override", "cannot be in two spaces"};
        require(weight >= 0.0F && weight <= 1.0F, "weight");
        if (transform == nullptr) return self.override_node(index, std::nullopt);

        OverrideOptions options{.weight = weight, .additive = how.has(MDLRT_OVERRIDE_ADDITIVE)};
        if (how.has(MDLRT_OVERRIDE_MODEL_SPACE)) options.space = OverrideOptions::Space::model;
        if (how.has(MDLRT_OVERRIDE_WORLD_SPACE)) options.space = OverrideOptions::Space::world;
        self.override_node(index, transform_from(transform), options);
    });
}

mdlrt_status mdlrt_instance_attach(mdlrt_instance* carrier, mdlrt_text hook, mdlrt_instance* child) {
    return call([&] {
        SharedInstance& outer = *need(carrier, "carrier").shared;
        SharedInstance& inner = *need(child, "child").shared;
        if (inner.carrier) throw Refusal{"child", "is already attached"};
        const std::string_view name = view_of(hook, "hook");

        // Room first, so that nothing can fail once the child has moved.
        std::vector<std::shared_ptr<Needs>>& carried = outer.needs->attachments;
        carried.emplace_back();
        carried.pop_back();
        inner.instance = take(outer.instance->attach(name, std::move(*inner.alone)));
        inner.alone.reset();
        inner.carrier = carrier->shared;
        carried.push_back(inner.needs);
    });
}

mdlrt_status mdlrt_instance_detach(mdlrt_instance* child) {
    return call([&] {
        SharedInstance& inner = *need(child, "child").shared;
        if (!inner.carrier) throw Refusal{"child", "is not attached"};
        inner.alone = inner.carrier->instance->detach(inner.instance);
        inner.instance = &inner.alone.value();
        std::erase(inner.carrier->needs->attachments, inner.needs);
        inner.carrier.reset();
    });
}

mdlrt_status mdlrt_instance_save(mdlrt_instance* instance, mdlrt_array* bytes) {
    return call([&] {
        const Instance& self = instance_of(instance);
        mdlrt_array& result = need(bytes, "bytes");
        self.save(instance->saved);
        result = array_of(instance->saved);
    });
}

mdlrt_status mdlrt_instance_restore(mdlrt_instance* instance, const void* bytes, size_t size) {
    return call([&] {
        const std::byte& first = need(static_cast<const std::byte*>(bytes), "bytes");
        require(size <= PTRDIFF_MAX, "size");
        take(instance_of(instance).restore({&first, size}));
    });
}
