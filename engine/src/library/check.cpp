// The rules that hold for a model of any format: the load itself, its warnings, and missing files.
#include "library/findings.hpp"
#include "library/registry.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <map>

namespace mdlrt {
namespace {

/// A warning of a damaged file quotes that file's error, which begins with its origin and a colon.
void name_damaged_files(std::span<const Dependency> dependencies, std::vector<Finding>& findings) {
    using detail::Rule;
    // A file is listed with the first node that needs it, which is also the one that warns.
    std::multimap<std::string_view, const Dependency*> by_node;
    for (const Dependency& needed : dependencies) {
        if (!needed.origin.empty()) by_node.emplace(needed.node, &needed);
    }
    for (Finding& finding : findings) {
        const Rule rule = detail::find_rule(finding.rule)->rule;
        if (rule != Rule::bad_texture && rule != Rule::bad_material && rule != Rule::bad_supermodel) continue;
        for (auto [at, end] = by_node.equal_range(finding.node); at != end; ++at) {
            if (finding.message.find(at->second->origin + ':') != std::string::npos) finding.needed = at->second->name;
        }
    }
}

}  // namespace

std::vector<Finding> Library::check(const ModelFiles& files, const CheckOptions& options) const {
    const std::string file{files.mdl().origin()};
    std::vector<Finding> findings;
    LoadOptions listening = registry_->files().options();
    listening.on_warning = [&](Warning warning) {
        warning.file = file;
        detail::add_finding(warning, findings);
    };

    const Result<void> checked = detail::guarded(file, [&]() -> Result<void> {
        const detail::Loaded<std::shared_ptr<Model>> loaded =
            registry_->load(files, listening, nullptr, options.supermodel);
        if (!loaded) return tl::unexpected{loaded.error().error};
        const std::vector<Dependency> dependencies = (*loaded)->check(options, findings);
        name_damaged_files(dependencies, findings);
        detail::report_dependencies(dependencies, registry_->files().provider(), options, findings);
        return {};
    });
    if (!checked) findings.push_back(detail::refusal_finding(detail::Rule::load, checked.error(), file));
    detail::name_file(findings, file);
    return findings;
}

}  // namespace mdlrt
