// Source's solids and hitboxes, and Odyssey's walkmeshes.
#include "handles.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/odyssey/walkmesh.hpp>
#include <mdlrt/engine/source/collision.hpp>

namespace mdlrt::c {

struct PhysicsTables {
    explicit PhysicsTables(const source::Collision& collision) {
        for (const source::Solid& solid : collision.solids)
            add(solid);
        for (const source::Joint& joint : collision.joints) {
            joints.push_back({number_of(joint.parent), number_of(joint.child), to_c(joint.in_parent)});
            store(joints.back().min, joint.min);
            store(joints.back().max, joint.max);
            store(joints.back().friction, joint.friction);
        }
        add_children(collision.text, MDLRT_NONE);
    }

    void add(const source::Solid& solid) {
        hulls.push_back(converted(solid.hulls, [](const source::Hull& hull) {
            return mdlrt_hull{array_of(hull.points), array_of(hull.corners)};
        }));
        solids.push_back({.name = text_of(solid.name),
                          .surface = text_of(solid.surface),
                          .hulls = array_of(hulls.back()),
                          .node = solid.bone,
                          .mass = solid.mass,
                          .damping = solid.damping,
                          .rotation_damping = solid.rotation_damping,
                          .inertia_scale = solid.inertia_scale});
        store(solids.back().centre_of_mass, solid.centre_of_mass);
    }

    void add_children(const source::KeyValues& block, std::int32_t parent) {
        for (const source::KeyValues& entry : block.children) {
            key_values.push_back({text_of(entry.key), text_of(entry.value), parent, entry.is_block});
            add_children(entry, number_of(key_values.size() - 1));
        }
    }

    std::vector<std::vector<mdlrt_hull>> hulls;
    std::vector<mdlrt_solid> solids;
    std::vector<mdlrt_joint> joints;
    std::vector<mdlrt_key_value> key_values;
};

}  // namespace mdlrt::c

using namespace mdlrt;
using namespace mdlrt::c;

namespace {

static_assert(sizeof(mdlrt_open_edge) == sizeof(odyssey::OpenEdge) &&
              offsetof(mdlrt_open_edge, row) == offsetof(odyssey::OpenEdge, room));
static_assert(MDLRT_WALKMESH_PLACEABLE == number_of(odyssey::WalkmeshKind::placeable) &&
              MDLRT_WALKMESH_DOOR_OPEN_OTHER_WAY == number_of(odyssey::WalkmeshKind::door_open_other_way));

const source::Collision& collision_of(const Model& model) {
    const auto* const studio = model.as<source::Model>();
    const source::Collision* const collision = studio != nullptr ? take(studio->collision()) : nullptr;
    if (collision == nullptr) throw Refusal{"the model", "has no .phy", MDLRT_ERROR_NOT_FOUND};
    return *collision;
}

const odyssey::Walkmesh& walkmesh_of(const mdlrt_model* model, std::int32_t kind) {
    const auto* const kotor = model_of(model).as<odyssey::Model>();
    const auto which =
        static_cast<odyssey::WalkmeshKind>(index_below(MDLRT_WALKMESH_DOOR_OPEN_OTHER_WAY + 1, kind, "kind"));
    const odyssey::Walkmesh* const walkmesh = kotor != nullptr ? take(kotor->walkmesh(which)) : nullptr;
    if (walkmesh == nullptr) throw Refusal{"the model", "has no such walkmesh", MDLRT_ERROR_NOT_FOUND};
    return *walkmesh;
}

mdlrt_hitbox hitbox_to_c(const source::PosedHitbox& hitbox) {
    return {number_of(hitbox.bone), hitbox.group,      to_c(hitbox.transform),
            to_c(hitbox.box),       to_c(hitbox.axis), hitbox.radius};
}

}  // namespace

mdlrt_status mdlrt_model_physics(const mdlrt_model* model, mdlrt_physics* physics, size_t size) {
    return call([&] {
        const source::Collision& collision = collision_of(model_of(model));
        const PhysicsTables& tables = model->physics.get(collision);
        write_struct(physics, size, {array_of(tables.solids), array_of(tables.joints), array_of(tables.key_values)},
                     "physics");
    });
}

mdlrt_status mdlrt_model_solids_collide(const mdlrt_model* model, int32_t solid, int32_t other, int32_t* collide) {
    return call([&] {
        const source::Collision& collision = collision_of(model_of(model));
        const std::size_t count = collision.solids.size();
        need(collide, "collide") =
            collision.collides(index_below(count, solid, "solid"), index_below(count, other, "other"));
    });
}

mdlrt_status mdlrt_instance_trace_solids(mdlrt_instance* instance, const mdlrt_segment* segment, mdlrt_hit* hit) {
    return call([&] {
        Instance& self = instance_of(instance);
        collision_of(*self.model());
        need(hit, "hit") = to_c(self.as<source::Controls>()->intersect_solids(segment_from(segment)));
    });
}

mdlrt_status mdlrt_instance_hitboxes(mdlrt_instance* instance, mdlrt_array* hitboxes) {
    return call([&] {
        const auto* const controls = instance_of(instance).as<source::Controls>();
        mdlrt_array& result = need(hitboxes, "hitboxes");
        if (controls != nullptr) {
            instance->posed_hitboxes.resize(controls->hitboxes({}));
            controls->hitboxes(instance->posed_hitboxes);
        }
        result = write_array(instance->posed_hitboxes, instance->hitboxes, hitbox_to_c);
    });
}

mdlrt_status mdlrt_instance_sweep(const mdlrt_instance* instance, const mdlrt_segment* path, const float half_size[3],
                                  uint32_t surfaces, mdlrt_hit* hit) {
    return call([&] {
        const auto* const controls = instance_of(instance).as<source::Controls>();
        const Segment segment = segment_from(path);
        const glm::vec3 half = vector_from(half_size, "half_size");
        require(half.x >= 0.0F && half.y >= 0.0F && half.z >= 0.0F, "half_size");
        need(hit, "hit") = to_c(controls != nullptr ? controls->sweep_hitboxes(segment, half, surfaces) : std::nullopt);
    });
}

mdlrt_status mdlrt_model_walkmesh(const mdlrt_model* model, int32_t kind, mdlrt_walkmesh* walkmesh, size_t size) {
    return call([&] {
        const odyssey::Walkmesh& self = walkmesh_of(model, kind);
        mdlrt_walkmesh result{array_of(self.vertices()),   array_of(self.corners()),    array_of(self.surfaces()),
                              array_of(self.neighbours()), array_of(self.open_edges()), array_of(self.perimeters())};
        store(result.position, self.position());
        for (std::size_t index = 0; index < self.use_points().size(); ++index)
            store(result.use_points[index], self.use_points()[index]);
        write_struct(walkmesh, size, result, "walkmesh");
    });
}

mdlrt_status mdlrt_model_trace_walkmesh(const mdlrt_model* model, int32_t kind, const mdlrt_segment* segment,
                                        uint32_t surfaces, mdlrt_hit* hit) {
    return call([&] { need(hit, "hit") = to_c(intersect(walkmesh_of(model, kind), segment_from(segment), surfaces)); });
}
