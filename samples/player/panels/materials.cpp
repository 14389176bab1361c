#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/engine/parts.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

std::size_t count_missing(const MaterialInfo& material) {
    const auto lost = std::count_if(material.textures.begin(), material.textures.end(),
                                    [](const auto& each) { return !each.loaded; });
    return std::max<std::size_t>(lost, material.error.empty() ? 0 : 1);
}

/// The shader, parameters and proxies that the game would show and this picture does not.
std::string not_honoured(const MaterialInfo& material) {
    std::string names = material.shader_honoured ? "" : "the shader " + material.shader;
    const auto add = [&](const auto& list, const char* kind) {
        for (const auto& each : list)
            if (!each.honoured) names += fmt::format("{}{}{}", names.empty() ? "" : ", ", kind, each.name);
    };
    add(material.parameters, "");
    add(material.proxies, "the proxy ");
    return names;
}

void show_material(const MaterialInfo& material) {
    if (!material.error.empty()) ui::paragraph(material.error, ui::alarm);
    if (!material.origin.empty()) ui::paragraph(material.origin, ui::faint);
    if (!material.shader.empty())
        ui::field("shader", material.shader, material.shader_honoured ? ui::plain : ui::accent);
    if (const std::string names = not_honoured(material); !names.empty())
        ui::paragraph("Not honoured: " + names, ui::accent);
    for (const MaterialInfo::TextureUse& texture : material.textures) {
        const char* const fault = texture.loaded ? "" : texture.origin.empty() ? " (missing)" : " (unreadable)";
        ui::field(texture.role, texture.name + fault, texture.loaded ? ui::plain : ui::alarm);
        ui::tooltip(texture.origin);
    }
    for (const MaterialInfo::Parameter& parameter : material.parameters) {
        const auto shown = [&](const MaterialInfo::TextureUse& texture) { return texture.role == parameter.name; };
        if (std::none_of(material.textures.begin(), material.textures.end(), shown))
            ui::field(parameter.name, parameter.value, parameter.honoured ? ui::plain : ui::accent);
    }
    for (const MaterialInfo::Proxy& proxy : material.proxies)
        ui::field("proxy", proxy.name, proxy.honoured ? ui::plain : ui::accent);
}

/// Lists first the textures that a creature's row, --texture or --envmap has put in place of the material's own.
void note_replacements(const Model& model, std::size_t index, const Material& own, const DrawList& worn,
                       MaterialInfo& material) {
    const auto item = std::find_if(worn.items.begin(), worn.items.end(), [&](const DrawItem& each) {
        return each.model == &model && each.material_index == static_cast<int>(index);
    });
    if (item == worn.items.end()) return;
    for (const auto& [role, slot] :
         {std::pair{"reflects instead", &Material::environment}, {"wears instead", &Material::base}}) {
        const Texture* const texture = item->material.*slot;
        if (texture == nullptr || (own.*slot != nullptr && (own.*slot)->origin == texture->origin)) continue;
        const std::string name = path_to_utf8(path_from_utf8(texture->origin).filename());
        material.textures.insert(material.textures.begin(), {role, name, texture->origin, true});
    }
}

}  // namespace

/// KotOR has a material for each mesh, so those that would read the same are listed once.
void MaterialList::add_model(const Model& model, const DrawList& worn) {
    if (std::any_of(models_.begin(), models_.end(), [&](const Entry& each) { return each.model == &model; })) return;
    Entry& entry = models_.emplace_back(Entry{&model});
    const std::vector<MaterialData> data = read_materials(model).value_or(std::vector<MaterialData>{});
    std::vector<MaterialInfo> all = describe_materials(model).value_or(std::vector<MaterialInfo>{});
    std::set<std::string> listed;
    for (std::size_t index = 0; index < std::min(all.size(), data.size()); ++index) {
        if (model.format() == Format::odyssey && (!data[index].drawn || all[index].name.empty())) continue;
        note_replacements(model, index, data[index].terms, worn, all[index]);
        std::string key = all[index].name;
        for (const MaterialInfo::TextureUse& texture : all[index].textures)
            key += '\n' + texture.name;
        if (listed.insert(fold_case(key)).second) entry.materials.push_back(std::move(all[index]));
    }
}

void MaterialList::show(Viewer& viewer) {
    if (std::exchange(load_, viewer.loads) != viewer.loads) {
        models_.clear();
        const DrawList worn = viewer.scene.close_up();
        for (const Model* const model : viewer.scene.models)
            add_model(*model, worn);
    }
    if (models_.empty()) return ui::text("No model is on show.", ui::faint);
    ui::search_box(search_, "Search materials");

    std::size_t id = 0, shown = 0;
    for (const Entry& entry : models_) {
        const std::string heading = fmt::format("{} ({})", entry.model->name(), entry.materials.size());
        const bool listed = ui::section(ui::label(heading, ++id).c_str());
        for (const MaterialInfo& material : entry.materials) {
            ++id;
            if (!listed || !ui::matches(material.name, search_)) continue;
            const std::size_t missing = count_missing(material);
            constexpr std::size_t most_open = 4;
            const bool starts_open = ++shown <= most_open;
            const std::string name = material.name + (missing != 0 ? " (missing files)" : "");
            ImGui::PushStyleColor(ImGuiCol_Text, missing != 0                     ? ui::alarm
                                                 : not_honoured(material).empty() ? ui::plain
                                                                                  : ui::accent);
            ImGui::PushID(load_);
            const bool open =
                ImGui::TreeNodeEx(ui::label(name, id).c_str(), ImGuiTreeNodeFlags_SpanFullWidth |
                                                                   (starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0));
            ImGui::PopStyleColor();
            if (open) {
                show_material(material);
                ImGui::TreePop();
            }
            ImGui::PopID();
        }
    }
}

}  // namespace mdlrt::player
