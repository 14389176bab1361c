// An instance's numbers, which one pair of calls sets and reads.
#include "handles.hpp"

#include <mdlrt/engine/source/controls.hpp>

#include <algorithm>

using namespace mdlrt;
using namespace mdlrt::c;

namespace {

constexpr std::size_t bone_controller_inputs = 5;

const source::Header& header_of(const Instance& instance) {
    return instance.model()->as<source::Model>()->image().header();
}

/// How many of that setting the instance has, which is 0 for the other format's.
std::size_t count_of(const Instance& instance, std::int32_t setting) {
    const auto* const controls = instance.as<source::Controls>();
    switch (setting) {
    case MDLRT_SETTING_CLOCK:
    case MDLRT_SETTING_PAUSED:
    case MDLRT_SETTING_LOD:
    case MDLRT_SETTING_ALPHA:
    case MDLRT_SETTING_SKIN: return 1;
    case MDLRT_SETTING_NODE_VISIBLE: return instance.model()->nodes().size();
    case MDLRT_SETTING_PARAMETER: return controls != nullptr ? controls->parameters().size() : 0;
    case MDLRT_SETTING_FLEX: return controls != nullptr ? controls->flexes().size() : 0;
    case MDLRT_SETTING_BODY_GROUP: return controls != nullptr ? header_of(instance).body_parts.size() : 0;
    case MDLRT_SETTING_BONE_CONTROLLER: return controls != nullptr ? bone_controller_inputs : 0;
    case MDLRT_SETTING_HITBOX_SET: return controls != nullptr ? 1 : 0;
    default: throw Refusal{"setting", "is out of range"};
    }
}

/// A whole number from `first` to just below `end`.
int choice_from(double value, std::size_t end, int first = 0) {
    require(value >= first && value < static_cast<double>(end) && value == std::floor(value), "value");
    return static_cast<int>(value);
}

bool switch_from(double value) {
    return choice_from(value, 2) != 0;
}

float float_from(double value) {
    require(std::abs(value) <= std::numeric_limits<float>::max(), "value");
    return static_cast<float>(value);
}

int shown_choice(const source::BodyPart& part, int body) {
    const int base = part.base, count = part.model_count;
    return base > 0 && count > 0 ? std::max(body, 0) / base % count : 0;
}

}  // namespace

mdlrt_status mdlrt_instance_set(mdlrt_instance* instance, int32_t setting, int32_t index, double value) {
    return call([&] {
        Instance& self = instance_of(instance);
        const std::size_t which = index_below(count_of(self, setting), index, "index");
        auto* const controls = self.as<source::Controls>();
        switch (setting) {
        case MDLRT_SETTING_CLOCK: require(std::isfinite(value), "value"); return self.set_clock(value);
        case MDLRT_SETTING_PAUSED: return self.set_paused(switch_from(value));
        case MDLRT_SETTING_LOD: {
            const int level = choice_from(value, self.model().lod_count(), MDLRT_NONE);
            return self.force_lod(level != MDLRT_NONE ? std::optional{level} : std::nullopt);
        }
        case MDLRT_SETTING_ALPHA: return self.set_alpha(float_from(value));
        case MDLRT_SETTING_NODE_VISIBLE: return self.set_node_visible(which, switch_from(value));
        case MDLRT_SETTING_SKIN: {
            const int skin = choice_from(value, skin_count(*self.model()));
            if (controls != nullptr) controls->set_skin(skin);
            return;
        }
        case MDLRT_SETTING_PARAMETER: return controls->set_parameter(which, float_from(value));
        case MDLRT_SETTING_FLEX: return controls->set_flex(which, float_from(value));
        case MDLRT_SETTING_BODY_GROUP: {
            const int choice = choice_from(value, header_of(self).body_parts()[which].models().size());
            return require(controls->set_body_group(which, choice), "value");
        }
        case MDLRT_SETTING_BONE_CONTROLLER:
            return require(controls->set_bone_controller(index, float_from(value)), "index");
        case MDLRT_SETTING_HITBOX_SET:
            return require(controls->set_hitbox_set(choice_from(value, header_of(self).hitbox_sets.size())), "value");
        }
    });
}

mdlrt_status mdlrt_instance_get(const mdlrt_instance* instance, int32_t setting, int32_t index, double* value) {
    return call([&] {
        const Instance& self = instance_of(instance);
        double& result = need(value, "value");
        const std::size_t which = index_below(count_of(self, setting), index, "index");
        const auto* const controls = self.as<source::Controls>();
        switch (setting) {
        case MDLRT_SETTING_CLOCK: result = self.clock(); break;
        case MDLRT_SETTING_PAUSED: result = self.paused() ? 1 : 0; break;
        case MDLRT_SETTING_LOD: result = self.lod(); break;
        case MDLRT_SETTING_SKIN: result = controls != nullptr ? controls->skin() : 0; break;
        case MDLRT_SETTING_PARAMETER: result = controls->parameters()[which]; break;
        case MDLRT_SETTING_FLEX: result = controls->flexes()[which]; break;
        case MDLRT_SETTING_BODY_GROUP:
            result = shown_choice(header_of(self).body_parts()[which], controls->body());
            break;
        case MDLRT_SETTING_BONE_CONTROLLER: {
            const std::optional<float> present = controls->bone_controller(index);
            require(present.has_value(), "index");
            result = *present;
            break;
        }
        default: throw Refusal{"that setting", "cannot be read", MDLRT_ERROR_UNSUPPORTED};
        }
    });
}
