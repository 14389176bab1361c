// Most vertices lie in long runs that have the same bones. Those are taken four at a time, one in each lane, once for
// each bone. The others are taken singly, and with no branch on their bones, which a processor could not foresee.
#include "source/model/bone_boxes.hpp"

#include "draw/extent.hpp"

namespace mdlrt::source::runtime {
namespace {

constexpr std::size_t vertices_at_once = simd::Float4::size, bones_of_vertex = sizeof(Vertex::bones);

struct MeasuredBone {
    Matrix34 inverse_bind;
    detail::Columns to_bone{inverse_bind};
    detail::Extent moved;
};

/// Four vertices. `x` has each one's bones and their count, as one word, and the rest have its position.
MDLRT_ALWAYS_INLINE simd::Float4x4 load_four(const Vertex* first) noexcept {
    static_assert(offsetof(Vertex, position) == offsetof(Vertex, bones) + sizeof(float));
    const auto load = [&](int number) { return simd::load_bytes<float>(first[number].bones); };
    return simd::transpose({load(0), load(1), load(2), load(3)});
}

std::int32_t bones_word(const Vertex& vertex) noexcept {
    std::int32_t word = 0;
    std::memcpy(&word, reinterpret_cast<const std::byte*>(&vertex) + offsetof(Vertex, bones), sizeof word);
    return word;
}

bool all_have(std::int32_t word, const simd::Float4x4& four) noexcept {
    return simd::all(std::bit_cast<simd::Int4>(four.x) == simd::Int4(word));
}

/// Takes in fours for as long as they have the first vertex's bones. Returns how many vertices that was.
std::size_t measure_run(std::span<const Vertex> vertices, MeasuredBone& bone) noexcept {
    const auto spread = [&](int row) {
        const glm::vec4 each = bone.inverse_bind.rows[row];
        return simd::Float4x4{simd::Float4(each.x), simd::Float4(each.y), simd::Float4(each.z), simd::Float4(each.w)};
    };
    const simd::Float4x4 rows[] = {spread(0), spread(1), spread(2)};
    const std::int32_t word = bones_word(vertices.front());
    detail::LaneExtents moved;
    std::size_t done = 0;
    for (; done + vertices_at_once <= vertices.size(); done += vertices_at_once) {
        const simd::Float4x4 four = load_four(&vertices[done]);
        if (!all_have(word, four)) break;
        const simd::Float4 x = detail::finite_or_nan(four.y), y = detail::finite_or_nan(four.z),
                           z = detail::finite_or_nan(four.w);
        const auto along = [&](const simd::Float4x4& row) { return row.x * x + row.y * y + row.z * z; };
        moved.add(along(rows[0]), along(rows[1]), along(rows[2]));
    }
    detail::Extent whole = moved.joined();
    whole.move({bone.inverse_bind.rows[0].w, bone.inverse_bind.rows[1].w, bone.inverse_bind.rows[2].w, 0.0F});
    bone.moved.add(whole);
    return done;
}

/// A slot that is not in use goes to a spare bone, of which there is one for each slot, from `first_spare` on.
MDLRT_ALWAYS_INLINE void measure_one(const Vertex& vertex, MeasuredBone* bones, std::size_t first_spare) noexcept {
    const simd::Float4 point = detail::finite_or_nan(simd::load_bytes<float>(&vertex.position));
    const std::size_t count = vertex.bone_count, numbers[] = {vertex.bones[0], vertex.bones[1], vertex.bones[2]};
    const auto add = [&](std::size_t slot) {
        const std::size_t in_use = std::size_t{0} - std::size_t{slot < count};
        MeasuredBone& bone = bones[(numbers[slot] & in_use) | ((first_spare + slot) & ~in_use)];
        bone.moved.add(bone.to_bone * point);
    };
    add(0);
    add(1);
    add(2);
}

}  // namespace

detail::BoneBoxes measure_bones(std::span<const Bone> bones, std::span<const Vertex> vertices) {
    detail::BoneBoxes boxes;
    if (vertices.empty()) return boxes;
    std::vector<MeasuredBone> measured;
    measured.reserve(bones.size() + bones_of_vertex);
    for (const Bone& bone : bones)
        measured.push_back({std::bit_cast<Matrix34>(bone.pose_to_bone)});
    measured.resize(bones.size() + bones_of_vertex);

    while (!vertices.empty()) {
        const Vertex& first = vertices.front();
        std::size_t taken = std::min(vertices.size(), vertices_at_once);
        if (taken == vertices_at_once && all_have(bones_word(first), load_four(&first))) {
            for (const U8 bone : std::span{first.bones, first.bone_count})
                taken = measure_run(vertices, measured[bone]);
        } else {
            for (const Vertex& vertex : vertices.first(taken))
                measure_one(vertex, measured.data(), bones.size());
        }
        vertices = vertices.subspan(taken);
    }

    boxes.reserve(bones.size());
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone)
        boxes.add(bone, measured[bone].moved.bounds());
    return boxes;
}

}  // namespace mdlrt::source::runtime
