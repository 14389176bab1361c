// What the archive formats share: names that lead to runs of bytes in one or more files.
#pragma once

#include "resources/archive_file.hpp"
#include "resources/name_index.hpp"

#include <array>
#include <deque>
#include <mutex>

namespace mdlrt {

/// Keeps the archive files that were opened last open. An install can have more of them than a process may hold.
/// Keeps none where `open_files_hinder_writers`. Safe from several threads.
class OpenArchives {
public:
    void keep(std::shared_ptr<const ArchiveFile> file);
    void close_all() noexcept;

private:
    std::mutex mutex_;
    std::array<std::shared_ptr<const ArchiveFile>, Resources::most_open_archives> files_;
    std::size_t oldest_ = 0;
};

/// A file that holds an archive's bytes, in the version that it had at the mount. It is open only while an entry in it
/// is, or while `OpenArchives` keeps it.
class Part {
public:
    /// The file that the index is being read from.
    explicit Part(const ArchiveFile& index);
    /// With no `path` the part is missing, and `name` says what was looked for.
    Part(std::string name, std::optional<std::filesystem::path> path);

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool is_missing() const noexcept { return !path_; }
    /// Fails with `not_found` if the part is missing, or has gone since the mount; and with `mismatch` if it has
    /// changed.
    [[nodiscard]] Result<std::shared_ptr<const ArchiveFile>> file(OpenArchives& open) const;
    /// Whether a new mount might find something else in its place.
    [[nodiscard]] bool is_stale() const;

private:
    std::string name_;
    std::optional<std::filesystem::path> path_;
    std::shared_ptr<FileVersion> version_;  ///< Null if it could not be opened.
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const ArchiveFile> file_;
};

[[nodiscard]] bool any_is_stale(const std::deque<Part>& parts);

/// One warning for all of `parts` that are missing, if any is.
void warn_of_missing(const std::deque<Part>& parts, const std::string& archive, const MountOptions& options);

struct Extent {
    const Part* part = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// The bytes of `head` followed by those of `body`, read on demand straight into the caller's memory.
[[nodiscard]] Result<ResourcePtr> open_entry(std::string origin, Place place, const Extent& head, const Extent& body,
                                             OpenArchives& open);

/// An archive whose index gives each entry's offset and size. Its format's reader fills it in.
class Archive : public Store {
public:
    struct Entry {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        std::uint32_t head_offset = 0;  ///< Of bytes that come first, in part 0: a VPK's preload.
        std::uint16_t head_size = 0;
        std::uint16_t part = 0;
    };

    Archive(const ArchiveFile& file, Place place);

    Result<ResourcePtr> find(std::string_view name, OpenArchives& open) const override;
    void walk(const Walk& walk) const override { names.visit(walk.visit); }
    bool has_fixed_names() const noexcept override { return true; }
    bool is_stale() const override { return any_is_stale(parts); }

    NameIndex names;
    std::deque<Entry> entries;  ///< One for each name.
    std::deque<Part> parts;     ///< Part 0 is the file with the index.

private:
    Place place_;
};

}  // namespace mdlrt
