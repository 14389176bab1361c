#include "player/creatures.hpp"
#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

/// A change takes effect when its slider is let go, since it loads other models.
void show_outfit(Viewer& viewer, Outfit& outfit) {
    ImGui::PushItemWidth(-1.0F);
    if (!ImGui::IsAnyItemActive()) outfit = viewer.options.setup.outfit;
    ImGui::InputTextWithHint("##armour", "armour: letter or item row", &outfit.armour);
    bool changed = ImGui::IsItemDeactivatedAfterEdit();
    ImGui::SliderInt("##variation", &outfit.variation, 1, last_variation, "texture variation %d",
                     ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    changed |= ImGui::IsItemDeactivatedAfterEdit();
    ImGui::SliderInt("##alignment", &outfit.alignment, 0, lightest_alignment, "alignment %d",
                     ImGuiSliderFlags_AlwaysClamp);
    changed |= ImGui::IsItemDeactivatedAfterEdit();
    ImGui::PopItemWidth();
    if (!changed) return;
    Setup setup = viewer.options.setup;
    setup.outfit = outfit;
    if (setup.creature.empty() && setup.stunts.empty())
        viewer.options.setup.outfit = outfit;
    else
        viewer.rebuild(std::move(setup));
}

}  // namespace

void CreatureList::show(Viewer& viewer) {
    if (std::exchange(load_, viewer.loads) != viewer.loads) {
        try {
            labels_ = Creatures{*viewer.session}.labels();
        } catch (const Error& error) {
            labels_ = tl::unexpected{error};
        }
    }
    if (!labels_) return ui::paragraph(to_string(labels_.error()), ui::faint);
    show_outfit(viewer, outfit_);
    ui::search_box(search_, "Search rows");
    const std::string chosen = viewer.options.setup.creature;
    ImGui::BeginChild("rows", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
    for (std::size_t row = 0; row < labels_->size(); ++row) {
        const std::string& label = (*labels_)[row];
        const std::string name = fmt::format("{:>3} {}", row, label);
        if (label.empty() || !ui::matches(name, search_)) continue;
        const bool on_show = chosen == std::to_string(row) || same_name(chosen, label);
        if (ImGui::Selectable(ui::label(name, row).c_str(), on_show)) viewer.open_creature(row);
        if (on_show && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
}

}  // namespace mdlrt::player
