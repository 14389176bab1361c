#include "common/model_paths.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::samples {

namespace fs = std::filesystem;

std::vector<std::string> expand_folders(std::span<const std::string> paths) {
    std::vector<std::string> models;
    for (const std::string& path : paths) {
        std::error_code unreadable;
        if (!fs::is_directory(path_from_utf8(path), unreadable)) {
            models.push_back(path);
            continue;
        }
        const auto first = std::ssize(models);
        for (const fs::directory_entry& entry :
             fs::recursive_directory_iterator{path_from_utf8(path), fs::directory_options::skip_permission_denied}) {
            const std::string name = fold_case(path_to_utf8(entry.path().filename()));
            if ((name.ends_with(".mdl") || name.ends_with(".mdl.ascii")) && entry.is_regular_file(unreadable))
                models.push_back(path_to_utf8(entry.path()));
        }
        std::sort(models.begin() + first, models.end());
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
