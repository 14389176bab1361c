#include "common/words.hpp"
#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/model.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

void show_summary(const Model& model) {
    if (const auto* const tree = model.as<odyssey::Model>())
        ui::text(tree->image().game() == odyssey::Game::k1 ? "Odyssey, KotOR 1" : "Odyssey, KotOR 2");
    else
        ui::text(fmt::format("Source, version {}", model.as<source::Model>()->image().header().version.get()));
    ui::paragraph(fmt::format("{}, {}, {}; {} KiB resident", samples::counted(model.nodes().size(), "node"),
                              samples::counted(model.meshes().size(), "mesh", "meshes"),
                              samples::counted(model.clips().size(), "clip"), (model.memory_use().blob + 1023) / 1024),
                  ui::faint);
}

void show_lods(Viewer& viewer) {
    const std::optional<int> forced = viewer.options.setup.lod;
    if (ImGui::RadioButton("Auto", !forced)) viewer.force_lod({});
    for (int level = 0; level < viewer.scene.actor()->model().lod_count(); ++level) {
        ImGui::SameLine();
        if (ImGui::RadioButton(std::to_string(level).c_str(), forced == level)) viewer.force_lod(level);
    }
}

void show_walkmesh(const odyssey::Walkmesh& mesh) {
    ui::text(mesh.is_room() ? "A room's walkmesh" : "A door's or a placeable's walkmesh");
    ui::text(samples::counted(mesh.vertices().size(), "vertex", "vertices") + ", " +
                 samples::counted(mesh.surfaces().size(), "face"),
             ui::faint);
    if (mesh.is_room())
        ui::text(fmt::format("{} walkable, {}", mesh.walkable_faces(),
                             samples::counted(mesh.open_edges().size(), "open edge")),
                 ui::faint);
    if (ui::section("Colours")) show_walkmesh_legend();
}

void show_chain(Viewer& viewer) {
    const Model& model = *viewer.scene.actor()->model();
    const char* lead = "";
    for (const std::string_view name : model.chain())
        ui::paragraph(fmt::format("{}{}", std::exchange(lead, "> "), name));
    for (const Dependency& file : viewer.dependencies) {
        if (file.origin.empty() && (file.kind == "supermodel" || file.kind == "include"))
            ui::paragraph(fmt::format("> {} (missing)", file.name), ui::alarm);
    }
    Setup setup = viewer.options.setup;
    if (model.format() != Format::odyssey || !setup.creature.empty() ||
        !ui::name_box("Try a supermodel", setup.supermodel))
        return;
    setup.clip.clear();
    setup.overlays.clear();
    viewer.rebuild(std::move(setup));
}

void show_dress(Viewer& viewer) {
    Setup setup = viewer.options.setup;
    bool changed = ui::name_box("Texture", setup.texture);
    changed |= ui::name_box("Environment map", setup.environment_map);
    changed |= !viewer.scene.is_source() && ui::name_box("Speak a .lip", setup.lip);
    if (changed) viewer.rebuild(std::move(setup));
}

}  // namespace

void choose_hook(const Model& model, const char* id, std::string& chosen, std::string_view other) {
    if (!ImGui::BeginCombo(id, ui::label(chosen).c_str(), ImGuiComboFlags_HeightLarge)) return;
    std::size_t row = 0;
    const auto offer = [&](std::string_view name) {
        if (ImGui::Selectable(ui::label(name, ++row).c_str(), name == chosen)) chosen = name;
    };
    if (!other.empty()) offer(other);
    if (const auto* const studio = model.as<source::Model>())
        for (const source::AttachmentInfo& attachment : studio->attachments())
            offer(attachment.name);
    for (const bool hooks : {true, false}) {
        for (const NodeInfo& node : model.nodes())
            if ((ui::matches(node.name, "hook") || node.name.ends_with("hand")) == hooks) offer(node.name);
    }
    ImGui::EndCombo();
}

void ModelSettings::show_attachments(Viewer& viewer) {
    std::vector<Attachment> attachments = viewer.options.setup.attachments;
    for (std::size_t index = 0; index < attachments.size(); ++index) {
        const bool removed = ImGui::SmallButton(ui::label("Remove", index).c_str());
        ImGui::SameLine();
        ui::paragraph(fmt::format("{} on {}", attachments[index].model, attachments[index].hook));
        if (removed) attachments.erase(attachments.begin() + static_cast<std::ptrdiff_t>(index));
    }
    const Model& model = *viewer.scene.actor()->model();
    ui::caption("Hook");
    choose_hook(model, "##hook", attachment_.hook, model.format() == Format::source ? "merge" : "");
    ui::caption("Model");
    ImGui::InputTextWithHint("##model", "name or path", &attachment_.model);
    ui::caption("Its clip");
    ImGui::InputTextWithHint("##clip", "optional", &attachment_.clip);
    ImGui::BeginDisabled(attachment_.hook.empty() || attachment_.model.empty());
    if (ImGui::Button("Attach")) attachments.push_back(attachment_);
    ImGui::EndDisabled();

    if (attachments.size() == viewer.options.setup.attachments.size()) return;
    Setup setup = viewer.options.setup;
    setup.attachments = std::move(attachments);
    viewer.rebuild(std::move(setup));
}

void ModelSettings::show(Viewer& viewer) {
    if (viewer.scene.walkmesh) return show_walkmesh(*viewer.scene.walkmesh);
    cutscene_.show(viewer);
    if (viewer.scene.area && ui::section("Rooms")) {
        for (const Instance& room : viewer.scene.area->rooms())
            ui::text(room.model()->name());
    }
    if (viewer.scene.area || viewer.scene.is_cutscene) return;
    if (viewer.scene.actor() == nullptr) return ui::text("No model is on show.", ui::faint);
    show_summary(*viewer.scene.actor()->model());
    if (ui::section("Chain")) show_chain(viewer);
    if (ui::section("Level of detail")) show_lods(viewer);
    if (ui::section("Attachments")) show_attachments(viewer);
    show_source_settings(viewer);
    if (ui::section("Try on")) show_dress(viewer);
}

}  // namespace mdlrt::player
