// ImGui's widgets for text that comes from a file, which must never be read as a format or as a label's "##".
#pragma once

#include "player/panels/imgui.hpp"

#include <string>
#include <string_view>

namespace mdlrt::player::ui {

inline const ImVec4 accent{0.98F, 0.74F, 0.33F, 1.0F};
inline const ImVec4 alarm{1.0F, 0.48F, 0.44F, 1.0F};
inline const ImVec4 plain{0.9F, 0.91F, 0.93F, 1.0F};
inline const ImVec4 faint{0.66F, 0.69F, 0.75F, 1.0F};

/// Sizes are in font heights, so that they follow the scale.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

void text(std::string_view words, const ImVec4& colour = plain);
void paragraph(std::string_view words, const ImVec4& colour = plain);
/// For the last item.
void tooltip(std::string_view words);
/// `words` made safe as a label, with `id` to tell it from others of the same words.
std::string label(std::string_view words, std::size_t id = 0);
bool section(const char* title);
/// Writes a name, and gives the rest of the line to the next widget.
void caption(std::string_view name);
/// A name and its value, which moves along, or to the next line, if the name is long.
void field(std::string_view name, std::string_view value, const ImVec4& colour = plain);
/// With a caption. Returns whether it moved.
bool slider(const char* name, float& value, float low, float high, const char* format = "%.2f");
/// With a caption. Changes `value`, and returns true, only when Enter is pressed.
bool name_box(const char* name, std::string& value);
/// Returns whether the text changed.
bool search_box(std::string& search, const char* hint);
/// Whether `name` holds every word of `search`, in any case.
bool matches(std::string_view name, std::string_view search);

}  // namespace mdlrt::player::ui
