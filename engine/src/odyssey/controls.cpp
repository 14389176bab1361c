#include "odyssey/actor.hpp"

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
        const std::optional<std::size_t> talk = find_clip("talk");
        if (talk) {
            const ReadyAnimation& shapes = as_animation(instance_.ready(*talk));
            catch_up();
            instance_.own_reach.reset();
            const Speech* const earlier = speaks() ? speech_.get() : nullptr;
            speech_ = track.keys.empty() ? nullptr : std::make_unique<Speech>(shapes, track, earlier);
        }
        bool spoken = talk.has_value();
        for_heads([&](Controls& head) { spoken = head.speak(track).has_value() || spoken; });
        if (!spoken)
            return fail(ErrorCode::not_found, model_.origin(),
                        "no clip is called 'talk', which holds the mouth's shapes");
        return {};
    });
}

void Actor::stop_speaking() noexcept {
    catch_up();
    stop_own({}, true);
    for_heads([](Controls& head) { head.stop_speaking(); });
}

bool Actor::look_at(const LookAt& look) noexcept {
    const std::optional<detail::Hook> hook = find_hook(look.node);
    if (hook) look_.aim(hook->index, look);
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
    look_.let_go();
    for_heads([](Controls& head) { head.look_away(); });
}

Result<void> Actor::set_add_in(const std::optional<ModelRef>& model) {
    return detail::guarded(model_.origin(), [&]() -> Result<void> {
        if (model && linked(&**model) == nullptr)
            throw Error{ErrorCode::invalid_argument, {}, fmt::format("{} is not an Odyssey model", (*model)->name())};
        const auto model_of = [](const std::optional<ModelRef>& handle) { return handle ? &**handle : nullptr; };
        for_heads([&](Controls& head) {
            if (model_of(static_cast<Actor&>(head).add_in_) == model_of(add_in_)) detail::take(head.set_add_in(model));
        });
        add_in_ = model;
        instance_.trim_clips(0);  // Spare clips would keep the old add-in alive.
        return {};
    });
}

Result<void> Actor::replace_texture(std::string_view name) {
    return detail::guarded(name, [&]() -> Result<void> {
        // Held, so that the finder need not read it again.
        const Result<SharedTexture> base = names_texture(name) ? shared_texture(model_.files(), name) : nullptr;
        if (!base) return tl::unexpected<Error>{base.error()};
        replaced_.textures =
            *base ? std::make_shared<const TextureSet>(model_.texture_finder().find_set(name, {})) : nullptr;
        replaced_.texture_name = name;
        return {};
    });
}

Result<void> Actor::replace_environment_map(std::string_view name) {
    return detail::guarded(name, [&]() -> Result<void> {
        const Result<SharedTexture> map = names_texture(name) ? shared_texture(model_.files(), name) : nullptr;
        if (!map) return tl::unexpected<Error>{map.error()};
        replaced_.environment_map = *map;
        replaced_.environment_map_name = name;
        return {};
    });
}

void Actor::reflect_nothing() {
    auto black = std::make_shared<Texture>();
    black->width = black->height = 1;
    black->pixels.resize(sizeof(std::uint32_t));
    replaced_.environment_map = std::make_shared<const FoundTexture>(FoundTexture{std::move(black)});
    replaced_.environment_map_name.clear();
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
