#include "odyssey/area_budget.hpp"

#include "instance/state.hpp"
#include "library/file_cache.hpp"
#include "odyssey/actor.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

/// All the rooms together may nest this many times what one instance may, and then one room's more.
constexpr std::size_t allowances_an_area = 4;

bool may_have_effects(const ModelRef& model) {
    const LinkedModel& room = *linked(&*model);
    for (std::size_t node = 0; node < room.nodes().size(); ++node) {
        const ReferenceNode* const reference = as_reference(room.node(node));
        if (as_emitter(room.node(node)) != nullptr) return true;
        if (reference != nullptr && !unless_null(reference->model.get()).empty()) return true;
    }
    return false;
}

}  // namespace

AreaBudget::AreaBudget(std::span<const ModelRef> models, std::size_t particles) : particles_(particles) {
    const auto sharers = static_cast<std::size_t>(std::count_if(models.begin(), models.end(), may_have_effects));
    particles_a_room_ = particles / std::max(sharers, std::size_t{1});
}

Instance AreaBudget::make_room(const ModelRef& model, std::uint64_t seed) {
    const LinkedModel& room = *linked(&*model);
    const Nesting::Allowance whole;
    Nesting::Allowance left;
    left.spent =
        instances_ >= allowances_an_area * whole.instances || instance_bytes_ >= allowances_an_area * whole.bytes;
    const bool has_effects = may_have_effects(model);
    if (left.spent && has_effects && !std::exchange(has_warned_of_instances_, true)) {
        room.warn(
            detail::Rule::area_budget,
            fmt::format("the rooms before it hold {} referenced models and chunks, so from here on they are left out",
                        instances_),
            {});
    }
    const auto limit = static_cast<std::size_t>(std::max(room.files().options().limits.particles, 0));
    if (has_effects && particles_a_room_ < limit) {
        left.particles = std::make_shared<std::size_t>(limit - particles_a_room_);
        shares_.push_back({model, left.particles, limit});
    }

    auto state = std::make_unique<detail::InstanceState>(model, InstanceOptions{seed});
    state->actor = std::make_unique<Actor>(*state, Nesting{room, nullptr, left});
    instances_ += whole.instances - left.instances;
    instance_bytes_ += whole.bytes - left.bytes;
    return detail::InstanceState::adopt(std::move(state));
}

void AreaBudget::look_for_excess() {
    const auto full =
        std::find_if(shares_.begin(), shares_.end(), [](const Share& share) { return *share.counted >= share.limit; });
    if (full == shares_.end()) return;
    linked(&*full->model)
        ->warn(detail::Rule::area_budget,
               fmt::format("has its share, {} of the area's {} particles; further births are dropped",
                           particles_a_room_, particles_),
               {});
    shares_.clear();
}

}  // namespace mdlrt::odyssey::runtime
