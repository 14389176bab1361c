#include "library/check/file_check.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

namespace mdlrt {

void detail::FileCheck::need(const char* kind, const std::string& name, std::initializer_list<const char*> extensions) {
    if (name.empty() || !named.insert(name).second) return;
    Dependency& needed = dependencies.emplace_back(Dependency{kind, name});
    for (const char* const extension : extensions) {
        const std::optional<std::string> whole = normalise_name(name + extension);
        if (!whole) return;
        const Result<ResourcePtr> found = others.open(*whole);
        if (is_miss(found)) continue;
        needed = {kind, *whole, found ? std::string{(*found)->origin()} : found.error().file};
        return;
    }
}

bool can_check_file(std::string_view name) noexcept {
    return detail::checked_kind_of(name) != nullptr;
}

std::vector<Finding> check_file(const Resource& file, const ResourceProvider& others, const CheckOptions& options) {
    std::vector<Finding> findings;
    const detail::CheckedKind* const kind = detail::checked_kind_of(file.origin());
    const Result<void> checked = detail::guarded(file.origin(), [&]() -> Result<void> {
        if (kind == nullptr) return fail(ErrorCode::unsupported, {}, "no check reads a file with this extension");
        const auto on_warning = [&](const Warning& warning) { findings.push_back(detail::make_finding(warning)); };
        detail::FileCheck check{file, others, findings, {.on_warning = on_warning}};
        kind->read(check);
        detail::report_dependencies(check.dependencies, others, options, findings);
        return {};
    });
    if (!checked) {
        const detail::Rule rule = kind != nullptr ? kind->if_refused : detail::Rule::load;
        findings.push_back(detail::refusal_finding(rule, checked.error(), file.origin()));
    }
    detail::name_file(findings, file.origin());
    return findings;
}

}  // namespace mdlrt
