#include "odyssey/references.hpp"

#include "library/registry.hpp"
#include "odyssey/actor.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

/// Counts one more instance, of that size. Only the first refusal is a warning.
bool allow(const Nesting& nesting, std::size_t bytes, std::string_view node) {
    Nesting::Allowance& left = nesting.allowance;
    if (left.spent) return false;
    left.spent = left.instances == 0 || left.bytes < bytes;
    if (left.spent) {
        const Nesting::Allowance whole;
        nesting.model.warn(detail::Rule::reference_limit,
                           fmt::format("one instance may hold {} others, of {} MiB in all; the rest are left out",
                                       whole.instances, whole.bytes >> 20),
                           node);
        return false;
    }
    --left.instances;
    left.bytes -= bytes;
    return true;
}

/// Roughly what an instance of a model costs. Animated meshes and flares cost far more than their bytes in the file.
std::size_t weight_of(const LinkedModel& model) {
    constexpr std::size_t flare_bytes = 2048;
    std::size_t bytes = model.image().resident_bytes() + 2 * sizeof(float) * model.skeleton().rest.values.size();
    for (const auto& flare : model.materials().flares)
        bytes += flare_bytes * flare.second.size();
    return bytes;
}

}  // namespace

std::optional<ModelRef> find_referenced(const Nesting& nesting, std::string_view name, std::string_view node) {
    const auto [entry, fresh] = nesting.allowance.models.try_emplace(fold_case(name));
    if (!fresh) return entry->second;
    const LinkedModel& holder = nesting.model;
    detail::Loaded<ModelRef> found = holder.registry().find(name);
    if (found) return entry->second = std::move(*found);
    if (found.error().cause == detail::Refusal::Cause::absent)
        holder.warn(detail::Rule::missing_reference, fmt::format("model '{}' is missing", name), node);
    else
        holder.warn(detail::Rule::bad_reference,
                    fmt::format("model '{}' is left out: {}", name, to_string(found.error().error)), node);
    return std::nullopt;
}

std::unique_ptr<detail::InstanceState> make_nested(const ModelRef& model, const Nesting& nesting, std::uint64_t seed,
                                                   std::string_view node) {
    const auto refuse = [&](detail::Rule rule, const std::string& reason) {
        nesting.model.warn(rule, fmt::format("model '{}' is left out: {}", model->name(), reason), node);
        return nullptr;
    };
    const LinkedModel* const inner = linked(&*model);
    std::size_t bytes = 0;
    for (int level = 0; level < model.lod_count(); ++level) {
        if (const LinkedModel* const variant = linked(model.variant(level))) bytes += weight_of(*variant);
    }
    if (!allow(nesting, bytes, node)) return nullptr;
    if (inner == nullptr) return refuse(detail::Rule::bad_reference, "it is not an Odyssey model");

    int depth = 0;
    for (const Nesting* holder = &nesting; holder != nullptr; holder = holder->outer, ++depth) {
        if (same_name(holder->model.name(), inner->name()))
            return refuse(detail::Rule::reference_cycle, "it would hold itself");
    }
    if (const int limit = inner->files().options().limits.chain_depth; depth > limit)
        return refuse(detail::Rule::reference_limit, fmt::format("past the chain_depth limit of {}", limit));

    auto state = std::make_unique<detail::InstanceState>(model, InstanceOptions{seed});
    state->actor = std::make_unique<Actor>(*state, Nesting{*inner, &nesting, nesting.allowance});
    return state;
}

References::References(const Nesting& nesting, detail::Random& random) {
    const LinkedModel& holder = nesting.model;
    for (std::size_t node = 0; node < holder.nodes().size() && !nesting.allowance.spent; ++node) {
        const ReferenceNode* const reference = as_reference(holder.node(node));
        if (reference == nullptr || unless_null(reference->model.get()).empty()) continue;
        const std::string_view node_name = holder.nodes()[node].name;
        const std::optional<ModelRef> model = find_referenced(nesting, reference->model.get(), node_name);
        auto instance = model ? make_nested(*model, nesting, random.next(), node_name) : nullptr;
        if (!instance) continue;

        const PlayOptions options{
            .speed = random.uniform(0.95F, 1.05F), .start = random.uniform(0.0F, 1.0F), .transition = false};
        if (instance->model->find_clip("default")) {
            const Result<void> playing = detail::guarded({}, [&] { return instance->play("default", options); });
            if (!playing) holder.warn(detail::Rule::bad_reference, to_string(playing.error()), node_name);
        }
        children_.push_back({node, std::move(instance)});
    }
}

void References::teleport(std::span<const Transform> pose, const Transform& world) noexcept {
    for (const Child& child : children_)
        child.instance->teleport(without_scale(world * pose[child.node]));
}

void References::update(float seconds, std::span<const Transform> pose, const Environment& environment,
                        detail::InstanceState& holder) {
    if (children_.empty()) return;
    const Environment surroundings = holder.surroundings_of_children(environment);
    for (const Child& child : children_) {
        child.instance->place(without_scale(holder.world * pose[child.node]));
        child.instance->advance(seconds);
        child.instance->evaluate(surroundings);
        holder.lights.insert(holder.lights.end(), child.instance->lights.begin(), child.instance->lights.end());
    }
}

void References::follow(std::span<const Transform> pose, detail::InstanceState& holder) noexcept {
    const std::size_t lamps = holder.lights.size();
    for (const Child& child : children_) {
        child.instance->place(without_scale(holder.world * pose[child.node]));
        child.instance->follow();
        child.instance->follow_lights(std::span{holder.lights}.first(lamps));
        holder.lights.insert(holder.lights.end(), child.instance->lights.begin(), child.instance->lights.end());
    }
}

void References::collect(const Camera& camera, const detail::InstanceState& holder, DrawList& list) {
    for (const Child& child : children_) {
        if (!holder.hidden[child.node]) child.instance->collect(camera, list, holder.alpha);
    }
}

Bounds References::bounds() const noexcept {
    Bounds bounds;
    for (const Child& child : children_)
        bounds.add(child.instance->bounds());
    return bounds;
}

float References::radius() {
    float most = 0.0F;
    for (const Child& child : children_)
        detail::raise_to(most, child.instance->radius(1.0F));
    return most;
}

void References::transfer(detail::StateStream& stream) {
    stream.count(children_.size());
    for (const Child& child : children_)
        stream(*child.instance);
}

}  // namespace mdlrt::odyssey::runtime
