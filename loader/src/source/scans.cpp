// Each scan keeps a running maximum in every lane of a vector, and looks at the lanes once, at the end.
#include "source/scans.hpp"

#include <mdlrt/internal/simd.hpp>

namespace mdlrt::source {
namespace {

/// Loads in one turn of a loop. They are compared in pairs, so that few wait for each other.
constexpr std::size_t loads_per_turn = 4;

template <class Load>
inline auto most_in_turn(Load load) noexcept {
    static_assert(loads_per_turn == 4);
    return simd::max(simd::max(load(0), load(1)), simd::max(load(2), load(3)));
}

// SSE2 has only a signed 16-bit maximum. Flipping the top bit puts unsigned numbers in signed order, and back.
using SignedShorts = simd::Vector<std::int16_t>;

SignedShorts flip_top_bits(SignedShorts numbers) noexcept {
    return numbers ^ SignedShorts(INT16_MIN);
}

SignedShorts load_flipped(const U16& first) noexcept {
    return flip_top_bits(simd::load_bytes<std::int16_t>(&first));
}

/// How many records after its own a load reaches into, if it starts `offset` bytes into one.
template <class Record>
constexpr std::size_t overhang(std::size_t offset) noexcept {
    return (offset + simd::vector_bytes - 1) / sizeof(Record);
}

}  // namespace

unsigned largest_index(std::span<const U16> indices) noexcept {
    constexpr std::size_t step = loads_per_turn * SignedShorts::size;
    unsigned largest = 0;
    if (indices.size() < step) {
        for (const U16& index : indices)
            largest = std::max<unsigned>(largest, index);
        return largest;
    }
    const auto turn_at = [&](std::size_t first) {
        return most_in_turn([&](std::size_t k) { return load_flipped(indices[first + k * SignedShorts::size]); });
    };
    // The last turn may overlap the one before, which saves a loop for the remainder.
    SignedShorts most = turn_at(indices.size() - step);
    for (std::size_t first = 0; first + step < indices.size(); first += step)
        most = simd::max(most, turn_at(first));
    for (const std::int16_t lane : simd::lanes_of(flip_top_bits(most)))
        largest = std::max<unsigned>(largest, static_cast<std::uint16_t>(lane));
    return largest;
}

unsigned largest_mesh_vertex(std::span<const vtx::Vertex> vertices) noexcept {
    // A load from a vertex's number has that number in lane 0. The other lanes are ignored.
    constexpr std::size_t reach = loads_per_turn + overhang<vtx::Vertex>(offsetof(vtx::Vertex, mesh_vertex));
    SignedShorts most = flip_top_bits(SignedShorts(0));
    std::size_t next = 0;
    for (; next + reach <= vertices.size(); next += loads_per_turn) {
        const auto load = [&](std::size_t k) { return load_flipped(vertices[next + k].mesh_vertex); };
        most = simd::max(most, most_in_turn(load));
    }
    unsigned largest = static_cast<std::uint16_t>(simd::lanes_of(flip_top_bits(most))[0]);
    for (const vtx::Vertex& vertex : vertices.subspan(next))
        largest = std::max<unsigned>(largest, vertex.mesh_vertex);
    return largest;
}

bool all_bones_below(std::span<const Vertex> vertices, std::size_t bones) noexcept {
    // A load from a vertex's bones has them in lanes 0 to 2, and their count in lane 3.
    constexpr std::size_t slots = sizeof(Vertex::bones);
    static_assert(offsetof(Vertex, bone_count) == offsetof(Vertex, bones) + slots);
    constexpr std::size_t reach = loads_per_turn + overhang<Vertex>(offsetof(Vertex, bones));
    simd::Vector<U8> most(U8{0});
    std::size_t next = 0;
    for (; next + reach <= vertices.size(); next += loads_per_turn) {
        const auto load = [&](std::size_t k) { return simd::load_bytes<U8>(vertices[next + k].bones); };
        most = simd::max(most, most_in_turn(load));
    }
    const auto lanes = simd::lanes_of(most);
    U8 bone = std::max({lanes[0], lanes[1], lanes[2]}), count = lanes[slots];
    for (const Vertex& vertex : vertices.subspan(next)) {
        bone = std::max({bone, vertex.bones[0], vertex.bones[1], vertex.bones[2]});
        count = std::max(count, vertex.bone_count);
    }
    return bone < bones && count <= slots;
}

}  // namespace mdlrt::source
