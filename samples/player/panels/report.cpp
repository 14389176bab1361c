#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {
namespace {

void show_finding(Viewer& viewer, const Finding& finding) {
    const ImVec4& colour = finding.severity == Severity::error     ? ui::alarm
                           : finding.severity == Severity::warning ? ui::accent
                                                                   : ui::faint;
    ImGui::BeginGroup();
    ui::paragraph(fmt::format("{}: {}", to_string(finding.severity), finding.rule), colour);
    ui::paragraph(finding.file.substr(finding.file.find_last_of("/\\") + 1), ui::faint);
    ui::paragraph(finding.node.empty() ? finding.message : finding.node + ": " + finding.message);
    if (!finding.remedy.empty()) {
        const std::string remedy = fold_case(finding.remedy.substr(0, 1)) + finding.remedy.substr(1);
        ui::paragraph(fmt::format("{}. To do: {}.", finding.effect, remedy), ui::faint);
    }
    ImGui::EndGroup();
    ui::tooltip(finding.file);
    if (ImGui::IsItemClicked() && viewer.scene.actor() != nullptr)
        viewer.selected_node = viewer.scene.actor()->model()->find_node(finding.node);
    ImGui::Separator();
}

void show_file(const Dependency& file) {
    ui::field(file.kind, file.origin.empty() ? file.name + " (missing)" : file.name,
              file.origin.empty() ? ui::alarm : ui::plain);
    ui::tooltip(file.origin);
}

}  // namespace

void Report::show(Viewer& viewer) {
    if (std::exchange(load_, viewer.loads) != viewer.loads) findings_ = viewer.check();
    if (ui::section(fmt::format("Findings ({})###findings", findings_.size()).c_str())) {
        if (findings_.empty()) ui::text("Nothing to report.", ui::faint);
        for (const Finding& finding : findings_)
            show_finding(viewer, finding);
    }
    if (ui::section(fmt::format("Files ({})###files", viewer.dependencies.size()).c_str())) {
        for (const Dependency& file : viewer.dependencies)
            show_file(file);
    }
    if (ui::section(fmt::format("Warnings while playing ({})###warnings", viewer.warnings.size()).c_str())) {
        for (const Warning& warning : viewer.warnings) {
            ui::paragraph(warning.message, ui::accent);
            ui::tooltip(warning.file);
        }
    }
}

}  // namespace mdlrt::player
