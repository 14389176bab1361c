#include "convert/gltf/bulk.hpp"

#include "common/model_paths.hpp"
#include "common/output.hpp"
#include "common/progress.hpp"
#include "common/words.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::cli {
namespace {

/// Gives each model a path of its own below the output folder, even where letter case is ignored.
class OutputNames {
public:
    /// `model` has forward slashes. Whatever an archive calls it, the result cannot lead out of a folder.
    std::filesystem::path next(const std::string& model) {
        std::string stem = printable(model.substr(0, fold_case(model).rfind(".mdl")));
        for (std::size_t at = 0; at < stem.size(); ++at) {
            const bool begins_part = at == 0 || stem[at - 1] == '/';
            const bool ends_folder = stem[at + 1] == '/';
            const auto is_among = [&](std::string_view set) { return set.find(stem[at]) != std::string_view::npos; };
            if (is_among(R"(\:*?"<>|)") || (begins_part && is_among("./")) || (ends_folder && is_among(". ")))
                stem[at] = '_';
        }
        int& copies = copies_[fold_case(stem)];
        std::string name = stem;
        while (!taken_.insert(fold_case(name)).second)
            name = fmt::format("{}~{}", stem, ++copies + 1);
        return path_from_utf8(name + ".glb");
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, int> copies_;
};

/// Exports models one after another, mounting again only when a file has other home folders than the last.
class BulkExport {
public:
    BulkExport(const ExportArguments& arguments, std::string folder, const std::string& target)
        : arguments_(arguments), folder_(std::move(folder)), target_(path_from_utf8(target)) {
        mount_for({});
    }

    int run() {
        const std::vector<std::string> models =
            folder_.empty() ? need(samples::mounted_models(session_->files())) : samples::expand_folders({&folder_, 1});
        if (models.empty())
            throw Error{ErrorCode::not_found, folder_, "there is no model there; give a game with --game"};
        std::filesystem::create_directories(target_);

        std::size_t failed = 0;
        progress_.emplace("Exporting", models.size());
        for (const std::string& model : models) {
            progress_->step(model);
            try {
                write(model);
            } catch (const Error& error) {
                report(error, failed);
            } catch (const std::exception& exception) {
                report({ErrorCode::io, model, exception.what()}, failed);
            }
        }
        progress_.reset();
        fmt::print(stderr, "exported {} of {}\n", models.size() - failed, samples::counted(models.size(), "model"));
        return failed > 0 ? 1 : 0;
    }

private:
    void mount_for(std::string_view model) {
        std::vector<std::filesystem::path> homes;
        if (samples::is_file(model)) homes = samples::home_folders(path_from_utf8(model));
        if (session_ && homes == homes_) return;
        session_ = need(Session::start(arguments_.target.game, model, [this](const Warning& warning) {
            if (progress_) progress_->clear();
            samples::print_warning(warning);
        }));
        homes_ = std::move(homes);
    }

    void write(const std::string& model) {
        const bool by_name = folder_.empty();
        std::string name = by_name ? model : model.substr(folder_.size());
        if (!by_name) {
            std::replace(name.begin(), name.end(), static_cast<char>(std::filesystem::path::preferred_separator), '/');
            name.erase(0, name.find_first_not_of('/'));
            mount_for(model);
        }
        const samples::Output output{target_ / names_.next(name), samples::FileKind::gltf, arguments_.force};
        // Holding the last model keeps its supermodels loaded, which the next is likely to share.
        last_ = need(by_name ? session_->library().find(model) : session_->open(model));
        const gltf::Exported exported =
            export_scene(session_->library(), {model, {{*last_}}}, arguments_.options, gltf::Container::binary);

        // No input is a glTF file, and searching a whole game's inputs for each old output would take long.
        const samples::Inputs none;
        const bool is_old_export = samples::recognise(output.path).kind == samples::FileKind::gltf;
        std::filesystem::create_directories(output.path.parent_path());
        need(write_output(output, std::as_bytes(std::span{exported.bytes}), is_old_export ? none : session_->inputs()));
        if (!exported.left_out.empty()) progress_->clear();
        std::fputs(exported.notes(model).c_str(), stderr);
    }

    void report(const Error& error, std::size_t& failed) {
        progress_->clear();
        fmt::print(stderr, "error: {}\n", to_string(error));
        ++failed;
    }

    const ExportArguments& arguments_;
    std::string folder_;
    std::filesystem::path target_;
    std::optional<samples::Progress> progress_;
    std::vector<std::filesystem::path> homes_;
    std::unique_ptr<Session> session_;
    std::optional<ModelRef> last_;
    OutputNames names_;
};

}  // namespace

int export_in_bulk(const ExportArguments& arguments, const std::string& folder, const std::string& target) {
    return BulkExport{arguments, folder, target}.run();
}

}  // namespace mdlrt::cli
