// Files are checked by kind, each kind before those that it names. What a model or a material has had read is not read
// again by itself, and a companion that no model has asked for is known by the end.
#include "cli/check/checker.hpp"

#include "cli/check/rules.hpp"
#include "cli/check/search.hpp"
#include "common/file_kind.hpp"
#include "common/model_paths.hpp"
#include "common/progress.hpp"
#include "common/words.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <deque>

namespace mdlrt::cli {
namespace {

namespace fs = std::filesystem;
using detail::Rule;

/// In the order in which they are checked.
enum class Role { model, material, other_checked, txi, companion, archive, archive_part, unchecked };

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
    return std::any_of(endings.begin(), endings.end(), [&](std::string_view each) { return name.ends_with(each); });
}

/// A VMT or a VTF.
bool names_source_material(std::string_view path) {
    return ends_with_any(fold_case(path), {".vmt", ".vtf"});
}

Role role_by_name(std::string_view path) {
    const std::string name = fold_case(path);
    if (samples::names_model(name)) return Role::model;
    if (name.ends_with(".vmt")) return Role::material;
    if (name.ends_with(".txi")) return Role::txi;
    if (can_check_file(name)) return Role::other_checked;
    if (samples::companion_stem(name)) return Role::companion;
    if (ends_with_any(name, {".erf", ".mod", ".rim", ".hak", ".sav", ".gma", "_legacy.bin", ".vpk", "chitin.key"}))
        return Role::archive;
    return name.ends_with(".bif") ? Role::archive_part : Role::unchecked;
}

Role role_on_disk(const Tree& tree, const std::string& path) {
    const Role role = role_by_name(path);
    const std::size_t suffix = path.rfind('_');
    if (role != Role::archive || suffix == std::string::npos) return role;
    // NAME_000.vpk is a part of NAME_dir.vpk.
    const std::string ending = fold_case(path.substr(suffix + 1));
    const bool numbered = ending.ends_with(".vpk") && ending.find_first_not_of("0123456789") == ending.rfind('.');
    return numbered && tree.has(path.substr(0, suffix) + "_dir.vpk") ? Role::archive_part : role;
}

/// A file that the user names is taken for what it holds, whatever it is called.
Role role_of_named_file(const Tree& tree, const std::string& path) {
    const Role role = role_on_disk(tree, path);
    if (role != Role::unchecked) return role;
    switch (samples::recognise(path_from_utf8(path)).kind) {
    case samples::FileKind::odyssey_model:
    case samples::FileKind::text_model:
    case samples::FileKind::source_model: return Role::model;
    case samples::FileKind::game_archive: return Role::archive;
    default: return role;
    }
}

/// Serves one model file under its resource name, whatever else has that name, and its companions from the search.
class OneModel final : public ResourceProvider {
public:
    OneModel(const Search& search, const std::string& name, const std::string& path)
        : search_(search), name_(name.substr(0, name.rfind('.')) + ".mdl"), path_(path) {}

    const std::string& name() const { return name_; }
    Result<ResourcePtr> open(std::string_view name) const override {
        return name == name_ ? open_file(path_from_utf8(path_)) : search_.open(name);
    }

private:
    const Search& search_;
    std::string name_;
    const std::string& path_;
};

struct Job {
    Role role;
    std::string name;            ///< A path, or else a resource's name.
    const Tree* tree = nullptr;  ///< Null unless it is a loose file.
    std::string origin = name;
};

class Checker {
public:
    explicit Checker(const CheckArguments& arguments)
        : of_games_(arguments.paths.empty()),
          session_(need(Session::start(arguments.game, {}, [this](const Warning& warning) { hear(warning); }))),
          search_(session_->files(), arguments.game.games), options_{session_->files().kotor_version(),
                                                                     arguments.supermodel} {
        search_.on_txi = [this](std::string_view origin) { read_.insert(identity(origin)); };
    }

    CheckOutcome run(std::span<const std::string> paths) {
        if (of_games_) plan_games();
        for (const std::string& path : paths)
            plan(path);
        run_jobs(jobs_);
        check_name_clashes();
        // To name only files that cannot be checked is a mistake, and not a clean result.
        if (outcome_.models + outcome_.other_files == 0 && outcome_.findings.empty()) {
            for (const samples::Skipped& each : outcome_.skipped) {
                if (std::find(paths.begin(), paths.end(), each.file) != paths.end())
                    add_wrong_name(each.file, "this is " + each.reason);
            }
            if (!outcome_.findings.empty()) outcome_.skipped.clear();
        }
        return std::move(outcome_);
    }

private:
    /// When the games are what is checked, an archive that they cannot read holds models that the check has missed.
    void hear(const Warning& warning) {
        if (of_games_ && (is_of(warning, Rule::damaged_archive) || is_of(warning, Rule::missing_archive_part)))
            add(finding_of(warning));
        else
            samples::print_warning(warning);
    }

    void plan_games() {
        const auto on_unreadable = [this](const Error& error) { add_error(Rule::unreadable, error); };
        for (const std::string& model : need(samples::mounted_models(session_->files(), on_unreadable)))
            jobs_.push_back({Role::model, model});
    }

    void plan(const std::string& given) {
        std::error_code failed;
        const fs::path path = path_from_utf8(given);
        const fs::file_status status = fs::status(path, failed);
        if (fs::is_directory(status)) return plan_folder(given);
        if (!fs::exists(status)) {
            if (fs::is_symlink(path, failed) || status.type() != fs::file_type::not_found)
                return add_error(Rule::unreadable, {ErrorCode::io, given, "it cannot be reached"});
            return jobs_.push_back({can_check_file(given) ? Role::other_checked : Role::model, given});
        }
        const std::string_view clutter = samples::clutter_reason(path_to_utf8(path.filename()));
        if (!clutter.empty() || !fs::is_regular_file(status))
            return skip(given, clutter.empty() ? "a device, a pipe or a socket" : clutter);

        const std::string folder = given.substr(0, given.size() - path_to_utf8(path.filename()).size());
        const auto [known, is_new] = beside_files_.try_emplace(folder);
        if (is_new) known->second = &trees_.emplace_back(folder, samples::walk_folder(folder, false).files);
        if (!planned_.insert(identity(given)).second) return;
        const Role role = role_of_named_file(*known->second, given);
        named_files_.insert(given);
        jobs_.push_back({role, given, known->second});
    }

    void plan_folder(const std::string& folder) {
        samples::FolderWalk walk = samples::walk_folder(folder);
        for (const Error& error : walk.unreadable)
            add_error(Rule::unreadable, error);
        std::move(walk.skipped.begin(), walk.skipped.end(), std::back_inserter(outcome_.skipped));
        Tree& tree = trees_.emplace_back(folder, walk.files);
        for (const std::string& file : walk.files) {
            const Role role = role_on_disk(tree, file);
            if (role == Role::archive) tree.add_archive(file);
            if (planned_.insert(identity(file)).second) jobs_.push_back({role, file, &tree});
        }
    }

    void run_jobs(std::vector<Job>& jobs) {
        std::stable_sort(jobs.begin(), jobs.end(), [](const Job& a, const Job& b) { return a.role < b.role; });
        progress_.expect(jobs.size());
        for (const Job& job : jobs) {
            progress_.step(job.origin);
            if (job.tree == nullptr && !in_archive_) search_.move_to_games();
            if (job.role == Role::model)
                check_model(job);
            else if (job.role == Role::archive && !in_archive_)
                check_archive(job);
            else if (read_.contains(identity(job.origin)))
                ++outcome_.other_files;
            else if (job.role <= Role::txi)
                check_other_file(job);
            else
                skip(job.origin, reason_to_skip(job));
        }
    }

    /// KotOR cuts the names of files and the names that ask for them alike, so one long name does no harm. Files in
    /// different folders are often a mod's alternatives.
    void check_name_clashes() {
        constexpr std::size_t longest_name = 16;
        // A Source mod often keeps the pictures from which its textures were made.
        std::set<const Tree*> of_source;
        for (const Job& job : jobs_) {
            if (names_source_material(job.name)) of_source.insert(job.tree);
        }
        std::map<std::string, std::string> first_by_cut_path;
        for (const Job& job : jobs_) {
            if (job.tree == nullptr || job.role > Role::txi) continue;
            if (job.role != Role::model && of_source.contains(job.tree)) continue;
            const fs::path path = path_from_utf8(job.name);
            const std::string name = path_to_utf8(path.filename());
            const std::size_t dot = name.find('.');
            if (dot == std::string::npos || dot < longest_name || dot != name.rfind('.')) continue;
            const std::string cut = fold_case(name.substr(0, longest_name) + name.substr(dot));
            const std::string& first =
                first_by_cut_path.try_emplace(identity(path_to_utf8(path.parent_path() / path_from_utf8(cut))), name)
                    .first->second;
            if (same_name(first, name) || samples::recognise(path).kind == samples::FileKind::source_model) continue;
            add(finding_of(make_warning(Rule::name_clash, job.name,
                                        fmt::format("to KotOR, this and '{}' are both '{}'", first, cut))));
        }
    }

    std::string reason_to_skip(const Job& job) const {
        if (job.role == Role::archive) return "an archive within an archive";
        if (job.role == Role::archive_part) return "part of an archive, which is checked through its index";
        const std::string_view kind =
            named_files_.contains(job.name) ? samples::recognise(path_from_utf8(job.name)).description : "";
        const std::optional<std::string> stem = samples::companion_stem(job.origin);
        if (stem && met_models_.contains(fold_case(identity(*stem + ".mdl"))))
            return "part of a model that was checked without it";
        if (job.role == Role::companion)
            return std::string{kind.empty() ? "part of a model" : kind} + ", which no checked .mdl has read";
        return std::string{kind.empty() ? "a kind of file" : kind} + " that no check reads";
    }

    void check_model(const Job& job) {
        ++outcome_.models;
        met_models_.insert(fold_case(identity(job.origin)));
        std::optional<OneModel> loose;
        if (job.tree != nullptr) {
            const auto signature =
                open_file(path_from_utf8(job.name)).and_then([](const ResourcePtr& file) { return identify(*file); });
            if (!signature) return add_refusal(signature.error());
            loose.emplace(search_, search_.move_to_file(*job.tree, job.name, signature->format), job.name);
        }
        const Result<ModelFiles> files = loose         ? ModelFiles::find(*loose, loose->name())
                                         : in_archive_ ? ModelFiles::find(search_, job.name)
                                                       : session_->locate(job.name);
        if (!files) return add_unopened(job, files.error());

        CheckOptions options = options_;
        options.on_dependency = [this](const Dependency& needed) { read_.insert(identity(needed.origin)); };
        outcome_.model_files.emplace(files->mdl().origin());
        for (Finding& finding : search_.library().check(*files, options)) {
            if (loose && finding.severity == Severity::error) {
                const Result<void> is_model = samples::require_model(path_from_utf8(job.name));
                if (!is_model) finding.message = is_model.error().message;
            }
            add(std::move(finding));
        }
    }

    void check_other_file(const Job& job) {
        ++outcome_.other_files;
        if (job.tree != nullptr)
            search_.move_to_file(*job.tree, job.name,
                                 names_source_material(job.name) ? Format::source : Format::odyssey);
        const Result<ResourcePtr> file =
            job.tree != nullptr ? open_file(path_from_utf8(job.name)) : search_.open(job.name);
        if (!file) return add_unopened(job, file.error());

        // The textures that it names are checked with it, and so are those that they name.
        std::deque<std::string> named;
        CheckOptions options = options_;
        options.on_dependency = [&](const Dependency& needed) {
            if (!needed.origin.empty() && can_check_file(needed.name) &&
                followed_.insert(identity(needed.origin)).second)
                named.push_back(needed.name);
        };
        const auto check = [&](const Resource& each) {
            read_.insert(identity(each.origin()));
            for (Finding& finding : check_file(each, search_, options))
                add(std::move(finding));
        };
        check(**file);
        for (; !named.empty(); named.pop_front()) {
            const Result<ResourcePtr> next = search_.open(named.front());
            if (!next)
                add_error(Rule::unreadable, next.error());
            else if (fold_case(named.front()).ends_with(".txi") || !read_.contains(identity((*next)->origin())))
                check(**next);
        }
    }

    void check_archive(const Job& job) {
        ++outcome_.other_files;
        const auto archive = std::make_shared<Resources>();
        const auto on_warning = [this](const Warning& warning) { add(finding_of(warning)); };
        const auto listed = archive->mount(path_from_utf8(job.name), {.on_warning = on_warning}).and_then([&](MountId) {
            return archive->list();
        });
        if (!listed) return add_refusal(listed.error());
        std::vector<Job> entries;
        std::map<std::string_view, std::vector<std::string_view>> lost;  // By cause: one missing BIF loses thousands.
        for (const ListedResource& entry : *listed) {
            const ResourceCopy& copy = entry.copies.front();
            if (copy.fault.empty())
                entries.push_back({role_by_name(entry.name), entry.name, nullptr, copy.origin});
            else
                lost[copy.fault].emplace_back(entry.name);
        }
        for (const auto& [cause, names] : lost) {
            const std::string others =
                names.size() > 1 ? "; likewise " + samples::counted(names.size() - 1, "other entry", "other entries")
                                 : "";
            add_error(Rule::unreadable,
                      {ErrorCode::io, job.name + ':' + std::string{names.front()}, std::string{cause} + others});
        }
        search_.move_to_archive(job.tree, archive, job.name);
        in_archive_ = true;
        run_jobs(entries);
        in_archive_ = false;
    }

    /// The one spelling of a path or an origin.
    std::string identity(std::string_view origin) const {
        return path_to_utf8((working_folder_ / path_from_utf8(origin)).lexically_normal());
    }

    /// A file that many models share is reported once.
    void add(Finding finding) {
        if (reported_.insert({identity(finding.file), finding.rule, finding.node, finding.message}).second)
            outcome_.findings.push_back(std::move(finding));
    }

    void add_error(Rule rule, Error error) {
        const std::string file = std::exchange(error.file, {});
        add(finding_of(make_warning(rule, file, to_string(error))));
    }

    void add_refusal(const Error& error) {
        add_error(error.code == ErrorCode::io ? Rule::unreadable : Rule::load, error);
    }

    void add_unopened(const Job& job, const Error& error) {
        if (error.code == ErrorCode::not_found) return add_wrong_name(job.origin, error.message);
        add_error(Rule::unreadable, {error.code, job.origin, error.message});
    }

    /// The fault is in what was typed, so the rule's words about the game do not apply.
    void add_wrong_name(const std::string& name, const std::string& message) {
        Finding finding = finding_of(make_warning(Rule::load, name, message));
        finding.effect = "Nothing was checked under this name";
        finding.remedy = "Name a folder, an archive, a model, or another file that a check reads";
        add(std::move(finding));
    }

    void skip(const std::string& file, std::string_view reason) {
        outcome_.skipped.push_back({file, std::string{reason}});
    }

    // Mounting may add findings, so these come before the session.
    bool of_games_;  ///< No path was given.
    fs::path working_folder_ = fs::current_path();
    std::set<std::array<std::string, 4>> reported_;
    CheckOutcome outcome_;

    std::unique_ptr<Session> session_;
    std::deque<Tree> trees_;
    std::map<std::string, const Tree*> beside_files_;  ///< By folder.
    Search search_;
    CheckOptions options_;
    samples::Progress progress_{"Checking", 0};
    std::vector<Job> jobs_;
    bool in_archive_ = false;
    std::set<std::string> named_files_;
    std::set<std::string> planned_, read_, followed_;  ///< Of identities.
    std::set<std::string> met_models_;                 ///< Of identities, in lower case.
};

}  // namespace

CheckOutcome check_paths(const CheckArguments& arguments) {
    return Checker{arguments}.run(arguments.paths);
}

}  // namespace mdlrt::cli
