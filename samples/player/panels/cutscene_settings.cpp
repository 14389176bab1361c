#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <fmt/format.h>

namespace mdlrt::player {

void CutsceneSettings::show(Viewer& viewer) {
    Setup setup = viewer.options.setup;
    const Instance* const alone = viewer.scene.is_cutscene ? nullptr : viewer.scene.actor();
    const bool stunt_alone = alone != nullptr && is_stunt_model(*alone->model());
    const bool camera_alone = alone != nullptr && is_camera_model(*alone->model());
    if (!(viewer.scene.is_cutscene || viewer.scene.area || stunt_alone || camera_alone) || !ui::section("Cutscene"))
        return;

    if (stunt_alone && added_.model.empty()) added_.model = setup.model;
    if (camera_alone) setup.camera_model = std::exchange(setup.model, {});
    bool changed = !stunt_alone && ui::name_box("Area or room", setup.model);
    changed |= !stunt_alone && ui::name_box("Camera model", setup.camera_model);
    for (std::size_t index = 0; !changed && index < setup.stunts.size(); ++index) {
        changed = ImGui::SmallButton(ui::label("Remove", index).c_str());
        ImGui::SameLine();
        const bool in_shot = viewer.scene.cast[index].in_shot();
        ui::paragraph(fmt::format("{} as {}{}", setup.stunts[index].body, setup.stunts[index].model,
                                  in_shot ? "" : " (not in this shot)"),
                      in_shot ? ui::plain : ui::faint);
        if (changed) setup.stunts.erase(setup.stunts.begin() + static_cast<std::ptrdiff_t>(index));
    }
    ui::caption("Stunt model");
    ImGui::InputTextWithHint("##stunt", "name or path", &added_.model);
    ui::caption("Its body");
    ImGui::InputTextWithHint("##body", "a model, or creature:ROW", &added_.body);
    ImGui::BeginDisabled(added_.model.empty() || added_.body.empty());
    if (ImGui::Button("Add to the cast")) {
        setup.stunts.push_back(added_);
        changed = true;
    }
    ImGui::EndDisabled();

    if (!changed || setup.lead().empty()) return;
    if (setup.lead() != viewer.options.setup.lead()) setup.clip.clear();
    viewer.rebuild(std::move(setup));
}

}  // namespace mdlrt::player
