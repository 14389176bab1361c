#include "odyssey/actor.hpp"

#include "base/numbers.hpp"
#include "library/file_cache.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

Controls* head_of(const detail::Attachment& attachment) {
    return attachment.hook.mirrors_clips ? attachment.instance->as<Controls>() : nullptr;
}

}  // namespace

template <class Call>
void Actor::for_heads(Call call) {
    for (const detail::Attachment& attachment : instance_.attachments) {
        if (Controls* const head = head_of(attachment)) call(*head);
    }
}

Result<void> Actor::speak(const LipTrack& track) {
    return detail::guarded(model_.origin(), [&]() -> Result<void> {
        const std::optional<ClipSource> talk = find_source("talk");
        if (talk) {
            catch_up();
            layers_.speak(make_layer(*talk), track);
        }
        bool speaks = talk.has_value();
        for_heads([&](Controls& head) { speaks = head.speak(track).has_value() || speaks; });
        if (!speaks) throw Error{ErrorCode::not_found, {}, "no clip is called 'talk', which holds the mouth's shapes"};
        return {};
    });
}

void Actor::stop_speaking() noexcept {
    catch_up();
    layers_.stop_speaking();
    for_heads([](Controls& head) { head.stop_speaking(); });
}

bool Actor::look_at(const LookAt& look) noexcept {
    const std::optional<detail::Hook> hook = find_hook(look.node);
    if (hook) {
        looking_ = is_sound({look.target});
        look_node_ = hook->index;
        look_ = {looking_ ? look.target : look_.target,       {},           detail::bounded(look.max_yaw, 0.0F, 4.0F),
                 detail::bounded(look.max_pitch, 0.0F, 4.0F), look.seconds, look.range};
    }
    bool looks = hook.has_value();
    for (const detail::Attachment& attachment : instance_.attachments) {
        Controls* const head = head_of(attachment);
        if (head == nullptr) continue;
        // A head that hangs below the turning node is already turned with it.
        int above = static_cast<int>(attachment.hook.index);
        while (above >= 0 && !(hook && above == static_cast<int>(hook->index)))
            above = model_.nodes()[above].parent;
        looks = (above < 0 && head->look_at(look)) || looks;
    }
    return looks;
}

void Actor::look_away() noexcept {
    looking_ = false;
    for_heads([](Controls& head) { head.look_away(); });
}

Result<void> Actor::set_add_in(const std::optional<ModelRef>& model) {
    return detail::guarded(model_.origin(), [&]() -> Result<void> {
        if (model && linked(&**model) == nullptr)
            throw Error{ErrorCode::invalid_argument, {}, fmt::format("{} is not an Odyssey model", (*model)->name())};
        add_in_ = model;
        return {};
    });
}

Result<void> Actor::replace_texture(std::string_view name) {
    return detail::guarded(name, [&]() -> Result<void> {
        // Held, so that the finder need not read it again.
        const SharedTexture base = names_texture(name) ? detail::take(shared_texture(model_.files(), name)) : nullptr;
        textures_ = base ? std::make_shared<const TextureSet>(model_.texture_finder().find_set(name, {})) : nullptr;
        return {};
    });
}

Result<void> Actor::replace_environment_map(std::string_view name) {
    return detail::guarded(name, [&]() -> Result<void> {
        environment_map_ = names_texture(name) ? detail::take(shared_texture(model_.files(), name)) : nullptr;
        return {};
    });
}

std::span<const float> Actor::value(std::size_t node, std::int32_t controller) const noexcept {
    if (node >= model_.nodes().size()) return {};
    const NodeType type = model_.node(node).type;
    for (const ControllerInfo& info : controllers_of(type)) {
        if (info.id == controller) return base().values_of(node).subspan(value_slot(type, info.id), info.width);
    }
    return {};
}

std::optional<Camera> Actor::viewpoint(std::string_view node, const Camera& lens) const noexcept {
    const std::optional<detail::Hook> hook = find_hook(node);
    if (!hook) return std::nullopt;
    const Transform eye = hook_transform(*hook);
    Camera camera = lens;
    camera.position = eye.position;
    camera.orientation = glm::normalize(eye.orientation);
    return camera;
}

}  // namespace mdlrt::odyssey::runtime
