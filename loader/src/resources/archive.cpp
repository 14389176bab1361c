#include "resources/archive.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <atomic>

namespace mdlrt {
namespace {

/// An extent that keeps its file open.
struct Run {
    std::shared_ptr<const ArchiveFile> file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    static Result<Run> of(const Extent& extent, OpenArchives& open) {
        if (extent.size == 0) return Run{};
        Result<std::shared_ptr<const ArchiveFile>> part = extent.part->file(open);
        if (!part) return detail::pass_on(part);
        (*part)->require(extent.offset, extent.size, "entry", extent.offset);
        return Run{std::move(*part), extent.offset, extent.size};
    }

    void read(std::uint64_t from, std::span<std::byte> into) const {
        if (!into.empty()) file->read(offset + from, into, "entry");
    }
};

class EntryResource final : public Resource {
public:
    EntryResource(std::string origin, Place place, Run head, Run body)
        : origin_(std::move(origin)), place_(place), head_(std::move(head)), body_(std::move(body)) {}

    std::uint64_t size() const noexcept override { return head_.size + body_.size; }
    std::string_view origin() const noexcept override { return origin_; }
    Place place() const noexcept override { return place_; }

    Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override {
        return detail::guarded(origin_, [&]() -> Result<void> {
            if (offset > size() || into.size() > size() - offset) {
                throw Error{ErrorCode::truncated,
                            {},
                            fmt::format("truncated: a read of {} bytes at {:#x} passes its end", into.size(), offset)};
            }
            if (offset + into.size() <= start_.size() && (into.size() < size() || has_start_))
                read_from_start(static_cast<std::size_t>(offset), into);
            else
                read_from_files(offset, into);
            return {};
        });
    }

private:
    void read_from_files(std::uint64_t offset, std::span<std::byte> into) const {
        const std::uint64_t head_left = head_.size - std::min(offset, head_.size);
        const auto from_head = static_cast<std::size_t>(std::min<std::uint64_t>(head_left, into.size()));
        head_.read(offset, into.first(from_head));
        body_.read(offset + from_head - head_.size, into.subspan(from_head));
    }

    /// A loader peeks at a file's headers several times, and for a small model those system calls would cost more
    /// than reading it. So the first peek keeps the start of the file.
    void read_from_start(std::size_t offset, std::span<std::byte> into) const {
        const std::lock_guard lock{mutex_};
        const auto length = static_cast<std::size_t>(std::min<std::uint64_t>(size(), start_.size()));
        if (!has_start_) read_from_files(0, std::span{start_}.first(length));
        has_start_ = true;
        std::copy_n(start_.data() + offset, into.size(), into.data());
    }

    std::string origin_;
    Place place_;
    Run head_;
    Run body_;
    mutable std::mutex mutex_;
    mutable std::atomic<bool> has_start_ = false;
    mutable std::array<std::byte, 1024> start_;
};

}  // namespace

void OpenArchives::keep(std::shared_ptr<const ArchiveFile> file) {
    if (open_files_hinder_writers) return;
    const std::lock_guard lock{mutex_};
    files_[oldest_].swap(file);
    oldest_ = (oldest_ + 1) % files_.size();
}

void OpenArchives::close_all() noexcept {
    const std::lock_guard lock{mutex_};
    files_.fill(nullptr);
}

Part::Part(const ArchiveFile& index) : name_(index.name()), path_(index.path()), version_(index.version()) {}

Part::Part(std::string name, std::optional<std::filesystem::path> path)
    : name_(path ? path_to_utf8(*path) : std::move(name)), path_(std::move(path)) {
    if (!path_) return;
    const Result<ArchiveFile> file = ArchiveFile::open(*path_);
    if (!file) return;
    version_ = file->version();
    if (!version_->is_in_doubt()) return;
    // It has no index to be known by, so its first bytes stand for one.
    constexpr std::uint64_t sample_bytes = 4096;
    std::vector<std::byte> start(static_cast<std::size_t>(std::min(file->size(), sample_bytes)));
    file->read(0, start, "start");
}

Result<std::shared_ptr<const ArchiveFile>> Part::file(OpenArchives& open) const {
    if (!path_) return fail(ErrorCode::not_found, name_, "not found");
    const std::lock_guard lock{mutex_};
    std::shared_ptr<const ArchiveFile> file = file_.lock();
    if (file) return file;
    Result<ArchiveFile> opened = ArchiveFile::reopen(*path_, version_);
    if (!opened) return detail::pass_on(opened);
    file_ = file = std::make_shared<ArchiveFile>(std::move(*opened));
    open.keep(file);
    return file;
}

bool Part::is_stale() const {
    return !path_ || !ArchiveFile::reopen(*path_, version_);
}

bool any_is_stale(const std::deque<Part>& parts) {
    return std::any_of(parts.begin(), parts.end(), [](const Part& part) { return part.is_stale(); });
}

void warn_of_missing(const std::deque<Part>& parts, const std::string& archive, const MountOptions& options) {
    constexpr int most_named = 3;
    std::string names;
    int count = 0;
    for (const Part& part : parts)
        if (part.is_missing() && ++count <= most_named) names += (count == 1 ? "" : ", ") + part.name();
    if (count > most_named) names += fmt::format(" and {} more", count - most_named);
    if (count > 0)
        detail::warn(options.on_warning, detail::Rule::missing_archive_part, archive,
                     "some entries cannot be read: missing " + names);
}

Result<ResourcePtr> open_entry(std::string origin, Place place, const Extent& head, const Extent& body,
                               OpenArchives& open) {
    Result<Run> first = Run::of(head, open);
    if (!first) return detail::pass_on(first);
    Result<Run> second = Run::of(body, open);
    if (!second) return detail::pass_on(second);
    return std::make_unique<EntryResource>(std::move(origin), place, std::move(*first), std::move(*second));
}

Archive::Archive(const ArchiveFile& file, Place place) : Store(file.name()), place_(place) {
    parts.emplace_back(file);
}

Result<ResourcePtr> Archive::find(std::string_view name, OpenArchives& open) const {
    const std::optional<std::size_t> number = names.find(name);
    if (!number) return nullptr;
    const Entry& entry = entries[*number];
    return open_entry((label() + ':').append(name), place_, {&parts.front(), entry.head_offset, entry.head_size},
                      {&parts[entry.part], entry.offset, entry.size}, open);
}

}  // namespace mdlrt
