// The rules that hold for every format: the load itself, its warnings, and missing files.
#include "library/registry.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt {
namespace {

std::string searched(const ResourceProvider& files) {
    std::string list;
    for (const std::string& place : files.places())
        list += (list.empty() ? "; searched " : ", ") + place;
    return list;
}

Finding load_failure(Error error, const std::string& file) {
    if (error.file == file) error.file.clear();
    std::string message = to_string(error);
    if (message.starts_with(':')) message = "line " + message.substr(1);
    return {Severity::error, "load", file, std::move(message)};
}

}  // namespace

std::string_view to_string(Severity severity) noexcept {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::vector<Finding> Library::check(const ModelFiles& files, const CheckOptions& options) const {
    const std::string file{files.mdl().origin()};
    std::vector<Finding> findings;
    LoadOptions listening = registry_->files().options();
    listening.on_warning = [&](const Warning& warning) {
        // Missing files are listed below, with the places searched.
        if (warning.rule.starts_with("missing-")) return;
        const Severity severity = warning.rule.starts_with("game-crash") ? Severity::error : Severity::warning;
        findings.push_back({severity, warning.rule, file, warning.message, warning.node});
    };

    const Result<void> checked = detail::guarded(file, [&]() -> Result<void> {
        const detail::Loaded<std::shared_ptr<Model>> loaded = registry_->load(files, listening);
        if (!loaded) return tl::unexpected{loaded.error().error};
        const Model* const model = loaded->get();
        model->check(options, findings);
        const std::string places = searched(registry_->files().provider());
        for (const Dependency& needed : model->dependencies()) {
            if (!needed.origin.empty()) continue;
            findings.push_back({needed.kind == "ani" ? Severity::error : Severity::warning, "missing-" + needed.kind,
                                file, fmt::format("{} '{}' is missing{}", needed.kind, needed.name, places),
                                needed.node});
        }
        return {};
    });
    if (!checked) findings.push_back(load_failure(checked.error(), file));
    for (Finding& finding : findings) {
        if (finding.file.empty()) finding.file = file;
    }
    return findings;
}

}  // namespace mdlrt
