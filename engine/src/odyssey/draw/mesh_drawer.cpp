// Each part's item is copied from the model's, and only what the instance changes is worked out again: its place and
// palette always, its shading when a clip or the host has touched that, and its vertices if they move.
#include "odyssey/draw/mesh_drawer.hpp"

#include "base/numbers.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

/// More than any character has, in 8 kB.
constexpr std::size_t most_nodes_on_stack = 256;

/// Gives the item the host's material for its node, if there is one. `values` are the node's.
void take_replacement(std::span<const float> values, const DrawContext& context, DrawItem& item) noexcept {
    const std::size_t base_node = context.base_node_of(static_cast<std::size_t>(item.node));
    const auto mesh = std::partition_point(context.base_meshes.begin(), context.base_meshes.end(),
                                           [&](const Mesh& each) { return each.node < base_node; });
    if (mesh == context.base_meshes.end() || mesh->node != base_node) return;
    const Material* const terms = context.materials->find(static_cast<std::size_t>(mesh - context.base_meshes.begin()));
    if (terms == nullptr) return;
    item.material = *terms;
    item.batch_id = 0;
    const float alpha = detail::bounded(values[value_slot(NodeType::trimesh, controller::alpha)], 0.0F, 1.0F);
    detail::fade_material(alpha * context.alpha, item.material);
}

/// `values` are an animated mesh's: see `mesh_value_count`.
glm::vec3 animated_position(std::span<const float> values, std::size_t row) noexcept {
    const float* const position = &values[mesh_value_count + 3 * row];
    return {position[0], position[1], position[2]};
}

void animate_vertices(std::span<const float> values, std::span<StreamVertex> vertices) noexcept {
    const std::span<const float> uvs = values.last(2 * vertices.size());
    for (std::size_t row = 0; row < vertices.size(); ++row) {
        const glm::vec3 position = animated_position(values, row);
        vertices[row].position = detail::is_finite(position) ? position : glm::vec3{0.0F};
        vertices[row].uv = {uvs[2 * row], uvs[2 * row + 1]};
    }
}

void make_blade(const Blade& blade, const Mesh& mesh, const Transform& node, DrawItem& item, DrawList& list) {
    // Room for this trail and as many again is made while the blade is still, so that a first swing allocates nothing.
    const std::size_t first = list.stream.size(), wanted = 2 * (first + Blade::most_vertices);
    if (list.stream.capacity() < wanted) list.stream.reserve(2 * wanted);
    blade.append(mesh, node.scale, list.stream);
    item.stream = detail::range_from(first, list.stream);
    item.transform = to_matrix(without_scale(node));
    item.pass = Pass::blades;
}

}  // namespace

MeshDrawer::MeshDrawer(const DrawData& data, std::uint64_t seed) : data_(&data) {
    const auto moves = [](const Part& part) { return part.springs || part.drifts || part.kind == Part::Kind::blade; };
    simulations_.reserve(std::count_if(data.parts.begin(), data.parts.end(), moves));
    detail::Random seeds{seed};
    for (const Part& part : data.parts) {
        if (!moves(part)) continue;
        Simulation& simulation = simulations_.emplace_back(Simulation{&part});
        if (part.springs) simulation.dangle.emplace(*part.springs);
        if (part.drifts) simulation.drift.emplace(*part.mesh->record, seeds.next());
        if (part.kind == Part::Kind::blade) simulation.blade = Blade{};
    }
    const std::size_t nodes = data.skeleton.rest_pose.size();
    if (data.skinned && nodes > most_nodes_on_stack) unscaled_.resize(nodes);
}

void MeshDrawer::tick(std::span<const Transform> pose, const Transform& world, const glm::vec3& wind) noexcept {
    for (Simulation& each : simulations_) {
        if (each.dangle) each.dangle->tick(world * pose[each.part->node], wind);
        if (each.drift) each.drift->tick();
        if (each.blade) each.blade->tick(world * pose[each.part->node]);
    }
}

void MeshDrawer::reset() noexcept {
    for (Simulation& each : simulations_) {
        if (each.dangle) each.dangle->reset();
        if (each.blade) each.blade->reset();
    }
}

void MeshDrawer::teleport(const Transform& old_world_to_new) noexcept {
    for (Simulation& each : simulations_) {
        if (each.dangle) each.dangle->teleport(old_world_to_new);
        if (each.blade) each.blade->teleport(old_world_to_new);
    }
}

void MeshDrawer::transfer(detail::StateStream& stream) {
    stream.count(simulations_.size());
    for (Simulation& each : simulations_) {
        if (each.dangle) stream(*each.dangle);
        if (each.drift) stream(*each.drift);
        if (each.blade) stream(*each.blade);
    }
}

template <class Work>
auto MeshDrawer::with_unscaled(std::span<const Transform> pose, Work work) const {
    assert(pose.size() == data_->skeleton.rest_pose.size());
    if (!data_->skinned || !has_scale(pose)) return work(pose);
    std::array<Transform, most_nodes_on_stack> on_stack;
    const std::span<Transform> scratch =
        unscaled_.empty() ? std::span{on_stack}.first(pose.size()) : std::span{unscaled_};
    return work(remove_scale(data_->skeleton.joints, pose, scratch));
}

void MeshDrawer::collect(const PosedNodes& posed, const DrawContext& context, DrawList& list) const {
    with_unscaled(posed.pose,
                  [&](std::span<const Transform> unscaled) { append_parts(posed, unscaled, context, list); });
}

void MeshDrawer::append_parts(const PosedNodes& posed, std::span<const Transform> unscaled_pose,
                              const DrawContext& context, DrawList& list) const {
    const ShadingOverrides overrides{context.textures, context.texture, context.environment_map,
                                     context.seconds,  context.alpha,   context.fog};
    const bool overridden = context.textures != nullptr || context.texture != nullptr ||
                            context.environment_map != nullptr || context.alpha != 1.0F || context.fog != data_->fog;
    auto next_simulation = simulations_.begin();
    std::array<Matrix34, 2 * detail::bones_in_group> places;
    std::size_t index = 0;
    for (const Part& part : data_->parts) {
        const std::size_t place = index % places.size();
        if (place == 0) {
            const auto nodes = std::span{data_->part_nodes}.subspan(index);
            detail::place_nodes(context.world, posed.pose, nodes.first(std::min(nodes.size(), places.size())), places);
        }
        ++index;
        const bool simulated = next_simulation != simulations_.end() && next_simulation->part == &part;
        const Simulation* const simulation = simulated ? &*next_simulation++ : nullptr;
        if (context.world.scale * posed.pose[part.node].scale == 0.0F || context.hides(part.node)) continue;

        DrawItem& item = list.items.emplace_back(part.item);
        const std::span<const float> values{&posed.local.values[part.first_value], mesh_value_count};
        const bool at_rest = std::equal(part.shaded_values.begin(), part.shaded_values.end(), values.begin());
        if (overridden || part.has_flipbook || !at_rest) {
            item.material = shade(*part.mesh, *part.textures, values, overrides);
            item.batch_id = 0;
        }
        if (context.materials != nullptr) take_replacement(values, context, item);
        if (item.material.colour.a <= least_alpha) {
            // A mesh that has faded out still casts, unless the whole instance has.
            item.shadow_only = list.shadow && item.casts_shadow && context.may_cast();
            if (!item.shadow_only) {
                list.items.pop_back();
                continue;
            }
            item.material = {};
            item.batch_id = 0;
        }
        item.transform = places[place];
        item.model = context.model;
        item.lights = context.lights;
        item.pass = context.pass;
        item.distance = context.distance;

        if (part.kind == Part::Kind::blade)
            make_blade(*simulation->blade, *part.mesh, context.world * posed.pose[part.node], item, list);
        if (part.kind == Part::Kind::skin) {
            const std::size_t first = list.palettes.size();
            append_palette(*part.mesh, unscaled_pose, list.palettes);
            item.palette = detail::range_from(first, list.palettes);
        }
        if (part.vertices.empty()) continue;
        const std::span<StreamVertex> vertices = detail::extend(list.stream, part.vertices, item.stream);
        if (part.kind == Part::Kind::animated)
            animate_vertices(data_->skeleton.values_of(part.node, posed.local), vertices);
        if (simulated && simulation->dangle) simulation->dangle->apply(vertices);
        if (simulated && simulation->drift) simulation->drift->apply(vertices);
    }
}

Bounds MeshDrawer::bounds(const PosedNodes& posed) const noexcept {
    return with_unscaled(posed.pose, [&](std::span<const Transform> unscaled_pose) {
        Bounds bounds = data_->rigid_boxes.around({}, posed.pose);
        for (const Part& part : data_->parts) {
            const Transform& node = posed.pose[part.node];
            if (part.kind == Part::Kind::skin) {
                const bool scaled = unscaled_pose.data() != posed.pose.data();
                const Transform rescale = scaled ? node * inverse(unscaled_pose[part.node]) : Transform{};
                bounds.add(part.mesh->bone_boxes.around(rescale, unscaled_pose));
            } else if (part.kind == Part::Kind::animated) {
                const std::span<const float> values = data_->skeleton.values_of(part.node, posed.local);
                for (std::size_t row = 0; row < part.vertices.size(); ++row)
                    bounds.add(node * animated_position(values, row));
            }
        }
        return bounds;
    });
}

}  // namespace mdlrt::odyssey::runtime
