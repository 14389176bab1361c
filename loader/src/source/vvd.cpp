// A .vvd stores its vertices sorted by LOD, with "fixups" that list the ranges to gather for mesh order. They are
// walked twice, to size the block and then to read each range into its place, so no copy of the file is made.
#include "source/vvd.hpp"

#include "source/reading.hpp"
#include "source/scans.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <cassert>

namespace mdlrt::source {
namespace {

constexpr int vvd_version = 4;
/// Vertices are checked piece by piece, while the copy is still in the cache.
constexpr std::size_t vertices_per_read = 4096;

}  // namespace

VvdReader::VvdReader(const Resource& file, std::int32_t checksum, int finest_lod) : file_(file) {
    read_header(file, header_);
    if (header_.id.get() != "IDSV")
        refuse(ErrorCode::unsupported, file, "header.id", 0, describe_impostor(file, "a .vvd"));
    if (header_.version != vvd_version) {
        refuse(ErrorCode::unsupported, file, "header.version", offsetof(vvd::Header, version),
               fmt::format("version {}; only {} is supported", header_.version.get(), vvd_version));
    }
    if (header_.checksum != checksum) {
        refuse(ErrorCode::mismatch, file, "header.checksum", offsetof(vvd::Header, checksum),
               describe_checksums(header_.checksum, checksum));
    }
    const std::int32_t stored = header_.lod_vertex_counts[0];
    require_inside(header_.vertices.offset, stored, sizeof(Vertex), "header.vertices");
    if (header_.tangents) require_inside(header_.tangents.offset, stored, sizeof(Tangent), "header.tangents");
    require_inside(header_.fixups.offset, header_.fixups.count, sizeof(vvd::Fixup), "header.fixups");

    root_lod_ = std::min(finest_lod, std::clamp(header_.lod_count.get(), 1, max_lods) - 1);
    for_each_range([&](const Range& range) {
        kept_ += range.count;
        if (kept_ <= static_cast<std::size_t>(stored)) return;
        refuse(ErrorCode::malformed, file, "header.fixups", offsetof(vvd::Header, fixups),
               fmt::format("the fixups gather more than the {} vertices stored", stored));
    });
}

void VvdReader::require_inside(const I32& offset, std::int64_t count, std::size_t stride, const char* field) const {
    const std::int64_t start = offset, end = start + count * static_cast<std::int64_t>(stride);
    if (count == 0 || (count > 0 && start >= 0 && static_cast<std::uint64_t>(end) <= file_.size())) return;
    const bool cut_short = count > 0 && start >= 0 && static_cast<std::uint64_t>(start) <= file_.size();
    refuse(cut_short ? ErrorCode::truncated : ErrorCode::out_of_bounds, file_, field,
           static_cast<std::uint64_t>(offset.bytes - reinterpret_cast<const unsigned char*>(&header_)),
           fmt::format("{}{} x {} bytes at {:#x} leave the file's {} bytes", cut_short ? "truncated: " : "", count,
                       stride, start, file_.size()));
}

/// Visits the stored ranges that the root LOD keeps, in mesh order, with neighbours joined.
template <class Visit>
void VvdReader::for_each_range(Visit&& visit) const {
    const std::int64_t stored = header_.lod_vertex_counts[0];
    const std::size_t fixups = header_.fixups.size();
    if (fixups == 0) {
        const std::int64_t kept = std::clamp<std::int64_t>(header_.lod_vertex_counts[root_lod_], 0, stored);
        return visit(Range{0, static_cast<std::size_t>(kept)});
    }
    Range pending;
    std::array<vvd::Fixup, 256> batch;
    for (std::size_t number = 0; number < fixups; ++number) {
        const std::uint64_t at = static_cast<std::uint32_t>(header_.fixups.offset) + number * sizeof(vvd::Fixup);
        if (number % batch.size() == 0) {
            const std::span room{batch.data(), std::min(batch.size(), fixups - number)};
            detail::take(file_.read(at, std::as_writable_bytes(room)));
        }
        const vvd::Fixup& fixup = batch[number % batch.size()];
        if (fixup.lod < root_lod_ || fixup.count == 0) continue;
        if (fixup.first_vertex < 0 || fixup.count < 0 || std::int64_t{fixup.first_vertex} + fixup.count > stored) {
            refuse(ErrorCode::bad_index, file_, "fixup", at,
                   fmt::format("{} vertices from {} leave the {} stored", fixup.count.get(), fixup.first_vertex.get(),
                               stored));
        }
        const auto first = static_cast<std::size_t>(fixup.first_vertex);
        if (pending.first + pending.count != first) {
            visit(pending);
            pending = {first, 0};
        }
        pending.count += static_cast<std::size_t>(fixup.count);
    }
    visit(pending);
}

std::size_t VvdReader::resident_size() const noexcept {
    return sizeof(vvd::Header) + kept_ * (sizeof(Vertex) + (header_.tangents ? sizeof(Tangent) : 0));
}

void VvdReader::read_into(std::byte* resident, std::size_t bones) const {
    assert(root_lod_ >= 0 && root_lod_ < max_lods);
    std::memcpy(resident, &header_, sizeof header_);
    auto& header = *reinterpret_cast<vvd::Header*>(resident);
    const std::size_t tangents_at = sizeof header + kept_ * sizeof(Vertex);
    header.fixups.count = 0;
    header.vertices.offset = sizeof header;
    header.tangents.offset = header_.tangents ? static_cast<std::int32_t>(tangents_at) : 0;
    for (int lod = 0; lod <= root_lod_; ++lod)
        header.lod_vertex_counts[lod] = static_cast<std::int32_t>(kept_);

    const auto copy = [&](const I32& table, std::size_t stride, const Range& range, std::byte* to) {
        detail::take(file_.read(static_cast<std::uint32_t>(table) + range.first * stride, {to, range.count * stride}));
    };
    const auto changed = [&] {
        refuse(ErrorCode::io, file_, "header.fixups", offsetof(vvd::Header, fixups), "changed while being read");
    };
    std::size_t done = 0;
    for_each_range([&](const Range& range) {
        if (range.count > kept_ - done) changed();
        for (std::size_t skip = 0; skip < range.count; skip += vertices_per_read) {
            const Range piece{range.first + skip, std::min(vertices_per_read, range.count - skip)};
            std::byte* const to = resident + sizeof header + (done + skip) * sizeof(Vertex);
            copy(header_.vertices.offset, sizeof(Vertex), piece, to);
            check_bones({at_offset<Vertex>(to, 0), piece.count}, piece.first, bones);
        }
        if (header_.tangents && range.count != 0)
            copy(header_.tangents.offset, sizeof(Tangent), range, resident + tangents_at + done * sizeof(Tangent));
        done += range.count;
    });
    if (done != kept_) changed();
}

void VvdReader::check_bones(std::span<const Vertex> vertices, std::size_t first_stored, std::size_t bones) const {
    if (all_bones_below(vertices, bones)) return;
    // Perhaps only unused slots are out of range.
    for (std::size_t number = 0; number < vertices.size(); ++number) {
        const Vertex& vertex = vertices[number];
        const auto known = [&](U8 bone) { return bone < bones; };
        if (vertex.bone_count <= 3 && std::all_of(vertex.bones, vertex.bones + vertex.bone_count, known)) continue;
        refuse(ErrorCode::bad_index, file_, "vertex.bones",
               header_.vertices.offset + (first_stored + number) * sizeof(Vertex) + offsetof(Vertex, bones),
               fmt::format("uses {} of the bones {}, {} and {}, and the model has {}", vertex.bone_count,
                           vertex.bones[0], vertex.bones[1], vertex.bones[2], bones));
    }
}

}  // namespace mdlrt::source
