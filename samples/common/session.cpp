#include "common/session.hpp"

#include "common/file_kind.hpp"

#include <mdlrt/loader/games.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::samples {
namespace {

bool is_source_model(const std::filesystem::path& model) {
    const auto signature = open_file(model).and_then([](const ResourcePtr& file) { return identify(*file); });
    return signature && signature->format == Format::source;
}

}  // namespace

void print_warning(const Warning& warning) {
    fmt::print(stderr, "warning: {}\n", to_string(warning));
}

bool is_file(std::string_view model) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(path_from_utf8(model), unreadable);
}

bool is_walkmesh(std::string_view name) {
    const std::string folded = fold_case(name);
    return folded.ends_with(".wok") || folded.ends_with(".pwk") || folded.ends_with(".dwk");
}

std::vector<std::filesystem::path> home_folders(const std::filesystem::path& model) {
    std::vector<std::filesystem::path> folders{model.has_parent_path() ? model.parent_path() : "."};
    if (!is_source_model(model)) return folders;
    std::filesystem::path above = std::filesystem::absolute(folders.front()).lexically_normal();
    for (; above.has_relative_path(); above = above.parent_path()) {
        if (same_name(path_to_utf8(above.filename()), "models")) folders.push_back(above.parent_path());
    }
    return folders;
}

Result<void> require_clip(const Model& model, std::string_view clip) {
    if (model.find_clip(clip)) return {};
    constexpr std::size_t most_listed = 12;
    const std::span<const ClipInfo> clips = model.clips();
    std::string message = fmt::format("no clip is called '{}'; it has {}", clip, clips.empty() ? "none" : "");
    for (std::size_t index = 0; index < std::min(clips.size(), most_listed); ++index)
        message += fmt::format("{}{}", index == 0 ? "" : ", ", clips[index].name);
    if (clips.size() > most_listed) message += fmt::format(" and {} more (see mdlrt info)", clips.size() - most_listed);
    return fail(ErrorCode::not_found, std::string{model.name()}, message);
}

Session::Session(const GameOptions& options, WarningHandler on_warning)
    : on_warning_(on_warning ? std::move(on_warning) : print_warning),
      load_options_{.on_warning = [this](const Warning& warning) { warn(warning); }},
      library_(provider_, {.load = load_options_,
                           .supply_texture = options.supply_texture,
                           .load_materials = options.load_materials}) {}

Result<std::unique_ptr<Session>> Session::start(const GameOptions& options, std::string_view model,
                                                WarningHandler on_warning) {
    std::unique_ptr<Session> session{new Session{options, std::move(on_warning)}};
    if (is_file(model)) {
        session->inputs_.add(model);
        for (const std::filesystem::path& folder : home_folders(path_from_utf8(model))) {
            const Result<MountId> mounted = session->files_.mount(folder, {.loose_only = true});
            if (!mounted) return tl::unexpected{mounted.error()};
        }
    }
    for (const std::string& game : options.games) {
        if (const Result<void> mounted = session->mount_game(game, options.module); !mounted)
            return tl::unexpected{mounted.error()};
    }
    for (const std::string& place : session->files_.places())
        session->inputs_.add(place);
    return session;
}

Result<void> Session::mount_game(const std::string& game, const std::string& module) {
    const MountOptions options{module, load_options_.on_warning};
    std::filesystem::path path = path_from_utf8(game);
    Result<MountId> mounted = files_.mount(path, options);
    std::error_code unreadable;
    // "x.vpk" may stand for "x_dir.vpk", so only the mount can tell that there is no such path.
    if (!mounted && !std::filesystem::exists(path, unreadable)) {
        if (const Result<InstalledGame> found = find_game(game, {.on_warning = options.on_warning})) {
            path = found->path;
            mounted = files_.mount(path, options);
        } else if (mounted.error().code == ErrorCode::not_found && !path.has_parent_path()) {
            mounted.error().message += fmt::format(" as a path, and {} (see mdlrt games)", found.error().message);
        }
    }
    if (!mounted) return tl::unexpected{mounted.error()};
    inputs_.add(path_to_utf8(path));
    inputs_.add(path_to_utf8(path / "gameinfo.txt"));
    return {};
}

Result<ModelRef> Session::open(std::string_view model, const FindOptions& options) {
    if (is_file(model)) {
        inputs_.add(model);
        const std::filesystem::path path = path_from_utf8(model);
        return require_model(path).and_then([&] { return library_.open(path, options); });
    }
    return locate(model).and_then([&](const ModelFiles&) { return library_.find(model, options); });
}

Result<ModelFiles> Session::locate(std::string_view model) const {
    if (is_file(model)) {
        inputs_.add(model);
        const std::filesystem::path path = path_from_utf8(model);
        return require_model(path).and_then([&] { return ModelFiles::at(path, provider_); });
    }
    return ModelFiles::find(provider_, model).map_error([&](const Error& error) {
        return with_suggestions(error, model);
    });
}

Result<odyssey::Walkmesh> Session::open_walkmesh(std::string_view name) {
    if (is_file(name)) inputs_.add(name);
    const Result<ResourcePtr> file = is_file(name) ? open_file(path_from_utf8(name)) : provider_.open(name);
    if (!file) return tl::unexpected{file.error()};
    return Arena::create().and_then(
        [&](const Arena& arena) { return odyssey::Walkmesh::load(arena, **file, load_options_); });
}

void Session::forget_warnings() {
    const std::lock_guard lock{mutex_};
    heard_.clear();
}

void Session::warn(const Warning& warning) {
    const std::lock_guard lock{mutex_};
    if (heard_.insert(to_string(warning)).second) on_warning_(warning);
}

Error Session::with_suggestions(Error error, std::string_view model) const {
    if (error.code != ErrorCode::not_found) return error;
    error.file = model;
    if (files_.places().empty()) {
        std::error_code unreadable;
        const bool is_folder = std::filesystem::is_directory(path_from_utf8(model), unreadable);
        error.message = is_folder ? "this is a folder; name a model in it, or mount it with --game"
                                  : "no such file; to find a model by name, give its game with --game";
        return error;
    }
    const std::vector<std::string> near = files_.suggest(model);
    for (std::size_t index = 0; index < near.size(); ++index)
        error.message += (index == 0 ? "; did you mean " : ", ") + near[index];
    if (!near.empty()) error.message += '?';
    return error;
}

}  // namespace mdlrt::samples
