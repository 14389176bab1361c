// An index is true of one version of a file. A patcher may replace that file at any time, so each read is tested.
//
// A version is known by the file's size and times. If the file was written only a moment ago, a second write could
// leave them all the same. Until that moment has passed, the bytes that were indexed are also read again and compared.
#pragma once

#include "resources/file.hpp"

#include <atomic>
#include <mutex>

namespace mdlrt {

/// Safe from several threads.
class FileVersion {
public:
    /// The one that `file` has now.
    explicit FileVersion(const DiskFile& file);

    /// Whether the times alone are not enough, so that `note` should be given something.
    [[nodiscard]] bool is_in_doubt() const noexcept { return in_doubt_; }
    /// This version has `bytes` at `offset`.
    void note(std::uint64_t offset, std::span<const std::byte> bytes);
    [[nodiscard]] bool matches(const DiskFile& file);

private:
    struct Sample {
        std::uint64_t offset;
        std::size_t size;
        std::size_t hash;
    };

    FileStamp stamp_;
    std::atomic<bool> in_doubt_;
    std::mutex mutex_;
    std::vector<Sample> samples_;
};

}  // namespace mdlrt
