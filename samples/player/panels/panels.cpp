#include "player/panels/panels.hpp"

#include "common/words.hpp"
#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <SDL.h>
#include <fmt/format.h>

namespace mdlrt::player {
namespace {

constexpr int plain_font_size = 13;

/// In pixels. Text follows the display's scale as far as the window has room for it. A large window magnifies it by a
/// whole number, which best suits a font that is a bitmap's outline.
int fitting_font_size(glm::ivec2 pixels, float density) {
    const glm::ivec2 least_ems{84, 52}, ample_pixels{1200, 660};
    const glm::ivec2 room = pixels / least_ems, magnified = pixels / ample_pixels * plain_font_size;
    const auto scaled = static_cast<int>(std::lround(plain_font_size * density));
    return std::max({plain_font_size, std::min({scaled, room.x, room.y}), std::min(magnified.x, magnified.y)});
}

ImGuiStyle make_style(float scale) {
    ImGuiStyle style;
    style.WindowBorderSize = 0.0F;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 3.0F;
    style.FramePadding = {6.0F, 4.0F};
    style.ItemSpacing = {6.0F, 5.0F};
    style.IndentSpacing = 9.0F;
    style.ScrollbarSize = 12.0F;
    style.ScaleAllSizes(scale);

    const auto paint = [&](const ImVec4& colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts)
            style.Colors[part] = colour;
    };
    paint(ui::plain, {ImGuiCol_Text});
    paint(ui::faint, {ImGuiCol_TextDisabled});
    paint(ui::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    paint({0.42F, 0.52F, 0.7F, 1.0F}, {ImGuiCol_SliderGrab});
    paint({0.1F, 0.11F, 0.13F, 1.0F}, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint({0.17F, 0.19F, 0.23F, 1.0F}, {ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_TableHeaderBg});
    paint({0.22F, 0.28F, 0.39F, 1.0F},
          {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint({0.28F, 0.37F, 0.53F, 1.0F},
          {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_TabActive});
    return style;
}

template <class Contents>
void panel(const char* name, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags, Contents&& contents) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    if (ImGui::Begin(name, nullptr, flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) contents();
    ImGui::End();
}

template <class Contents>
void tab(Viewer& viewer, const char* name, Contents&& contents) {
    const bool select = std::erase(viewer.options.tabs, name) != 0;
    if (!ImGui::BeginTabItem(name, nullptr, select ? ImGuiTabItemFlags_SetSelected : 0)) return;
    if (ImGui::BeginChild("contents")) contents();
    ImGui::EndChild();
    ImGui::EndTabItem();
}

void show_status(const Viewer& viewer, const FrameTimes& times) {
    const Instance* const actor = viewer.scene.actor();
    if (actor != nullptr) ui::paragraph(fmt::format("{}  LOD {}", actor->model()->name(), actor->lod()));
    if (viewer.scene.area && !viewer.scene.is_cutscene) ui::paragraph("Fly with W A S D Q E, and drag to look.");
    if (!viewer.advice.empty()) ui::paragraph(viewer.advice + ". The Model panel does the same.", ui::accent);
    if (const std::string faults = viewer.count_faults(); !faults.empty())
        ui::paragraph(faults + ": see Materials and Check.", ui::alarm);
    ui::paragraph(fmt::format("loaded in {:.1f} ms; {} in {}", 1000.0F * viewer.load_seconds,
                              samples::counted(times.drawn.triangles, "triangle"),
                              samples::counted(times.drawn.draw_calls, "draw")),
                  ui::faint);
    if (times.total > 0.0F)
        ui::paragraph(fmt::format("frame {:.1f} ms: update {:.2f}, collect {:.2f}, submit {:.2f}",
                                  1000.0F * times.total, 1000.0F * times.update, 1000.0F * times.collect,
                                  1000.0F * times.submit),
                      ui::faint);
}

void show_error(Viewer& viewer) {
    ui::paragraph(to_string(*viewer.error), ui::alarm);
    if (ImGui::Button("Reload")) viewer.reload();
    ImGui::SameLine();
    if (ImGui::Button("Dismiss")) viewer.error.reset();
}

}  // namespace

struct Panels::Tabs {
    ModelList models;
    CreatureList creatures;
    GameList games;
    ClipList clips;
    MaterialList materials;
    ModelSettings settings;
    LayerList layers;
    NodeTree nodes;
    Report report;
    FrameTimes times;  ///< Held for a moment, so that they can be read.
    double times_taken = 0.0;

    void show_left(Viewer& viewer) {
        if (!ImGui::BeginTabBar("left")) return;
        tab(viewer, "Clips", [&] { clips.show(viewer); });
        tab(viewer, "Models", [&] { models.show(viewer); });
        tab(viewer, "Creatures", [&] { creatures.show(viewer); });
        tab(viewer, "Games", [&] { games.show(viewer); });
        ImGui::EndTabBar();
    }

    void show_right(Viewer& viewer) {
        if (!ImGui::BeginTabBar("right")) return;
        tab(viewer, "Model", [&] { settings.show(viewer); });
        tab(viewer, "Materials", [&] { materials.show(viewer); });
        tab(viewer, "Layers", [&] { layers.show(viewer); });
        tab(viewer, "Nodes", [&] { nodes.show(viewer); });
        tab(viewer, "View", [&] { show_view_settings(viewer); });
        tab(viewer, "Check", [&] { report.show(viewer); });
        ImGui::EndTabBar();
    }

    const FrameTimes& steady_times(const Viewer& viewer) {
        if (times.total == 0.0F || ImGui::GetTime() > times_taken + 0.4) {
            times = viewer.times;
            times_taken = ImGui::GetTime();
        }
        return times;
    }
};

Panels::Panels(const Window& window, int scale)
    : window_(window), chosen_scale_(scale), tabs_(std::make_unique<Tabs>()) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window.handle(), window.context());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Panels::~Panels() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool Panels::typing() const {
    return ImGui::GetIO().WantTextInput;
}

bool Panels::take(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    switch (event.type) {
    case SDL_KEYDOWN: return typing();
    case SDL_MOUSEBUTTONDOWN: {
        // Judged by where it lands, since ImGui's own answer is a frame late.
        const glm::ivec2 at{glm::vec2{event.button.x, event.button.y} * density_};
        dragging_picture_ =
            at.x >= picture_.corner.x && at.x < picture_.corner.x + picture_.size.x && at.y < picture_.size.y;
        return !dragging_picture_;
    }
    case SDL_MOUSEMOTION:
        pointer_ = {event.motion.x, event.motion.y};
        return !dragging_picture_ || ImGui::IsAnyItemActive();
    case SDL_MOUSEWHEEL: return ImGui::GetIO().WantCaptureMouse;
    default: return false;
    }
}

void Panels::follow_scale() {
    int width = 1;
    SDL_GetWindowSize(window_.handle(), &width, nullptr);
    const glm::ivec2 pixels = window_.pixels();
    const float density = static_cast<float>(pixels.x) / static_cast<float>(std::max(width, 1));
    const int font_size = chosen_scale_ != 0 ? chosen_scale_ * plain_font_size : fitting_font_size(pixels, density);
    if (font_size == font_size_ && density == density_) return;

    ImGuiIO& io = ImGui::GetIO();
    ImFontConfig font;
    font.SizePixels = static_cast<float>(font_size);
    font.OversampleH = 1;
    font.PixelSnapH = true;
    io.Fonts->Clear();
    io.Fonts->AddFontDefault(&font);
    io.FontGlobalScale = 1.0F / density;
    ImGui::GetStyle() = make_style(font.SizePixels / plain_font_size / density);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    font_size_ = font_size;
    density_ = density;
}

Rectangle Panels::lay_out(Viewer& viewer) {
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    // The back end asks for the desktop's pointer, which SDL does not update when a remote desktop or a script moves
    // it.
    if (SDL_GetMouseFocus() == window_.handle()) ImGui::GetIO().MousePos = {pointer_.x, pointer_.y};
    ImGui::NewFrame();

    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float left = visible ? std::floor(std::min(ui::em(20), 0.3F * whole.x)) : 0.0F;
    const float right = visible ? std::floor(std::min(ui::em(28), 0.35F * whole.x)) : 0.0F;
    const float bottom = visible ? std::floor(std::min(ui::em(6.8F), 0.3F * whole.y)) : 0.0F;
    const float middle = whole.x - left - right;
    if (visible) {
        panel("left", {0, 0}, {left, whole.y}, 0, [&] { tabs_->show_left(viewer); });
        panel("right", {whole.x - right, 0}, {right, whole.y}, 0, [&] { tabs_->show_right(viewer); });
        panel("timeline", {left, whole.y - bottom}, {middle, bottom}, 0, [&] { show_timeline(viewer); });
    }
    if (viewer.error)
        panel("error", {left + ui::em(1), ui::em(1)}, {middle - ui::em(2), 0}, 0, [&] { show_error(viewer); });
    else if (visible)
        panel("status", {left, 0}, {middle, 0}, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoInputs,
              [&] { show_status(viewer, tabs_->steady_times(viewer)); });
    ImGui::Render();

    const glm::vec2 size = glm::vec2{middle, whole.y - bottom} * density_;
    picture_ = {glm::vec2{left, bottom} * density_, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)}};
    return picture_;
}

void Panels::draw() const {
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace mdlrt::player
