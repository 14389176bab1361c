// A file on disk, read by position so that threads can share it. The system's file calls are all here.
#include "resources/file.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace mdlrt {
namespace {

Error error_of(std::error_code cause, std::string origin = {}) {
    const bool absent = cause == std::errc::no_such_file_or_directory || cause == std::errc::not_a_directory ||
                        cause == std::errc::filename_too_long;
    return {absent ? ErrorCode::not_found : ErrorCode::io, std::move(origin), absent ? "not found" : cause.message()};
}

#ifdef _WIN32

class SystemFile {
public:
    SystemFile() = default;
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile() {
        if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
    }

    std::error_code open(const std::filesystem::path& path) {
        handle_ = CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
        return handle_ == INVALID_HANDLE_VALUE ? last_fault() : std::error_code{};
    }

    /// Empty if this is not a regular file.
    std::optional<FileStamp> stamp() const {
        BY_HANDLE_FILE_INFORMATION status;
        if (GetFileType(handle_) != FILE_TYPE_DISK || GetFileInformationByHandle(handle_, &status) == 0)
            return std::nullopt;
        const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; };
        constexpr std::uint64_t ticks_a_microsecond = 10;
        constexpr std::chrono::seconds from_1601_to_1970{11'644'473'600};
        const std::uint64_t ticks = joined(status.ftLastWriteTime.dwHighDateTime, status.ftLastWriteTime.dwLowDateTime);
        const FileStamp::Time written{
            std::chrono::microseconds{static_cast<std::int64_t>(ticks / ticks_a_microsecond)} - from_1601_to_1970};
        return FileStamp{joined(status.nFileSizeHigh, status.nFileSizeLow), written, written,
                         status.nNumberOfLinks == 0};
    }

    std::size_t read_some(std::uint64_t offset, std::span<std::byte> into) const {
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset);
        position.OffsetHigh = static_cast<DWORD>(offset >> 32);
        DWORD count = 0;
        constexpr std::size_t longest_read = std::size_t{1} << 30;  // The count has 32 bits.
        const auto wanted = static_cast<DWORD>(std::min(into.size(), longest_read));
        if (ReadFile(handle_, into.data(), wanted, &count, &position) == 0 && GetLastError() != ERROR_HANDLE_EOF)
            throw error_of(last_fault());
        return count;
    }

private:
    static std::error_code last_fault() {
        const DWORD cause = GetLastError();
        if (cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND || cause == ERROR_INVALID_NAME)
            return std::make_error_code(std::errc::no_such_file_or_directory);
        return {static_cast<int>(cause), std::system_category()};
    }

    HANDLE handle_ = INVALID_HANDLE_VALUE;
};

#else

class SystemFile {
public:
    SystemFile() = default;
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile() {
        if (descriptor_ >= 0) close(descriptor_);
    }

    std::error_code open(const std::filesystem::path& path) {
        // Without O_NONBLOCK, opening a named pipe would wait for a writer.
        descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        return {descriptor_ < 0 ? errno : 0, std::generic_category()};
    }

    /// Empty if this is not a regular file.
    std::optional<FileStamp> stamp() const {
        struct stat status {};
        if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
#ifdef __APPLE__
        const timespec written = status.st_mtimespec, touched = status.st_ctimespec;
#else
        const timespec written = status.st_mtim, touched = status.st_ctim;
#endif
        return FileStamp{static_cast<std::uint64_t>(status.st_size), time_of(written), time_of(touched),
                         status.st_nlink == 0};
    }

    std::size_t read_some(std::uint64_t offset, std::span<std::byte> into) const {
        for (;;) {
            const ssize_t count = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
            if (count >= 0) return static_cast<std::size_t>(count);
            if (errno != EINTR) throw error_of({errno, std::generic_category()});
        }
    }

private:
    static FileStamp::Time time_of(const timespec& time) {
        // Unsigned, so that a nonsensical date merely wraps.
        constexpr std::uint64_t thousand = 1000;
        const std::uint64_t microseconds = static_cast<std::uint64_t>(time.tv_sec) * thousand * thousand +
                                           static_cast<std::uint64_t>(time.tv_nsec) / thousand;
        return FileStamp::Time{std::chrono::microseconds{static_cast<std::int64_t>(microseconds)}};
    }

    int descriptor_ = -1;
};

#endif

class FileResource final : public DiskFile {
public:
    static Result<std::unique_ptr<const DiskFile>> open(const std::filesystem::path& path) {
        auto opened = std::make_unique<FileResource>();
        opened->origin_ = path_to_utf8(path);
        if (const std::error_code fault = opened->file_.open(path))
            return tl::unexpected<Error>{error_of(fault, std::move(opened->origin_))};
        const std::optional<FileStamp> first = opened->file_.stamp();
        if (!first) return fail(ErrorCode::io, std::move(opened->origin_), "not a regular file");
        opened->size_ = first->size;
        return opened;
    }

    std::uint64_t size() const noexcept override { return size_; }
    std::string_view origin() const noexcept override { return origin_; }
    std::optional<FileStamp> stamp() const override { return file_.stamp(); }

    Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override {
        return detail::guarded(origin_, [&]() -> Result<void> {
            while (!into.empty()) {
                const std::size_t count = offset < size_ ? file_.read_some(offset, into) : 0;
                if (count == 0) {
                    throw Error{ErrorCode::truncated,
                                {},
                                fmt::format("truncated{}: {} more bytes are needed at {:#x}",
                                            offset < size_ ? " while being read" : "", into.size(), offset)};
                }
                offset += count;
                into = into.subspan(count);
            }
            return {};
        });
    }

private:
    std::string origin_;
    SystemFile file_;
    std::uint64_t size_ = 0;
};

}  // namespace

std::optional<std::filesystem::file_time_type> settled_write_time(const std::filesystem::path& path) {
    std::error_code unknown;
    const std::filesystem::file_time_type written = std::filesystem::last_write_time(path, unknown);
    return !unknown && is_settled(written) ? std::optional{written} : std::nullopt;
}

Result<std::unique_ptr<const DiskFile>> open_disk_file(const std::filesystem::path& path) {
    return FileResource::open(path);
}

Result<ResourcePtr> open_file(const std::filesystem::path& path) {
    return detail::guarded({}, [&]() -> Result<ResourcePtr> { return open_disk_file(path); });
}

}  // namespace mdlrt
