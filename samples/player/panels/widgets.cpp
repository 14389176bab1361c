#include "player/panels/widgets.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player::ui {

void text(std::string_view words, const ImVec4& colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(printable(words).c_str());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view words, const ImVec4& colour) {
    ImGui::PushTextWrapPos(0.0F);
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(35));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

std::string label(std::string_view words, std::size_t id) {
    std::string safe;
    for (const char letter : printable(words)) {
        if (letter == '#' && safe.ends_with('#')) safe += ' ';
        safe += letter;
    }
    return fmt::format("{} ###{}", safe, id);
}

bool section(const char* title) {
    ImGui::Spacing();
    return ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
}

void caption(std::string_view name) {
    constexpr std::size_t longest = 19;
    ImGui::AlignTextToFramePadding();
    text(name.size() > longest ? std::string{name.substr(0, longest - 2)} + ".." : std::string{name}, faint);
    if (name.size() > longest) tooltip(name);
    ImGui::SameLine(em(11.5F));
    ImGui::SetNextItemWidth(-1.0F);
}

void field(std::string_view name, std::string_view value, const ImVec4& colour) {
    const float column = ImGui::GetCursorPosX() + em(10);
    text(name, faint);
    ImGui::SameLine();
    if (ImGui::GetCursorPosX() > column + em(5)) ImGui::NewLine();
    ImGui::SetCursorPosX(std::max(column, ImGui::GetCursorPosX()));
    paragraph(value, colour);
}

bool slider(const char* name, float& value, float low, float high, const char* format) {
    caption(name);
    return ImGui::SliderFloat(fmt::format("##{}", name).c_str(), &value, low, high, format,
                              ImGuiSliderFlags_AlwaysClamp);
}

bool name_box(const char* name, std::string& value) {
    caption(name);
    std::string typed = value;
    if (!ImGui::InputTextWithHint(fmt::format("##{}", name).c_str(), "name, then Enter", &typed,
                                  ImGuiInputTextFlags_EnterReturnsTrue))
        return false;
    value = std::move(typed);
    return true;
}

bool search_box(std::string& search, const char* hint) {
    ImGui::SetNextItemWidth(-1.0F);
    return ImGui::InputTextWithHint("##search", hint, &search);
}

bool matches(std::string_view name, std::string_view search) {
    const auto alike = [](char a, char b) { return fold_case(a) == (b == '\\' ? '/' : fold_case(b)); };
    while (!search.empty()) {
        const std::string_view word = search.substr(0, search.find(' '));
        if (!word.empty() && std::search(name.begin(), name.end(), word.begin(), word.end(), alike) == name.end())
            return false;
        search.remove_prefix(std::min(word.size() + 1, search.size()));
    }
    return true;
}

}  // namespace mdlrt::player::ui
