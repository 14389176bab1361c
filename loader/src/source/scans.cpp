#include "source/scans.hpp"

#include <xsimd/xsimd.hpp>

namespace mdlrt::source {
namespace {

template <class Lane>
xsimd::batch<Lane> load(const void* bytes) noexcept {
    xsimd::batch<Lane> lanes;
    std::memcpy(&lanes.data, bytes, sizeof lanes.data);  // A typed load would need the alignment of a lane.
    return lanes;
}

template <class Lane>
auto lanes_of(const xsimd::batch<Lane>& batch) noexcept {
    std::array<Lane, xsimd::batch<Lane>::size> lanes;
    batch.store_unaligned(lanes.data());
    return lanes;
}

}  // namespace

unsigned largest_index(std::span<const U16> indices) noexcept {
    // SSE2 has only a signed 16-bit maximum, so flip the sign bits on the way in and out.
    using Batch = xsimd::batch<std::int16_t>;
    constexpr std::size_t step = 4 * Batch::size;
    unsigned largest = 0;
    if (indices.size() < step) {
        for (const U16& index : indices)
            largest = std::max<unsigned>(largest, index);
        return largest;
    }
    const Batch sign(INT16_MIN);
    const auto four_at = [&](const U16* first) {
        const auto at = [&](std::size_t batch) { return load<std::int16_t>(first + batch * Batch::size) ^ sign; };
        return xsimd::max(xsimd::max(at(0), at(1)), xsimd::max(at(2), at(3)));
    };
    Batch most = four_at(&indices[indices.size() - step]);
    for (std::size_t first = 0; first + step < indices.size(); first += step)
        most = xsimd::max(most, four_at(&indices[first]));
    for (const std::int16_t lane : lanes_of<std::int16_t>(most ^ sign))
        largest = std::max<unsigned>(largest, static_cast<std::uint16_t>(lane));
    return largest;
}

unsigned largest_mesh_vertex(std::span<const vtx::Vertex> vertices) noexcept {
    // A load from a vertex's number has that number in lane 0. The other lanes are ignored.
    using Batch = xsimd::batch<std::int16_t>;
    constexpr std::size_t step = 4, overhang = sizeof(Batch) / sizeof(vtx::Vertex) + 1;
    const Batch sign(INT16_MIN);
    Batch most = sign;
    std::size_t next = 0;
    for (; next + step + overhang <= vertices.size(); next += step) {
        const auto at = [&](std::size_t k) { return load<std::int16_t>(&vertices[next + k].mesh_vertex) ^ sign; };
        most = xsimd::max(most, xsimd::max(xsimd::max(at(0), at(1)), xsimd::max(at(2), at(3))));
    }
    unsigned largest = static_cast<std::uint16_t>(lanes_of<std::int16_t>(most ^ sign)[0]);
    for (const vtx::Vertex& vertex : vertices.subspan(next))
        largest = std::max<unsigned>(largest, vertex.mesh_vertex);
    return largest;
}

bool all_bones_below(std::span<const Vertex> vertices, std::size_t bones) noexcept {
    // A load from a vertex's bones has them in lanes 0 to 2, and their count in lane 3.
    using Batch = xsimd::batch<std::uint8_t>;
    constexpr std::size_t step = 4, overhang = (offsetof(Vertex, bones) + sizeof(Batch) - 1) / sizeof(Vertex);
    Batch most(U8{0});
    std::size_t next = 0;
    for (; next + step + overhang <= vertices.size(); next += step) {
        const auto at = [&](std::size_t k) { return load<std::uint8_t>(vertices[next + k].bones); };
        most = xsimd::max(most, xsimd::max(xsimd::max(at(0), at(1)), xsimd::max(at(2), at(3))));
    }
    const auto lanes = lanes_of(most);
    U8 bone = std::max({lanes[0], lanes[1], lanes[2]}), count = lanes[3];
    for (const Vertex& vertex : vertices.subspan(next)) {
        bone = std::max({bone, vertex.bones[0], vertex.bones[1], vertex.bones[2]});
        count = std::max(count, vertex.bone_count);
    }
    return bone < bones && count <= 3;
}

}  // namespace mdlrt::source
