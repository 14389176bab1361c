#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"
#include "player/stage.hpp"

#include <glm/trigonometric.hpp>

namespace mdlrt::player {
namespace {

void optional_checkbox(const char* name, std::optional<bool>& value) {
    bool ticked = value.value_or(false);
    if (ImGui::Checkbox(name, &ticked)) value = ticked;
}

void show_surfaces(Look& look) {
    for (const auto& [name, surface] : surface_names) {
        if (surface != SurfaceView::shaded) ImGui::SameLine();
        if (ImGui::RadioButton(name, look.surface == surface)) look.surface = surface;
    }
    if (look.surface == SurfaceView::bone_weights)
        ui::paragraph("Select a node under Nodes to see its weights alone.", ui::faint);
    ImGui::Checkbox("Mark missing materials and textures", &look.marks_missing);
}

void show_camera(Viewer& viewer) {
    View& view = viewer.view;
    if (ImGui::Button("Frame the model")) viewer.reframe();
    ImGui::SameLine();
    ImGui::Checkbox("First person", &view.first_person);
    bool watching = !view.gaze.empty();
    if (ImGui::Checkbox("The model looks at the camera", &watching)) view.gaze = watching ? "camera" : "";
    float fov = view.fov.value_or(glm::degrees(viewer.last_camera.vertical_fov));
    if (ui::slider("Field of view", fov, narrowest_fov, widest_fov, "%.0f deg")) view.fov = fov;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) view.fov.reset();
    if (const Instance* const actor = viewer.scene.actor()) {
        constexpr std::string_view orbit = "(orbit)";
        std::string node{view.node.empty() ? orbit : view.node};
        ui::caption("Look through");
        choose_hook(*actor->model(), "##camera", node, orbit);
        view.node = node == orbit ? "" : node;
    }
}

void show_light(Viewer& viewer) {
    Look& look = viewer.options.look;
    optional_checkbox("Ground", look.ground);
    ImGui::SameLine();
    optional_checkbox("Shadows", look.shadows);
    ImGui::SameLine();
    glm::vec2 angles = light_angles(look, viewer.view, viewer.last_camera);
    bool follows = !look.light;
    if (ImGui::Checkbox("Follows the camera", &follows)) look.light = follows ? std::nullopt : std::optional{angles};
    if (viewer.nothing_casts) ui::paragraph(std::string{"Note: "} + why_no_shadows + '.', ui::faint);
    if (ui::slider("Yaw", angles.x, -180.0F, 180.0F, "%.0f deg")) look.light = angles;
    if (ui::slider("Pitch", angles.y, -90.0F, 90.0F, "%.0f deg")) look.light = angles;
    ui::slider("Brightness", look.brightness, 0.0F, brightest_light);
    ui::caption("Background");
    ImGui::ColorEdit3("##background", &viewer.background.r, ImGuiColorEditFlags_DisplayHex);
}

}  // namespace

void show_view_settings(Viewer& viewer) {
    if (ui::section("Surfaces")) show_surfaces(viewer.options.look);
    if (ui::section("Guides")) {
        constexpr std::size_t columns = 3;
        for (std::size_t index = 0; index < guide_names.size(); ++index) {
            if (index % columns != 0) ImGui::SameLine(ui::em(9) * static_cast<float>(index % columns));
            ImGui::Checkbox(guide_names[index].first, &(viewer.options.guides.*guide_names[index].second));
        }
        if (viewer.options.guides.walkmesh) show_walkmesh_legend();
    }
    if (ui::section("Camera")) show_camera(viewer);
    if (ui::section("Light")) show_light(viewer);
    if (ui::section("Keys")) {
        for (const auto& key : key_help) {
            ui::text(key.first, ui::faint);
            ImGui::SameLine(ui::em(8));
            ui::paragraph(key.second);
        }
    }
}

void show_walkmesh_legend() {
    for (const Legend& entry : walkmesh_legend)
        ui::text(entry.meaning, {entry.colour.r, entry.colour.g, entry.colour.b, 1.0F});
}

}  // namespace mdlrt::player
