// The rules that hold for a model of any format: the load itself, its warnings, and missing files.
#include "library/findings.hpp"
#include "library/registry.hpp"

#include <mdlrt/internal/guarded.hpp>

namespace mdlrt {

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
        detail::report_dependencies(dependencies, registry_->files().provider(), options, findings);
        return {};
    });
    if (!checked) findings.push_back(detail::refusal_finding(detail::Rule::load, checked.error(), file));
    detail::name_file(findings, file);
    return findings;
}

}  // namespace mdlrt
