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

    static Result<Run> open(const Extent& extent) {
        if (extent.size == 0) return Run{};
        Result<std::shared_ptr<const ArchiveFile>> part = extent.part->file();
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

Part::Part(std::string name, std::optional<std::filesystem::path> path)
    : name_(path ? path_to_utf8(*path) : std::move(name)), path_(std::move(path)) {}

Result<std::shared_ptr<const ArchiveFile>> Part::file() const {
    if (!path_) return fail(ErrorCode::not_found, name_, "not found");
    const std::lock_guard lock{mutex_};
    if (file_) return file_;
    Result<ArchiveFile> opened = ArchiveFile::open(*path_);
    if (!opened) return detail::pass_on(opened);
    return file_ = std::make_shared<ArchiveFile>(std::move(*opened));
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

Result<ResourcePtr> open_entry(std::string origin, Place place, const Extent& head, const Extent& body) {
    Result<Run> first = Run::open(head);
    if (!first) return detail::pass_on(first);
    Result<Run> second = Run::open(body);
    if (!second) return detail::pass_on(second);
    return std::make_unique<EntryResource>(std::move(origin), place, std::move(*first), std::move(*second));
}

Archive::Archive(const ArchiveFile& file, Place place) : Store(file.name()), place_(place) {
    parts.emplace_back(label(), file.path());
}

Result<ResourcePtr> Archive::find(std::string_view name) const {
    const std::optional<std::size_t> number = names.find(name);
    if (!number) return nullptr;
    const Entry& entry = entries[*number];
    return open_entry((label() + ':').append(name), place_, {&parts.front(), entry.head_offset, entry.head_size},
                      {&parts[entry.part], entry.offset, entry.size});
}

}  // namespace mdlrt
