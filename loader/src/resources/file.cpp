// A file on disk, read by position so that threads can share it.
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/provider.hpp>

#include <fmt/format.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace mdlrt {
namespace {

[[noreturn]] void refuse_with(std::error_code cause) {
    const bool absent = cause == std::errc::no_such_file_or_directory || cause == std::errc::not_a_directory ||
                        cause == std::errc::filename_too_long;
    throw Error{absent ? ErrorCode::not_found : ErrorCode::io, {}, absent ? "not found" : cause.message()};
}

#ifdef _WIN32

class SystemFile {
public:
    explicit SystemFile(const std::filesystem::path& path)
        : handle_(CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr)) {
        if (handle_ == INVALID_HANDLE_VALUE) refuse();
    }
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile() { CloseHandle(handle_); }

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
        const auto wanted = static_cast<DWORD>(std::min<std::size_t>(into.size(), 1U << 30));
        if (ReadFile(handle_, into.data(), wanted, &count, &position) == 0 && GetLastError() != ERROR_HANDLE_EOF)
            refuse();
        return count;
    }

private:
    [[noreturn]] static void refuse() {
        const DWORD cause = GetLastError();
        if (cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND || cause == ERROR_INVALID_NAME)
            refuse_with(std::make_error_code(std::errc::no_such_file_or_directory));
        refuse_with({static_cast<int>(cause), std::system_category()});
    }

    HANDLE handle_;
};

#else

class SystemFile {
public:
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    explicit SystemFile(const std::filesystem::path& path)
        : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (descriptor_ < 0) refuse_with({errno, std::generic_category()});
    }
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile() { close(descriptor_); }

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
            if (errno != EINTR) refuse_with({errno, std::generic_category()});
        }
    }

private:
    int descriptor_;
};

#endif

class FileResource final : public Resource {
public:
    FileResource(const std::filesystem::path& path, std::string origin) : origin_(std::move(origin)), file_(path) {
        const std::optional<std::uint64_t> size = file_.size();
        if (!size) throw Error{ErrorCode::io, {}, "not a regular file"};
        size_ = *size;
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
    return detail::guarded({}, [&] {
        const std::string origin = path_to_utf8(path);
        return detail::guarded(origin,
                               [&]() -> Result<ResourcePtr> { return std::make_unique<FileResource>(path, origin); });
    });
}

}  // namespace mdlrt
