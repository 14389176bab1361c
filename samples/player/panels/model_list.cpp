#include "common/model_paths.hpp"
#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

Result<std::vector<std::string>> list_models(const std::shared_ptr<samples::Session>& session) {
    const auto skip = [](const Error& error) { fmt::print(stderr, "warning: {}\n", to_string(error)); };
    Result<std::vector<std::string>> models = samples::mounted_models(session->files(), skip);
    if (!models) return models;
    std::vector<std::string> names;
    for (ListedResource& layout : session->files().list("*.lyt", {}).value_or(std::vector<ListedResource>{}))
        names.push_back(std::move(layout.name));
    std::move(models->begin(), models->end(), std::back_inserter(names));
    return names;
}

/// Without what nearly every name has.
std::string_view shortened(std::string_view name) {
    if (name.starts_with("models/")) name.remove_prefix(7);
    if (name.ends_with(".mdl")) name.remove_suffix(4);
    return name;
}

}  // namespace

/// Listing walks every mounted folder, so it is done on another thread.
void ModelList::follow_session(const Viewer& viewer) {
    if (listing_.valid() || listed_.lock() == viewer.session) return;
    listed_ = viewer.session;
    listing_ = std::async(std::launch::async, list_models, viewer.session);
}

void ModelList::show(Viewer& viewer) {
    follow_session(viewer);
    bool stale = ui::search_box(search_, "Search models");
    if (listing_.valid()) {
        if (listing_.wait_for(std::chrono::milliseconds{5}) != std::future_status::ready)
            return ui::text("Listing...", ui::faint);
        names_ = listing_.get();
        stale = true;
    }
    if (!names_) return ui::paragraph(to_string(names_.error()), ui::alarm);
    if (stale) {
        matches_.clear();
        for (std::size_t index = 0; index < names_->size(); ++index)
            if (ui::matches((*names_)[index], search_)) matches_.push_back(index);
    }

    if (ImGui::SmallButton("Rescan")) {
        viewer.session->files().refresh();
        viewer.session->library().forget_misses();
        listed_.reset();
    }
    ImGui::SameLine();
    ui::text(fmt::format("{} of {}", matches_.size(), names_->size()), ui::faint);
    if (viewer.options.game.games.empty())
        ui::paragraph("Choose a game under Games, or drop a folder, an archive or a model on this window.", ui::faint);

    ImGui::BeginChild("names", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(matches_.size()));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const std::string& name = (*names_)[matches_[row]];
            if (ImGui::Selectable(ui::label(shortened(name), row).c_str(), name == chosen_))
                viewer.open(chosen_ = name);
        }
    }
    ImGui::EndChild();
}

}  // namespace mdlrt::player
