// A file on disk, read by position so that threads can share it. The system's file calls are all here.
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/provider.hpp>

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
    std::optional<std::uint64_t> size() const {
        LARGE_INTEGER size;
        if (GetFileType(handle_) != FILE_TYPE_DISK || GetFileSizeEx(handle_, &size) == 0) return std::nullopt;
        return size.QuadPart;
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
    std::optional<std::uint64_t> size() const {
        struct stat status {};
        if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
        return status.st_size;
    }

    std::size_t read_some(std::uint64_t offset, std::span<std::byte> into) const {
        for (;;) {
            const ssize_t count = pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
            if (count >= 0) return static_cast<std::size_t>(count);
            if (errno != EINTR) throw error_of({errno, std::generic_category()});
        }
    }

private:
    int descriptor_ = -1;
};

#endif

class FileResource final : public Resource {
public:
    static Result<ResourcePtr> open(const std::filesystem::path& path) {
        auto opened = std::make_unique<FileResource>();
        opened->origin_ = path_to_utf8(path);
        if (const std::error_code fault = opened->file_.open(path))
            return tl::unexpected<Error>{error_of(fault, std::move(opened->origin_))};
        const std::optional<std::uint64_t> size = opened->file_.size();
        if (!size) return fail(ErrorCode::io, std::move(opened->origin_), "not a regular file");
        opened->size_ = *size;
        return opened;
    }

    std::uint64_t size() const noexcept override { return size_; }
    std::string_view origin() const noexcept override { return origin_; }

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

Result<ResourcePtr> open_file(const std::filesystem::path& path) {
    return detail::guarded({}, [&] { return FileResource::open(path); });
}

}  // namespace mdlrt
