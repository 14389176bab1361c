// The Override folder, whose files the engine knows by resref and type and not by their whole names.
#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/resref.hpp"

#include <mdlrt/internal/guarded.hpp>

namespace mdlrt::odyssey {
namespace {

class Override final : public Store {
public:
    Override(std::filesystem::path root, std::string label, bool with_subfolders)
        : Store(std::move(label)), root_(std::move(root)), with_subfolders_(with_subfolders) {}

    ResourcePtr find(std::string_view name) const override {
        std::unique_lock lock{mutex_};
        const auto found = files().find(cut_resref(name));
        if (found == files().end()) return nullptr;
        const std::filesystem::path path = found->second;
        lock.unlock();
        return detail::take(open_file(path));
    }

    void visit_names(const NameVisitor& visit, std::size_t) const override {
        const std::lock_guard lock{mutex_};
        for (const auto& file : files())
            visit(file.first);
    }

    void refresh() noexcept override {
        const std::lock_guard lock{mutex_};
        files_.reset();
    }

private:
    using Files = std::map<std::string, std::filesystem::path>;

    static void add_files(Files& files, const std::vector<FolderEntry>& entries) {
        for (const FolderEntry& entry : entries) {
            const std::optional<std::string> name = loose_resource_name(entry.name);
            if (name && !entry.is_folder) files.try_emplace(*name, entry.path);
        }
    }

    const Files& files() const {
        if (files_) return *files_;
        Files found;
        const Folder install{root_};
        const std::vector<FolderEntry> top = install.entries("override");
        add_files(found, top);
        for (const FolderEntry& entry : top)
            if (with_subfolders_ && entry.is_folder) add_files(found, install.entries("override/" + entry.name));
        return files_.emplace(std::move(found));
    }

    std::filesystem::path root_;
    bool with_subfolders_;
    mutable std::mutex mutex_;
    mutable std::optional<Files> files_;
};

}  // namespace

StorePtr open_override(const std::filesystem::path& root, std::string label, bool with_subfolders) {
    return std::make_unique<Override>(root, std::move(label), with_subfolders);
}

}  // namespace mdlrt::odyssey
