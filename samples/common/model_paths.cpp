#include "common/model_paths.hpp"

#include "common/folder_walk.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::samples {

namespace fs = std::filesystem;

bool names_model(std::string_view path) {
    const std::string folded = fold_case(path);
    return folded.ends_with(".mdl") || folded.ends_with(".mdl.ascii");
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

Result<std::vector<std::string>> mounted_models(const Resources& files) {
    return files.list("*.mdl").map([](const std::vector<ListedResource>& resources) {
        std::vector<std::string> names;
        names.reserve(resources.size());
        for (const ListedResource& resource : resources)
            names.push_back(resource.name);
        return names;
    });
}

}  // namespace mdlrt::samples
