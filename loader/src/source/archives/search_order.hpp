// From Source's search paths to stores.
#pragma once

#include "resources/folder.hpp"

namespace mdlrt::source {

/// Folders and archives that exist.
using Places = std::vector<std::filesystem::path>;

/// Adds stores to a mount, each place once. Borrows both its arguments.
class SearchOrder {
public:
    SearchOrder(Mount& mount, const MountOptions& options) : mount_(mount), options_(options) {}

    /// What a search path stands for. "x.vpk" may be "x_dir.vpk". A last part with `*` or `?` is each folder, VPK and
    /// GMA that matches, alphabetically.
    [[nodiscard]] Places find(const std::filesystem::path& base, std::string_view relative);
    /// A folder brings its pak01_dir.vpk, ahead of its loose files.
    void add(const Places& places);
    void add(const std::filesystem::path& base, std::string_view relative) { add(find(base, relative)); }
    /// The VPKs and GMAs directly in `folder`, as in a Workshop item.
    void add_archives(const std::filesystem::path& folder);

private:
    bool is_new(const std::filesystem::path& place);

    Mount& mount_;
    const MountOptions& options_;
    std::map<std::string, Places> seen_;
};

}  // namespace mdlrt::source
