// Instances that hang on the hooks of another.
#include "instance/state.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt {
namespace {

using detail::Attachment;
using detail::InstanceState;

bool carries(Instance& outer, const Instance* inner) {
    const std::vector<Attachment>& held = InstanceState::of(outer).attachments;
    return &outer == inner || std::any_of(held.begin(), held.end(),
                                          [&](const Attachment& each) { return carries(*each.instance, inner); });
}

auto find_attachment(std::vector<Attachment>& attachments, const Instance* child) noexcept {
    return std::find_if(attachments.begin(), attachments.end(),
                        [&](const Attachment& attachment) { return attachment.instance.get() == child; });
}

/// Makes a head that was just attached join in with what the body plays. It has no pose of its own to ease in from.
void join_in(InstanceState& head, InstanceState& body) {
    std::vector<Layer> table;
    for (const detail::LayerState& state : body.layers.all()) {
        if (!state.plays() || state.leaving()) continue;
        Layer& layer = table.emplace_back(body.layers.describe(state));
        if (layer.fade > 0.0F) layer.presence = 1.0F, layer.fade = 0.0F;
    }
    body.mirror_layers(head, table, detail::Move::jump);
}

}  // namespace

std::optional<Transform> Instance::hook(std::string_view name) const noexcept {
    const std::optional<detail::Hook> found = state_->actor->find_hook(name);
    return found ? std::optional{state_->actor->hook_transform(*found)} : std::nullopt;
}

Result<Instance*> Instance::attach(std::string_view hook, Instance&& child) {
    return detail::guarded(model()->name(), [&]() -> Result<Instance*> {
        const auto refuse = [&](ErrorCode code, std::string why) {
            return fail(code, std::string{model()->name()}, std::move(why));
        };
        if (carries(child, this))
            return refuse(ErrorCode::invalid_argument,
                          "an instance cannot be attached to itself or to what it carries");
        const std::optional<detail::Hook> found = state_->actor->find_hook(hook);
        if (!found) return refuse(ErrorCode::not_found, fmt::format("no node or attachment is called '{}'", hook));
        if (found->merges_bones && !child.state_->actor->merge_onto(state_.get()))
            return refuse(ErrorCode::invalid_argument, fmt::format("{} has no bones to merge", child.model()->name()));

        state_->attachments.push_back({*found, std::make_unique<Instance>(std::move(child))});
        Instance& added = *state_->attachments.back().instance;
        if (found->mirrors_clips) join_in(*added.state_, *state_);
        if (paused()) added.set_paused(true);
        state_->follow();
        return &added;
    });
}

std::optional<Instance> Instance::detach(const Instance* child) {
    const auto found = find_attachment(state_->attachments, child);
    if (found == state_->attachments.end()) return std::nullopt;
    Instance detached = std::move(*found->instance);
    state_->attachments.erase(found);
    detached.state_->actor->merge_onto(nullptr);
    state_->follow();  // Its lights go with it.
    return detached;
}

Instance* Instance::attached(std::string_view hook) noexcept {
    const std::optional<detail::Hook> wanted = state_->actor->find_hook(hook);
    for (const Attachment& attachment : state_->attachments) {
        if (attachment.hook == wanted) return attachment.instance.get();
    }
    return nullptr;
}

bool Instance::set_attachment_offset(const Instance* child, const Transform& offset) noexcept {
    const auto found = find_attachment(state_->attachments, child);
    if (found == state_->attachments.end()) return false;
    found->offset = offset;
    state_->follow();
    return true;
}

}  // namespace mdlrt
