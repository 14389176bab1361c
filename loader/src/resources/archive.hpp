// What the archive formats share: names that lead to runs of bytes in one or more files.
#pragma once

#include "resources/archive_file.hpp"
#include "resources/name_index.hpp"

#include <deque>
#include <mutex>

namespace mdlrt {

/// A file that holds an archive's bytes. It is opened on first use, since an install can have more of them than a
/// process may keep open.
class Part {
public:
    /// With no `path` the part is missing, and `name` says what was looked for.
    Part(std::string name, std::optional<std::filesystem::path> path);

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool is_missing() const noexcept { return !path_; }
    /// Fails with `not_found` if the part is missing, or has gone since the mount.
    [[nodiscard]] Result<std::shared_ptr<const ArchiveFile>> file() const;

private:
    std::string name_;
    std::optional<std::filesystem::path> path_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const ArchiveFile> file_;
};

/// One warning for all of `parts` that are missing, if any is.
void warn_of_missing(const std::deque<Part>& parts, const std::string& archive, const MountOptions& options);

struct Extent {
    const Part* part = nullptr;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// The bytes of `head` followed by those of `body`, read on demand straight into the caller's memory.
[[nodiscard]] Result<ResourcePtr> open_entry(std::string origin, Place place, const Extent& head, const Extent& body);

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

    Result<ResourcePtr> find(std::string_view name) const override;
    void visit_names(const NameVisitor& visit, std::size_t) const override { names.visit(visit); }

    NameIndex names;
    std::deque<Entry> entries;  ///< One for each name.
    std::deque<Part> parts;     ///< Part 0 is the file with the index.

private:
    Place place_;
};

}  // namespace mdlrt
