#include "cli/check/search.hpp"

#include "common/model_paths.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::cli {
namespace {

namespace fs = std::filesystem;

/// With its last slash.
std::string_view folder_part(std::string_view path) {
    constexpr char separators[]{'/', static_cast<char>(fs::path::preferred_separator), '\0'};
    return path.substr(0, path.find_last_of(separators) + 1);
}

/// Modelling tools save the text form of "a.mdl" as "a.mdl.ascii".
std::string bare_name(std::string_view path) {
    std::string name = fold_case(path.substr(folder_part(path).size()));
    if (name.ends_with(".mdl.ascii")) name.resize(name.rfind('.'));
    return name;
}

/// How much of `folder` the file's folder shares, in whole parts.
std::size_t shared_length(std::string_view file, std::string_view folder) {
    const auto same = std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first - folder.begin();
    return folder_part(folder.substr(0, static_cast<std::size_t>(same))).size();
}

/// The folders that a Source file's names count from, nearest first: each that holds a `models` or `materials` above
/// the file, or else its own.
std::vector<fs::path> content_roots(const fs::path& file) {
    std::vector<fs::path> roots;
    for (fs::path above = file.parent_path(); above.has_relative_path(); above = above.parent_path()) {
        const std::string name = fold_case(path_to_utf8(above.filename()));
        if (name == "models" || name == "materials") roots.push_back(above.parent_path());
    }
    if (roots.empty()) roots.push_back(file.parent_path());
    return roots;
}

std::string origin_or_none(const Result<ResourcePtr>& file) {
    if (samples::is_absent(file)) return {};
    return file ? std::string{(*file)->origin()} : file.error().file;
}

}  // namespace

Tree::Tree(std::string root, std::span<const std::string> files) : root_(std::move(root)) {
    for (const std::string& file : files)
        copies_[bare_name(file)].push_back(file);
    // Within a folder, a binary model comes before its text, and a lower-case name before other spellings.
    const auto before = [](const std::string& a, const std::string& b) {
        return std::tuple{folder_part(a), a.size(), std::string_view{b}} <
               std::tuple{folder_part(b), b.size(), std::string_view{a}};
    };
    for (auto& each : copies_)
        std::sort(each.second.begin(), each.second.end(), before);
}

void Tree::add_archive(const std::string& path) {
    std::ignore = archives_.mount(path_from_utf8(path));
}

const ResourceProvider* Tree::archives_with(std::string_view name) const {
    if (!archived_names_) {
        archived_names_.emplace();
        for (ListedResource& entry : archives_.list().value_or(std::vector<ListedResource>{}))
            archived_names_->insert(std::move(entry.name));
    }
    return archived_names_->contains(name) ? &archives_ : nullptr;
}

const std::string* Tree::nearest(std::string_view name, std::string_view folder) const {
    const auto found = copies_.find(name);
    if (found == copies_.end()) return nullptr;
    const std::vector<std::string>& paths = found->second;
    const auto first_from = [&](std::string_view start) {
        return std::partition_point(paths.begin(), paths.end(),
                                    [&](const std::string& path) { return folder_part(path) < start; });
    };
    // In sorted order, the longest shared start is on one side or the other of where `folder` would go.
    const auto after = first_from(folder);
    const std::size_t shared = std::max(after != paths.end() ? shared_length(*after, folder) : 0,
                                        after != paths.begin() ? shared_length(after[-1], folder) : 0);
    return &*first_from(folder.substr(0, shared));
}

bool Tree::has(std::string_view path) const {
    const std::string* const found = nearest(bare_name(path), folder_part(path));
    return found != nullptr && folder_part(*found) == folder_part(path);
}

bool Tree::has_several(std::string_view name) const {
    const auto found = copies_.find(name);
    return found != copies_.end() && found->second.size() > 1;
}

Search::Search(const ResourceProvider& games, std::vector<std::string> game_names)
    : games_(games), game_names_(std::move(game_names)), library_(for_library_, {.checks_only = true}) {}

std::string Search::move_to_file(const Tree& tree, const std::string& path, Format format) {
    if (format == Format::odyssey) {
        enter(&tree, {}, nullptr);
        enter_folder(std::string{folder_part(path)});
        return bare_name(path);
    }
    const fs::path given = path_from_utf8(path), file = fs::absolute(given).lexically_normal();
    const std::vector<fs::path> roots = content_roots(file);
    std::vector<std::string> homes;
    for (const fs::path& root : roots)
        homes.push_back(path_to_utf8(given.is_absolute() ? root : root.lexically_proximate(fs::current_path())));
    if (&tree != tree_ || homes != homes_) {
        auto mounted = std::make_shared<Resources>();
        // One that cannot be read is reported by the walk, or by way of the files that are then missing.
        for (const std::string& home : homes)
            std::ignore = mounted->mount(path_from_utf8(home), {.loose_only = true});
        enter(&tree, std::move(homes), std::move(mounted));
    }
    return normalise_name(path_to_utf8(file.lexically_relative(roots.front()))).value_or("");
}

void Search::move_to_archive(const Tree* tree, std::shared_ptr<const Resources> archive, const std::string& path) {
    enter(tree, {path}, std::move(archive));
    enter_folder(std::string{folder_part(path)});
}

void Search::move_to_games() {
    enter(nullptr, {}, nullptr);
}

void Search::enter(const Tree* tree, std::vector<std::string> homes, std::shared_ptr<const Resources> mounted) {
    if (tree == tree_ && homes == homes_) return;
    tree_ = tree;
    homes_ = std::move(homes);
    mounted_homes_ = std::move(mounted);
    chosen_.clear();
    // Each move looks again for all that was asked for. Past this many names, that costs more than to start afresh.
    constexpr std::size_t most_asked_again = 1024;
    if (asked_.size() > most_asked_again) {
        asked_.clear();
        library_.forget_all();
    }
    std::erase_if(asked_, [&](const auto& asked) {
        const bool differs = origin_or_none(open_nearby(asked.first)) != asked.second;
        if (differs)
            forget(asked.first);
        else
            note_choice(asked.first);
        return differs;
    });
}

void Search::enter_folder(std::string folder) {
    if (folder == folder_) return;
    folder_ = std::move(folder);
    std::erase_if(chosen_, [&](const auto& choice) {
        const bool differs = tree_->nearest(choice.first, folder_) != choice.second;
        if (differs) forget(choice.first);
        return differs;
    });
}

void Search::note_choice(std::string_view name) {
    if (tree_ != nullptr && tree_->has_several(name)) chosen_.emplace(name, tree_->nearest(name, folder_));
}

void Search::forget(std::string_view name) {
    // Other models may be linked to a model.
    if (name.ends_with(".mdl") || name.ends_with(".mdx") || name.ends_with(".ani")) return library_.forget_all();
    // Source's textures go by their files' names, and Odyssey's by the stem, less any number from a `filerange`.
    library_.forget(name);
    const std::string_view stem = name.substr(0, name.rfind('.'));
    for (std::size_t length = stem.find_last_not_of("0123456789") + 1; length <= stem.size(); ++length)
        library_.forget(stem.substr(0, length));
}

Result<ResourcePtr> Search::ForLibrary::open(std::string_view name) const {
    Result<ResourcePtr> nearby = search.open_nearby(name);
    search.asked_.insert_or_assign(std::string{name}, origin_or_none(nearby));
    search.note_choice(name);
    return search.or_from_games(name, std::move(nearby));
}

Result<ResourcePtr> Search::open(std::string_view name) const {
    return or_from_games(name, open_nearby(name));
}

Result<ResourcePtr> Search::open_nearby(std::string_view name) const {
    if (mounted_homes_) {
        if (Result<ResourcePtr> file = mounted_homes_->open(name); !samples::is_absent(file)) return file;
    }
    if (tree_ != nullptr) {
        if (const std::string* const path = tree_->nearest(name, folder_)) return open_file(path_from_utf8(*path));
        if (const ResourceProvider* const archives = tree_->archives_with(name)) return archives->open(name);
    }
    return fail(ErrorCode::not_found, {}, {});
}

Result<ResourcePtr> Search::or_from_games(std::string_view name, Result<ResourcePtr> nearby) const {
    Result<ResourcePtr> file = samples::is_absent(nearby) ? games_.open(name) : std::move(nearby);
    if (file && name.ends_with(".txi") && on_txi) on_txi((*file)->origin());
    return file;
}

std::vector<std::string> Search::places() const {
    std::vector<std::string> places = homes_;
    if (tree_ != nullptr && homes_.empty()) places.push_back(tree_->root().empty() ? "." : tree_->root());
    places.insert(places.end(), game_names_.begin(), game_names_.end());
    return places;
}

}  // namespace mdlrt::cli
