#include "odyssey/archives/override.hpp"

#include "odyssey/archives/resref.hpp"
#include "resources/archive_file.hpp"

#include <utility>

namespace mdlrt::odyssey {
namespace {

namespace fs = std::filesystem;

/// Empty if any is unknown, or so recent that a further write might not change it.
std::vector<fs::file_time_type> settled_write_times(const std::vector<fs::path>& folders) {
    std::vector<fs::file_time_type> times;
    for (const fs::path& folder : folders) {
        const std::optional<fs::file_time_type> written = settled_write_time(folder);
        if (!written) return {};
        times.push_back(*written);
    }
    return times;
}

}  // namespace

Override::Override(fs::path root, std::string label, bool with_subfolders)
    : Store(std::move(label)), root_(std::move(root)), with_subfolders_(with_subfolders) {
    for (const fs::path& folder : spellings())
        require_readable(folder);
}

Result<ResourcePtr> Override::find(std::string_view name, OpenArchives&) const {
    std::unique_lock lock{mutex_};
    const std::optional<std::size_t> number = index().names.find(cut_resref(name));
    if (!number) return nullptr;
    const File& file = index().files[*number];
    const fs::path path = file.listing->path(*file.entry);
    lock.unlock();
    return open_file(path);
}

void Override::walk(const Walk& walk) const {
    const std::lock_guard lock{mutex_};
    index().names.visit(walk.visit);
}

void Override::refresh() noexcept {
    const std::lock_guard lock{mutex_};
    peek_.reset();
    index_.reset();
}

std::optional<fs::path> Override::peek(std::string_view file_name) {
    const std::lock_guard lock{mutex_};
    const std::vector<fs::path> folders = spellings();
    return peek_.emplace(Peek{settled_write_times(folders), Listing{folders}}).listing.file(file_name);
}

std::vector<fs::path> Override::spellings() const {
    return Listing::recent(root_)->folders("override");
}

Listing Override::list_top() const {
    const std::vector<fs::path> folders = spellings();
    std::optional<Peek> earlier = std::exchange(peek_, std::nullopt);
    if (earlier && !earlier->stamps.empty() && earlier->stamps == settled_write_times(folders))
        return std::move(earlier->listing);
    return Listing{folders};
}

void Override::Index::add(Listing listing) {
    const Listing& kept = listings.emplace_back(std::move(listing)).or_throw();
    for (const Listing::Entry& entry : kept.entries()) {
        const std::optional<std::string> name = loose_resource_name(entry.name);
        if (!name || entry.is_folder || files.size() == max_archive_entries) continue;
        names.add(*name);
        files.push_back({&kept, &entry});
    }
}

const Override::Index& Override::index() const {
    if (index_) return *index_;
    auto made = std::make_unique<Index>();
    made->add(list_top());
    const Listing& top = made->listings.front();
    for (const Listing::Entry& entry : top.entries()) {
        if (with_subfolders_ && entry.is_folder && top.is_preferred(entry)) made->add(Listing{top.folders(entry.name)});
    }
    made->names.seal();
    index_ = std::move(made);
    return *index_;
}

}  // namespace mdlrt::odyssey
