#include "player/watcher.hpp"

#include <algorithm>
#include <utility>

namespace mdlrt::player {

Watcher::Stamp Watcher::stamp_of(const std::filesystem::path& path) {
    std::error_code absent;
    return {std::filesystem::last_write_time(path, absent), std::filesystem::file_size(path, absent)};
}

void Watcher::add(const std::filesystem::path& path) {
    if (std::none_of(files_.begin(), files_.end(), [&](const auto& file) { return file.first == path; }))
        files_.emplace_back(path, stamp_of(path));
}

bool Watcher::changed() {
    bool changing = false;
    for (auto& [path, stamp] : files_) {
        const Stamp now = stamp_of(path);
        if (std::exchange(stamp, now) != now) changing = true;
    }
    return std::exchange(settling_, changing) && !changing;
}

}  // namespace mdlrt::player
