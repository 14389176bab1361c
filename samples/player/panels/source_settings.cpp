#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

/// Shows one of `settings`, which joins them when it is first moved. Returns whether it moved.
bool slider(std::vector<Setting>& settings, std::string_view name, std::size_t id, float low, float high, float rest) {
    if (!(std::abs(low) < 1e30F && std::abs(high) < 1e30F)) return false;
    const auto set = std::find_if(settings.rbegin(), settings.rend(),
                                  [&](const Setting& setting) { return same_name(setting.name, name); });
    float value = set != settings.rend() ? set->value : rest;
    ui::caption(name);
    bool moved =
        ImGui::SliderFloat(fmt::format("##{}", id).c_str(), &value, low, high, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        value = rest;
        moved = true;
    }
    if (!moved || !std::isfinite(value)) return false;
    if (set != settings.rend())
        set->value = value;
    else
        settings.push_back({std::string{name}, value});
    return true;
}

bool show_body_parts(Setup& setup, const source::Header& header, source::Controls& controls) {
    bool changed = false;
    for (std::size_t index = 0; index < header.body_parts.size(); ++index) {
        const source::BodyPart& part = header.body_parts()[index];
        const std::span<const source::Submodel> choices = part.models();
        if (choices.size() < 2 || part.base < 1) continue;
        const auto name = [&](std::size_t choice) {
            const std::string_view stored = choices[choice].name.get();
            return ui::label(stored.empty() ? "(none)" : stored.substr(stored.find_last_of("/\\") + 1), choice);
        };
        const std::size_t chosen = static_cast<std::size_t>(controls.body() / part.base) % choices.size();
        ui::caption(part.name());
        if (!ImGui::BeginCombo(fmt::format("##part{}", index).c_str(), name(chosen).c_str())) continue;
        for (std::size_t choice = 0; choice < choices.size(); ++choice) {
            if (ImGui::Selectable(name(choice).c_str(), choice == chosen))
                changed = controls.set_body_group(index, choice);
        }
        ImGui::EndCombo();
    }
    if (changed) setup.body = controls.body();
    return changed;
}

bool show_skins(Setup& setup, int families) {
    if (families < 2) return false;
    int skin = setup.skin.value_or(0);
    ui::caption("skin");
    if (!ImGui::SliderInt("##skin", &skin, 0, std::min(families - 1, 65535), "%d", ImGuiSliderFlags_AlwaysClamp))
        return false;
    setup.skin = skin;
    return true;
}

}  // namespace

void show_source_settings(Viewer& viewer) {
    const auto* const model = viewer.scene.actor()->model()->as<source::Model>();
    if (model == nullptr) return;
    const source::Header& header = model->image().header();
    Setup& setup = viewer.options.setup;
    bool changed = false;
    std::size_t id = 0;

    const bool has_choices = header.skin_count > 1 || model->meshes().size() > header.body_parts.size();
    if (has_choices && ui::section("Body groups and skins")) {
        changed |= show_body_parts(setup, header, *viewer.scene.actor()->as<source::Controls>());
        changed |= show_skins(setup, header.skin_count);
    }
    if (!model->parameters().empty() && ui::section("Pose parameters")) {
        for (const source::ParameterInfo& each : model->parameters())
            changed |= slider(setup.parameters, each.name, ++id, each.start, each.end, each.initial);
    }
    if (header.flex_controllers.size() != 0 && ui::section("Flexes")) {
        for (const source::FlexController& each : header.flex_controllers()) {
            const float neutral = std::max(std::min(0.0F, each.max.get()), each.min.get());
            changed |= slider(setup.flexes, each.name(), ++id, each.min, each.max, neutral);
        }
    }
    if (changed) viewer.apply_settings();
}

}  // namespace mdlrt::player
