// Reads a .vvd into mesh order in one copy. Throws an `Error` on a fault.
#pragma once

#include <mdlrt/loader/provider.hpp>
#include <mdlrt/loader/source/mesh_layout.hpp>

namespace mdlrt::source {

class VvdReader {
public:
    /// Checks the header, and measures what a root LOD of at most `finest_lod` keeps. Borrows `file`.
    VvdReader(const Resource& file, std::int32_t checksum, int finest_lod);

    [[nodiscard]] int root_lod() const noexcept { return root_lod_; }
    [[nodiscard]] std::size_t vertex_count() const noexcept { return kept_; }
    [[nodiscard]] std::size_t resident_size() const noexcept;

    /// Fills `resident_size()` bytes with a .vvd that has no fixups, and checks the vertices' bones.
    void read_into(std::byte* resident, std::size_t bones) const;

private:
    struct Range {
        std::size_t first = 0, count = 0;
    };
    template <class Visit>
    void for_each_range(Visit&& visit) const;
    void require_inside(const I32& offset, std::int64_t count, std::size_t stride, const char* field) const;
    void check_bones(std::span<const Vertex> vertices, std::size_t first_stored, std::size_t bones) const;

    const Resource& file_;
    vvd::Header header_;
    int root_lod_ = 0;
    std::size_t kept_ = 0;
};

}  // namespace mdlrt::source
