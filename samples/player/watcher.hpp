// Notices when files change on disk.
#pragma once

#include <filesystem>
#include <vector>

namespace mdlrt::player {

class Watcher {
public:
    void clear() { files_.clear(); }
    /// A path that is not there yet is watched for its arrival.
    void add(const std::filesystem::path& path);
    /// True once after a change, when a second look finds no further change: a compiler may be half way through.
    bool changed();

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& path);

    std::vector<std::pair<std::filesystem::path, Stamp>> files_;
    bool settling_ = false;
};

}  // namespace mdlrt::player
