#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "common/model_paths.hpp"
#include "common/progress.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

/// Checks models one after another, mounting again only when a file has other home folders than the last.
class Checker {
public:
    explicit Checker(const GameOptions& game) : game_(game) { mount_for({}); }

    const Resources& files() { return session_->files(); }

    std::vector<Finding> check(const std::string& model, bool by_name) {
        if (!by_name) mount_for(model);
        const Result<ModelFiles> found = by_name ? ModelFiles::find(files(), model) : session_->locate(model);
        if (!found) return {{Severity::error, "load", model, found.error().message}};
        return session_->library().check(*found, {files().kotor_version()});
    }

private:
    void mount_for(std::string_view model) {
        std::vector<std::filesystem::path> homes;
        if (samples::is_file(model)) homes = samples::home_folders(path_from_utf8(model));
        if (session_ && homes == homes_) return;
        // What concerns a model comes back as a finding; only the first mount's own warnings are news.
        const auto mount_warnings = [this](const Warning& warning) {
            if (!session_) fmt::print(stderr, "warning: {}\n", to_string(warning));
        };
        session_ = need(Session::start(game_, model, mount_warnings));
        homes_ = std::move(homes);
    }

    const GameOptions& game_;
    std::vector<std::filesystem::path> homes_;
    std::unique_ptr<Session> session_;
};

void print_line(const Finding& finding) {
    const std::string node = finding.node.empty() ? "" : finding.node + ": ";
    fmt::print("{}\n", printable(fmt::format("{}: {}: {}{} [{}]", to_string(finding.severity), finding.file, node,
                                             finding.message, finding.rule)));
}

Json describe(const Finding& finding) {
    Json entry;
    entry["severity"] = to_string(finding.severity);
    entry["rule"] = finding.rule;
    entry["file"] = finding.file;
    entry["node"] = finding.node;
    entry["message"] = finding.message;
    return entry;
}

}  // namespace

int run_check(const CheckArguments& arguments) {
    Checker checker{arguments.game};
    const bool whole_game = arguments.paths.empty();
    const std::vector<std::string> models =
        whole_game ? need(samples::mounted_models(checker.files())) : samples::expand_folders(arguments.paths);
    if (models.empty()) throw Error{ErrorCode::not_found, {}, "there is no model to check there"};

    Json findings = Json::array();
    std::size_t errors = 0, warnings = 0, notes = 0;
    samples::Progress progress{"Checking", models.size()};
    for (const std::string& model : models) {
        progress.step(model);
        for (const Finding& finding : checker.check(model, whole_game)) {
            ++(finding.severity == Severity::error ? errors : finding.severity == Severity::warning ? warnings : notes);
            if (arguments.json) {
                findings.push_back(describe(finding));
            } else {
                progress.clear();
                print_line(finding);
            }
        }
    }
    progress.clear();

    if (arguments.json) {
        print_json({{"models", models.size()},
                    {"errors", errors},
                    {"warnings", warnings},
                    {"notes", notes},
                    {"findings", std::move(findings)}});
    } else {
        std::fflush(stdout);
        fmt::print(stderr, "models: {}, errors: {}, warnings: {}, notes: {}\n", models.size(), errors, warnings, notes);
    }
    return errors > 0 ? 1 : 0;
}

}  // namespace mdlrt::cli
