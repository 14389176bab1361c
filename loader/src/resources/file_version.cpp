#include "resources/file_version.hpp"

namespace mdlrt {
namespace {

std::size_t hash_of_bytes(std::span<const std::byte> bytes) noexcept {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

FileVersion::FileVersion(const DiskFile& file)
    : stamp_(file.stamp().value_or(FileStamp{})), in_doubt_(!is_settled(stamp_.touched)) {}

void FileVersion::note(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (!in_doubt_) return;
    const std::lock_guard lock{mutex_};
    samples_.push_back({offset, bytes.size(), hash_of_bytes(bytes)});
}

bool FileVersion::matches(const DiskFile& file) {
    const std::optional<FileStamp> now = file.stamp();
    if (!now || now->size != stamp_.size || now->written != stamp_.written) return false;
    if (now->unlinked) return true;  // Losing its name touched it, but left its bytes.
    if (now->touched != stamp_.touched) return false;
    if (!in_doubt_) return true;

    const std::lock_guard lock{mutex_};
    const bool is_last_look = is_settled(stamp_.touched);
    std::vector<std::byte> bytes;
    for (const Sample& sample : samples_) {
        bytes.resize(sample.size);
        if (!file.read(sample.offset, bytes) || hash_of_bytes(bytes) != sample.hash) return false;
    }
    if (is_last_look) {
        in_doubt_ = false;
        samples_.clear();
    }
    return true;
}

}  // namespace mdlrt
