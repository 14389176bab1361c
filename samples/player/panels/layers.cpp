#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

namespace mdlrt::player {
namespace {

std::string_view role_of(const Layer& layer) {
    if (layer.role == Layer::Role::outgoing || layer.fade < 0.0F) return "fading out";
    return layer.role == Layer::Role::main_layer ? "main" : "overlay";
}

void show_layer(Viewer& viewer, Layer layer) {
    ImGui::Separator();
    if (ImGui::SmallButton("Remove")) return viewer.remove_layer(layer.id);
    ImGui::SameLine();
    ui::text(role_of(layer), ui::faint);
    ImGui::SameLine();
    ui::paragraph(viewer.scene.actor()->model()->clips()[layer.clip].name);

    bool changed = ui::slider("Weight", layer.weight, 0.0F, 1.0F);
    if (ui::slider("Cycle", layer.cycle, 0.0F, 1.0F)) {
        if (layer.role == Layer::Role::main_layer) return viewer.scrub(layer.cycle * layer.duration);
        constexpr float last_cycle = 0.9999F;  // At 1, a loop would wrap.
        layer.cycle = std::min(layer.cycle, last_cycle);
        changed = true;
    }
    if (layer.role == Layer::Role::overlay) {
        ui::caption("Order");
        changed |= ImGui::InputInt("##order", &layer.order);
    }
    if (changed) viewer.change_layer(layer);
}

}  // namespace

void LayerList::offer_clips(Viewer& viewer) {
    ImGui::SetNextItemWidth(-1.0F);
    if (!ImGui::BeginCombo("##add", "Add a layer", ImGuiComboFlags_HeightLarge)) return;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ui::search_box(search_, "Search clips");
    const std::span<const ClipInfo> clips = viewer.scene.actor()->model()->clips();
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        if (ui::matches(clips[clip].name, search_) && ImGui::Selectable(ui::label(clips[clip].name, clip).c_str()))
            viewer.add_layer(clip);
    }
    ImGui::EndCombo();
}

void LayerList::show(Viewer& viewer) {
    const Instance* const actor = viewer.scene.actor();
    if (actor == nullptr) return ui::text("No model is on show.", ui::faint);
    if (actor->model()->clips().empty()) return ui::text("This model has no clips.", ui::faint);
    offer_clips(viewer);

    // A copy, since the viewer lists the layers too. The topmost comes first.
    const std::span<const Layer> listed = actor->layers();
    const std::vector<Layer> layers{listed.rbegin(), listed.rend()};
    if (layers.empty()) ui::text("Nothing is playing.", ui::faint);
    for (const Layer& layer : layers) {
        ImGui::PushID(static_cast<int>(layer.id));
        show_layer(viewer, layer);
        ImGui::PopID();
    }
}

}  // namespace mdlrt::player
