// One .mdl, with the blocks of its .ani that have been needed so far. Every model that includes it shares it.
#pragma once

#include "library/formats.hpp"

#include <mdlrt/loader/source/image.hpp>

#include <map>
#include <mutex>

namespace mdlrt::source::runtime {

/// The bytes that a `Location` counts within: the whole .mdl, or one block.
struct Storage {
    std::span<const std::byte> bytes;
    std::string_view origin;        ///< The file, for messages.
    std::uint64_t file_offset = 0;  ///< Of `bytes`.
};

class StudioFile {
public:
    /// Throws an `Error`.
    StudioFile(detail::FileCache& cache, const ModelFiles& files, const LoadOptions& options, Parts parts);

    [[nodiscard]] const Image& image() const noexcept { return image_; }
    [[nodiscard]] const Header& header() const noexcept { return image_.header(); }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] const std::string& origin() const noexcept { return origin_; }
    /// The .vvd and .vtx, if it was to be loaded with them and has meshes.
    [[nodiscard]] std::span<const Dependency> companions() const noexcept { return companions_; }
    /// The name of the .ani; empty if the file has no blocks.
    [[nodiscard]] std::string_view block_file() const noexcept;

    /// Block 0 is the .mdl. Another is read on first use, and then stays. Throws an `Error`. Safe from any thread.
    [[nodiscard]] Storage storage(const detail::FileCache& cache, int block) const;
    [[nodiscard]] std::size_t block_bytes() const noexcept;

private:
    struct LoadedBlock {
        Block block;
        std::string origin;
    };
    LoadedBlock load_block(const detail::FileCache& cache, int block) const;

    Image image_;
    std::string name_;
    std::string origin_;
    std::vector<Dependency> companions_;

    mutable std::mutex mutex_;
    mutable std::map<int, LoadedBlock> blocks_;
    mutable std::size_t block_bytes_ = 0;
};

}  // namespace mdlrt::source::runtime
