#include "resources/folder.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt {

Mount open_mount(const std::filesystem::path& path, const MountOptions&) {
    if (!std::filesystem::is_directory(path)) throw Error{ErrorCode::not_found, {}, "not a folder"};
    Mount mount;
    mount.stores.push_back(std::make_unique<Folder>(path));
    return mount;
}

}  // namespace mdlrt
