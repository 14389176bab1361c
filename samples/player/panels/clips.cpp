#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

/// From 0 to 1, whatever a file says.
float fraction_of(float time, float duration) {
    const float fraction = time / duration;
    return fraction > 0.0F ? std::min(fraction, 1.0F) : 0.0F;
}

void show_track(Viewer& viewer, const Playback& playback, const std::vector<ClipEvent>& events) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                      std::max(ImGui::GetContentRegionAvail().y, 1.0F)};
    const float mouse = ImGui::GetIO().MousePos.x;
    ImGui::InvisibleButton("track", size);
    if (ImGui::IsItemActive()) viewer.scrub(playback.duration * fraction_of(mouse - corner.x, size.x));

    ImDrawList& ink = *ImGui::GetWindowDrawList();
    const auto x_of = [&](float time) { return corner.x + size.x * fraction_of(time, playback.duration); };
    const float end = corner.x + size.x;
    const float base = corner.y + size.y;
    ink.AddRectFilled(corner, {end, base}, ImGui::GetColorU32(ImGuiCol_FrameBg));
    ink.AddRectFilled(corner, {x_of(playback.time), base}, ImGui::GetColorU32(ImGuiCol_Header));

    std::string under_mouse;
    std::array<float, 2> free_from{corner.x, corner.x};  // Names go on two lines, where they fit.
    for (const ClipEvent& event : events) {
        const float x = x_of(event.time);
        const std::string name = printable(event.name);
        const float width = ImGui::CalcTextSize(name.c_str()).x;
        const float start = x + ui::em(0.3F) + width < end ? x + ui::em(0.3F) : x - ui::em(0.3F) - width;
        ink.AddLine({x, corner.y}, {x, base}, ImGui::GetColorU32(ui::accent), ui::em(0.08F));
        if (std::abs(mouse - x) < ui::em(0.5F)) under_mouse += fmt::format("{} at {:.2f} s  ", name, event.time);
        const std::size_t line = start >= free_from[0] ? 0 : 1;
        if (start < free_from[line]) continue;
        ink.AddText({start, corner.y + ui::em(line == 0 ? 0.3F : 1.7F)}, ImGui::GetColorU32(ui::accent), name.c_str());
        free_from[line] = start + width + ui::em(0.3F);
    }
    ink.AddLine({x_of(playback.time), corner.y}, {x_of(playback.time), base}, ImGui::GetColorU32(ui::plain),
                ui::em(0.16F));
    ui::tooltip(under_mouse);
}

}  // namespace

void ClipList::show_clip(Viewer& viewer, std::size_t index) {
    const Model& model = *viewer.scene.actor()->model();
    const ClipInfo& clip = model.clips()[index];
    const Setup& setup = viewer.options.setup;
    const bool named = same_name(clip.name, setup.clip);
    const bool in_view = ImGui::IsRectVisible({1.0F, ImGui::GetTextLineHeight()});
    if (!in_view && !named) return ImGui::NewLine();

    const bool hidden = model.find_clip(clip.name) != index;
    const bool overlaid = std::any_of(setup.overlays.begin(), setup.overlays.end(),
                                      [&](const std::string& name) { return same_name(name, clip.name); });
    ImGui::PushStyleColor(ImGuiCol_Text, hidden ? ui::faint : overlaid ? ui::accent : ui::plain);
    if (ImGui::Selectable(ui::label(clip.name, index).c_str(), named && !hidden)) viewer.play(clip.name);
    ImGui::PopStyleColor();
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) viewer.toggle_overlay(clip.name);
    if (hidden) ui::tooltip("An earlier clip of this name plays instead.");
    if (named && !hidden && std::exchange(scrolled_to_, setup.clip) != setup.clip && !in_view) ImGui::SetScrollHereY();

    const std::string length = fmt::format("{:.2f}", clip.duration);
    const float column = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(length.c_str()).x;
    if (ImGui::CalcTextSize(printable(clip.name).c_str()).x + ui::em(1) > column)
        return ui::tooltip(fmt::format("{} ({} s)", clip.name, length));
    ImGui::SameLine(column);
    ui::text(length, ui::faint);
}

void ClipList::show(Viewer& viewer) {
    if (viewer.scene.actor() == nullptr) return ui::text("No model is on show.", ui::faint);
    const std::span<const ClipInfo> clips = viewer.scene.actor()->model()->clips();
    ui::search_box(search_, "Search clips");
    ui::paragraph(clips.empty() ? "This model has no clips." : "Right-click a clip to overlay it.", ui::faint);

    ImGui::BeginChild("clips");
    if (ImGui::Selectable("(rest pose)", viewer.options.setup.clip.empty())) viewer.play({});
    for (std::size_t first = 0, end = 0; first < clips.size(); first = end) {
        while (end < clips.size() && clips[end].owner == clips[first].owner)
            ++end;
        const std::string_view owner = clips[first].owner;
        const std::string heading = fmt::format("{} ({})", owner.substr(owner.rfind('/') + 1), end - first);
        ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_FrameBg));
        const bool open = ui::section(ui::label(heading, clips.size() + first).c_str());
        ImGui::PopStyleColor();
        for (std::size_t index = first; open && index < end; ++index)
            if (ui::matches(clips[index].name, search_)) show_clip(viewer, index);
    }
    ImGui::EndChild();
}

void show_timeline(Viewer& viewer) {
    const Instance* const actor = viewer.scene.actor();
    const std::optional<Playback> playback = actor != nullptr ? actor->playback() : std::nullopt;
    const bool still = viewer.paused || (playback && playback->finished);
    if (ImGui::Button(still ? "Play" : "Pause", {ui::em(4.5F), 0.0F})) viewer.toggle_pause();
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ui::em(10));
    ImGui::SliderFloat("##speed", &viewer.speed, 0.05F, 4.0F, "speed %.2f",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) viewer.speed = 1.0F;
    ui::tooltip("Right-click for normal speed.");
    if (!playback) return;

    const Model& model = *actor->model();
    const std::optional<std::size_t> clip = model.find_clip(playback->clip);
    bool loop = playback->loops;
    ImGui::SameLine();
    if (ImGui::Checkbox("Loop", &loop)) viewer.set_loop(loop);
    ImGui::SameLine(0.0F, ui::em(1.5F));
    ui::text(fmt::format("{:.2f} / {:.2f} s  {}", playback->time, playback->duration, playback->clip));
    for (const std::string& overlay : viewer.options.setup.overlays) {
        ImGui::SameLine();
        ui::text("+ " + overlay, ui::accent);
    }
    std::vector<ClipEvent> events = clip ? model.clip_events(*clip) : std::vector<ClipEvent>{};
    show_track(viewer, *playback, events);
}

}  // namespace mdlrt::player
