#include "common/folder_walk.hpp"

#include <mdlrt/loader/names.hpp>

#include <deque>
#include <set>

namespace mdlrt::samples {
namespace {

namespace fs = std::filesystem;

class FolderWalker {
public:
    FolderWalk walk(const fs::path& root, bool enter_subfolders) {
        list(root);
        while (enter_subfolders && !(folders_.empty() && links_.empty())) {
            std::deque<fs::path>& pending = folders_.empty() ? links_ : folders_;
            const fs::path next = std::move(pending.front());
            pending.pop_front();
            list(next);
        }
        std::sort(found_.files.begin(), found_.files.end());
        return std::move(found_);
    }

private:
    void list(const fs::path& folder) {
        std::error_code failed;
        const fs::path real = fs::canonical(folder / ".", failed);
        if (!failed && !entered_.insert(real).second) return skip(folder, "a link to a folder that is already checked");
        std::vector<fs::directory_entry> entries;
        for (fs::directory_iterator at{folder.empty() ? "." : folder, failed};
             !failed && at != fs::directory_iterator{}; at.increment(failed))
            entries.push_back(*at);
        if (failed) refuse(folder, "the folder cannot be read: " + failed.message());
        std::sort(entries.begin(), entries.end());
        for (const fs::directory_entry& entry : entries)
            add(entry, folder / entry.path().filename());
    }

    void add(const fs::directory_entry& entry, const fs::path& path) {
        if (const std::string_view reason = clutter_reason(path_to_utf8(path.filename())); !reason.empty())
            return skip(path, reason);
        std::error_code failed, ignored;
        if (entry.is_regular_file(failed))
            found_.files.push_back(path_to_utf8(path));
        else if (entry.is_directory(failed))
            (entry.is_symlink(ignored) ? links_ : folders_).push_back(path);
        else if (failed || !entry.exists(failed))
            refuse(path, (entry.is_symlink(ignored) ? "the link cannot be followed: " : "") + failed.message());
        else
            skip(path, "a device, a pipe or a socket");
    }

    void skip(const fs::path& path, std::string_view reason) {
        found_.skipped.push_back({path_to_utf8(path), std::string{reason}});
    }
    void refuse(const fs::path& path, std::string message) {
        found_.unreadable.push_back({ErrorCode::io, path_to_utf8(path), std::move(message)});
    }

    FolderWalk found_;
    std::deque<fs::path> folders_, links_;
    std::set<fs::path> entered_;
};

}  // namespace

FolderWalk walk_folder(const std::string& folder, bool enter_subfolders) {
    return FolderWalker{}.walk(path_from_utf8(folder), enter_subfolders);
}

std::string_view clutter_reason(std::string_view name) {
    if (name.starts_with("._") || name == "__MACOSX" || name == ".DS_Store") return "macOS's own record";
    if (name == ".git" || name == ".svn" || name == ".hg") return "a record of version control";
    return {};
}

}  // namespace mdlrt::samples
