#include "resources/archive_file.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

namespace mdlrt {

Result<ArchiveFile> ArchiveFile::open(const std::filesystem::path& path) {
    Result<std::unique_ptr<const DiskFile>> file = open_disk_file(path);
    if (!file) return detail::pass_on(file);
    ArchiveFile opened;
    opened.path_ = path;
    opened.file_ = std::move(*file);
    opened.version_ = std::make_shared<FileVersion>(*opened.file_);
    return opened;
}

Result<ArchiveFile> ArchiveFile::reopen(const std::filesystem::path& path, std::shared_ptr<FileVersion> version) {
    Result<ArchiveFile> opened = open(path);
    if (!opened) return opened;
    if (!version || !version->matches(*opened->file_)) return tl::unexpected{opened->changed(ErrorCode::mismatch)};
    opened->version_ = std::move(version);
    opened->reopened_ = true;
    return opened;
}

Error ArchiveFile::changed(ErrorCode code) const {
    return {code, name(), "the archive has changed since it was mounted; refresh or mount it again"};
}

void ArchiveFile::refuse(ErrorCode code, const char* field, std::uint64_t at, std::string message) const {
    throw Error{code, name(), std::move(message), field, at};
}

void ArchiveFile::require(std::uint64_t offset, std::uint64_t length, const char* field, std::uint64_t at) const {
    if (offset <= size() && length <= size() - offset) return;
    refuse(offset == at ? ErrorCode::truncated : ErrorCode::out_of_bounds, field, at,
           fmt::format("needs {} bytes at {:#x}, but the file has only {} in all", length, offset, size()));
}

void ArchiveFile::limit_entries(std::uint64_t count, const char* field, std::uint64_t at) const {
    if (count > max_archive_entries)
        refuse(ErrorCode::limit_exceeded, field, at, fmt::format("past the limit of {} entries", max_archive_entries));
}

void ArchiveFile::read(std::uint64_t offset, std::span<std::byte> into, const char* field) const {
    require(offset, into.size(), field, offset);
    Result<void> done = file_->read(offset, into);
    // After the read, so that a write that began during it is seen.
    if (reopened_ && !version_->matches(*file_)) throw changed(done ? ErrorCode::mismatch : done.error().code);
    detail::take(std::move(done));
    if (!reopened_) version_->note(offset, into);
}

std::string_view ArchiveCursor::peek(std::size_t length) {
    constexpr std::uint64_t read_ahead = 32 << 10;
    if (std::min(at_ + length, end_) > window_at_ + window_.size() || at_ > window_at_ + window_.size()) {
        window_at_ = at_;
        window_.resize(static_cast<std::size_t>(std::min(read_ahead, end_ - at_)));
        file_.read(at_, std::as_writable_bytes(std::span{window_}), "index");
    }
    return std::string_view{window_}.substr(static_cast<std::size_t>(at_ - window_at_));
}

void ArchiveCursor::skip(std::size_t length, const char* field) {
    if (length > end_ - at_) {
        file_.refuse(ErrorCode::truncated, field, at_,
                     fmt::format("needs {} bytes, but the index ends at {:#x}", length, end_));
    }
    at_ += length;
}

std::string_view ArchiveCursor::name(const char* field) {
    const std::string_view bytes = peek(max_entry_name + 1);
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    if (text.size() > max_entry_name) {
        file_.refuse(ErrorCode::limit_exceeded, field, at_,
                     fmt::format("past the limit of {} bytes for a name", max_entry_name));
    }
    skip(text.size() + 1, field);
    return text;
}

bool ArchiveCursor::skip_text(const char* field) {
    for (const std::uint64_t begin = at_;;) {
        const std::string_view bytes = peek(1);
        const std::size_t nul = bytes.find('\0');
        if (nul == std::string_view::npos && !bytes.empty()) {
            at_ += bytes.size();
            continue;
        }
        skip(bytes.empty() ? 1 : nul + 1, field);
        return at_ > begin + 1;
    }
}

}  // namespace mdlrt
