#include "common/model_paths.hpp"

#include "common/folder_walk.hpp"

#include <mdlrt/loader/names.hpp>

#include <map>
#include <set>
#include <utility>

namespace mdlrt::samples {

namespace fs = std::filesystem;

namespace {

/// Loose text answers for a model that has no binary.
bool answers_for(const Resources& files, const ListedResource& text, std::string_view model) {
    const Result<ResourcePtr> file = files.open(model);
    return file ? (*file)->origin() == text.copies.front().origin : !is_absent(file);
}

}  // namespace

bool names_model(std::string_view path) {
    const std::string folded = fold_case(path);
    return folded.ends_with(".mdl") || folded.ends_with(".mdl.ascii");
}

std::optional<std::string> companion_stem(std::string_view path) {
    const std::string folded = fold_case(path);
    for (const std::string_view ending : companion_endings) {
        if (folded.ends_with(ending)) return std::string{path.substr(0, path.size() - ending.size())};
    }
    return std::nullopt;
}

bool is_absent(const Result<ResourcePtr>& file) {
    return !file && file.error().code == ErrorCode::not_found;
}

std::vector<std::string> expand_folders(std::span<const std::string> paths) {
    std::vector<std::string> models;
    for (const std::string& path : paths) {
        std::error_code unreadable;
        if (!fs::is_directory(path_from_utf8(path), unreadable)) {
            models.push_back(path);
            continue;
        }
        const FolderWalk walk = walk_folder(path);
        if (!walk.unreadable.empty()) throw Error{walk.unreadable.front()};
        std::copy_if(walk.files.begin(), walk.files.end(), std::back_inserter(models), names_model);
    }
    return models;
}

Result<std::vector<std::string>> mounted_models(const Resources& files, const ErrorHandler& on_unreadable) {
    constexpr std::string_view pattern = "*.mdl*";
    const auto listed = on_unreadable ? files.list(pattern, on_unreadable) : files.list(pattern);
    if (!listed) return tl::unexpected{listed.error()};

    // A game searches folders that lie within others, so "addons/x/models/a.mdl" is also "models/a.mdl".
    std::set<std::string> names;
    std::map<std::string_view, std::string> by_origin;
    for (const ListedResource& resource : *listed) {
        if (!names_model(resource.name)) continue;
        const std::string name = resource.name.substr(0, resource.name.rfind(".mdl")) + ".mdl";
        if (name != resource.name && !answers_for(files, resource, name)) continue;
        names.insert(name);
        if (!resource.copies.front().fault.empty()) continue;
        const auto [known, is_new] = by_origin.try_emplace(resource.copies.front().origin, name);
        if (is_new || name == known->second) continue;
        names.erase(name.size() < known->second.size() ? std::exchange(known->second, name) : name);
    }
    return std::vector<std::string>{names.begin(), names.end()};
}

}  // namespace mdlrt::samples
