// A file on disk, and how to tell that it has been written to.
#pragma once

#include <mdlrt/loader/provider.hpp>

#include <chrono>

namespace mdlrt {

/// On Windows, however freely we share a file, nobody can rename another over it or have it to themselves while it is
/// open. A patcher does one or the other.
#ifdef _WIN32
inline constexpr bool open_files_hinder_writers = true;
#else
inline constexpr bool open_files_hinder_writers = false;
#endif

/// Whether a further write is sure to leave a later time than `written`. A file system's clock moves in steps, and two
/// writes within one step leave the same time behind.
template <class Clock, class Duration>
[[nodiscard]] bool is_settled(std::chrono::time_point<Clock, Duration> written) noexcept {
    using namespace std::chrono_literals;
    // A time in whole seconds comes from FAT or the like. The others step with the system's timer.
    const bool is_coarse = written.time_since_epoch() % 1s == 0s;
    const std::chrono::milliseconds step = is_coarse ? 2050ms : 50ms;
    const auto now = std::chrono::time_point_cast<Duration>(Clock::now());
    return written < now - step || written > now + step;
}

/// When a file or a folder's list of names was last written. Empty if that is unknown, or not yet settled.
[[nodiscard]] std::optional<std::filesystem::file_time_type> settled_write_time(const std::filesystem::path& path);

struct FileStamp {
    using Time = std::chrono::time_point<std::chrono::system_clock, std::chrono::microseconds>;

    std::uint64_t size = 0;
    Time written;           ///< A copying tool may set this back.
    Time touched;           ///< Of any change. Where the system has no such time, `written`.
    bool unlinked = false;  ///< It has been removed or replaced, and lasts only because it is open.
};

class DiskFile : public Resource {
public:
    /// As it is now. Empty if the system cannot say.
    [[nodiscard]] virtual std::optional<FileStamp> stamp() const = 0;
};

/// As `open_file`, which is this behind a guard.
[[nodiscard]] Result<std::unique_ptr<const DiskFile>> open_disk_file(const std::filesystem::path& path);

}  // namespace mdlrt
