#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::player {

void GameList::show(Viewer& viewer) {
    if (ImGui::SmallButton("Rescan") || !games_)
        games_ = find_games({.on_warning = viewer.session->load_options().on_warning});
    const Result<std::vector<InstalledGame>>& games = *games_;
    if (!games) return ui::paragraph(to_string(games.error()), ui::alarm);
    ui::paragraph(games->empty()
                      ? "No KotOR or Source game was found. Drop a game's folder, an archive or a model on this window."
                      : "Choose a game to browse its models, or drop a model on this window.",
                  ui::faint);
    const std::vector<std::string> mounted = viewer.options.game.games;
    for (std::size_t index = 0; index < games->size(); ++index) {
        const InstalledGame& game = (*games)[index];
        const std::string path = path_to_utf8(game.path);
        const bool chosen = std::find(mounted.begin(), mounted.end(), path) != mounted.end();
        // Titles are long and differ at their ends, so each is wrapped over a row of its own height.
        const ImVec2 corner = ImGui::GetCursorPos();
        const float height =
            ImGui::CalcTextSize(printable(game.name).c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
        if (ImGui::Selectable(ui::label("", index).c_str(), chosen, 0, {0.0F, height})) viewer.choose_game(path);
        ui::tooltip(path);
        ImGui::SetCursorPos(corner);
        ui::paragraph(game.name);
    }
}

}  // namespace mdlrt::player
