// Reading an archive's index. Every read is checked, and a fault names the archive, the field and its offset.
#pragma once

#include "resources/file_version.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/fields.hpp>

#include <string>

namespace mdlrt {

inline constexpr std::uint32_t max_archive_entries = 1U << 22;
inline constexpr std::size_t max_entry_name = 512;

class ArchiveFile {
public:
    /// To read an index from. All that is read goes to make its `version`.
    [[nodiscard]] static Result<ArchiveFile> open(const std::filesystem::path& path);
    /// To read entries from. This and every read fail unless the file still has that version, which may be null.
    [[nodiscard]] static Result<ArchiveFile> reopen(const std::filesystem::path& path,
                                                    std::shared_ptr<FileVersion> version);

    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] const std::shared_ptr<FileVersion>& version() const noexcept { return version_; }
    [[nodiscard]] std::string name() const { return std::string{file_->origin()}; }
    [[nodiscard]] std::uint64_t size() const noexcept { return file_->size(); }

    [[noreturn]] void refuse(ErrorCode code, const char* field, std::uint64_t at, std::string message) const;
    /// Refuses unless the file has `length` bytes at `offset`, as `field`, which lies at `at`, claims.
    void require(std::uint64_t offset, std::uint64_t length, const char* field, std::uint64_t at) const;
    /// Refuses a count past `max_archive_entries`.
    void limit_entries(std::uint64_t count, const char* field, std::uint64_t at) const;

    void read(std::uint64_t offset, std::span<std::byte> into, const char* field) const;

    template <class T>
    [[nodiscard]] T read(std::uint64_t offset, const char* field) const {
        T value;
        read(offset, std::as_writable_bytes(std::span{&value, 1}), field);
        return value;
    }

    /// `field`, which lies at `at`, holds the table's offset.
    template <class Row>
    [[nodiscard]] std::vector<Row> table(std::uint32_t offset, std::uint32_t count, const char* field,
                                         std::uint64_t at) const {
        if (count == 0) return {};
        require(offset, std::uint64_t{count} * sizeof(Row), field, at);
        limit_entries(count, field, at);
        std::vector<Row> rows(count);
        read(offset, std::as_writable_bytes(std::span{rows}), field);
        return rows;
    }

private:
    ArchiveFile() = default;
    [[nodiscard]] Error changed(ErrorCode code) const;

    std::filesystem::path path_;
    std::unique_ptr<const DiskFile> file_;
    std::shared_ptr<FileVersion> version_;
    bool reopened_ = false;
};

/// Steps through an index that is a run of strings and records, holding only a window of it.
class ArchiveCursor {
public:
    /// `end` lies inside `file`.
    ArchiveCursor(const ArchiveFile& file, std::uint64_t begin, std::uint64_t end)
        : file_(file), at_(begin), end_(end) {}

    [[nodiscard]] std::uint64_t offset() const noexcept { return at_; }
    void skip(std::size_t length, const char* field);
    /// A name ended by a NUL. Valid until the next call.
    [[nodiscard]] std::string_view name(const char* field);
    /// Text of any length, ended by a NUL. Returns whether there was any.
    bool skip_text(const char* field);

    template <class T>
    [[nodiscard]] T take(const char* field) {
        const std::string_view bytes = peek(sizeof(T));
        skip(sizeof(T), field);
        T value;
        std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

private:
    /// At least `length` bytes from the cursor, or all that remain.
    std::string_view peek(std::size_t length);

    const ArchiveFile& file_;
    std::uint64_t at_;
    std::uint64_t end_;
    std::uint64_t window_at_ = 0;
    std::string window_;
};

}  // namespace mdlrt
