// Four bones' transforms are transposed, so that each vector holds one component of all four. From there the usual
// scalar formulas make four matrices at once. The spare lanes of a last group follow its last bone.
#include "draw/bones.hpp"

#include "draw/extent.hpp"

namespace mdlrt::detail {
namespace {

using simd::Float4;
using simd::Float4x4;

/// Four affine matrices, one in each lane.
struct Matrices {
    Float4x4 rows[3];
};

// A position and its scale are read as one vector.
static_assert(offsetof(Transform, scale) == offsetof(Transform, position) + sizeof(glm::vec3));

/// As `to_matrix`.
MDLRT_ALWAYS_INLINE Matrices matrices_of(const Transform* pose, const std::uint32_t* nodes) noexcept {
    const Transform &a = pose[nodes[0]], &b = pose[nodes[1]], &c = pose[nodes[2]], &d = pose[nodes[3]];
    const auto place = [](const Transform& bone) { return simd::load(reinterpret_cast<const float*>(&bone)); };
    const Float4x4 p = simd::transpose({place(a), place(b), place(c), place(d)});
    const Float4x4 q = simd::transpose(
        {simd::load(a.orientation), simd::load(b.orientation), simd::load(c.orientation), simd::load(d.orientation)});
    const Float4 scale = p.w, twice = scale + scale, x = twice * q.x, y = twice * q.y, z = twice * q.z;
    const Float4 xx = x * q.x, yy = y * q.y, zz = z * q.z, xy = x * q.y, xz = x * q.z, yz = y * q.z;
    const Float4 xw = x * q.w, yw = y * q.w, zw = z * q.w;
    return {{{scale - yy - zz, xy - zw, xz + yw, p.x},
             {xy + zw, scale - xx - zz, yz - xw, p.y},
             {xz - yw, yz + xw, scale - xx - yy, p.z}}};
}

/// One row of a product, from that row of its left factor.
MDLRT_ALWAYS_INLINE Float4x4 times(const Float4x4& row, const Matrices& right) noexcept {
    Float4x4 sum = right.rows[0] * row.x + right.rows[1] * row.y + right.rows[2] * row.z;
    sum.w += row.w;
    return sum;
}

// One transform that is put outside every bone's. Each kind gives the `row` of its products with four bones.

struct OuterMatrix {
    explicit OuterMatrix(const Transform& transform) noexcept {
        const std::uint32_t itself[bones_in_group] = {};
        matrix = matrices_of(&transform, itself);
    }
    MDLRT_ALWAYS_INLINE Float4x4 row(int index, const Matrices& bones) const noexcept {
        return times(matrix.rows[index], bones);
    }

    Matrices matrix;
};

struct OuterMove {
    explicit OuterMove(const glm::vec3& by) noexcept : along{Float4(by.x), Float4(by.y), Float4(by.z)} {}
    MDLRT_ALWAYS_INLINE Float4x4 row(int index, const Matrices& bones) const noexcept {
        const Float4x4& own = bones.rows[index];
        return {own.x, own.y, own.z, own.w + along[index]};
    }

    Float4 along[3];
};

/// One row of the products of four matrices, of which this is that row, with a group's binds.
MDLRT_ALWAYS_INLINE Float4x4 times(const Float4x4& row, const float (&bind)[3][4][bones_in_group]) noexcept {
    const auto load_row = [&](int index) {
        return Float4x4{simd::load_aligned(bind[index][0]), simd::load_aligned(bind[index][1]),
                        simd::load_aligned(bind[index][2]), simd::load_aligned(bind[index][3])};
    };
    return times(row, Matrices{{load_row(0), load_row(1), load_row(2)}});
}

/// Stores one row of four matrices.
MDLRT_ALWAYS_INLINE void store_row(int index, const Float4x4& row, Matrix34* matrices) noexcept {
    const Float4x4 each = simd::transpose(row);
    simd::store(each.x, &matrices[0].rows[index].x);
    simd::store(each.y, &matrices[1].rows[index].x);
    simd::store(each.z, &matrices[2].rows[index].x);
    simd::store(each.w, &matrices[3].rows[index].x);
}

/// Takes in four turned boxes along the axis of one row of their matrices. Each reaches from its centre by its half
/// sides times the sizes of that row's entries.
template <class Boxes>
MDLRT_ALWAYS_INLINE void widen(int axis, const Float4x4& row, const Boxes& boxes, LaneExtents& extents) noexcept {
    const Float4 centre = row.x * simd::load_aligned(boxes.centre[0]) + row.y * simd::load_aligned(boxes.centre[1]) +
                          row.z * simd::load_aligned(boxes.centre[2]) + row.w;
    const Float4 reach = simd::abs(row.x) * simd::load_aligned(boxes.half[0]) +
                         simd::abs(row.y) * simd::load_aligned(boxes.half[1]) +
                         simd::abs(row.z) * simd::load_aligned(boxes.half[2]);
    // An end that has overflowed is passed over.
    extents.widen(axis, finite_or_nan(centre - reach), finite_or_nan(centre + reach));
}

/// Makes room for one more bone, and returns its lane.
template <class Group>
std::size_t add_lane(std::vector<Group>& groups, std::size_t& size, std::uint32_t node) {
    const std::size_t lane = size % bones_in_group;
    if (lane == 0) groups.emplace_back();
    ++size;
    std::fill(groups.back().nodes + lane, groups.back().nodes + bones_in_group, node);
    return lane;
}

void fill_from(std::size_t lane, float value, float (&lanes)[bones_in_group]) noexcept {
    std::fill(lanes + lane, lanes + bones_in_group, value);
}

}  // namespace

void place_nodes(const Transform& outer, std::span<const Transform> pose, std::span<const std::uint32_t> nodes,
                 std::span<Matrix34> matrices) noexcept {
    assert(nodes.size() % bones_in_group == 0 && matrices.size() >= nodes.size());
    const OuterMatrix outside{outer};
    for (std::size_t first = 0; first < nodes.size(); first += bones_in_group) {
        const Matrices own = matrices_of(pose.data(), &nodes[first]);
        store_row(0, outside.row(0, own), &matrices[first]);
        store_row(1, outside.row(1, own), &matrices[first]);
        store_row(2, outside.row(2, own), &matrices[first]);
    }
}

void Palette::add(std::uint32_t node, const Matrix34& bind) {
    const std::size_t lane = add_lane(groups_, size_, node);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column)
            groups_.back().bind[row][column][lane] = bind.rows[row][column];
    }
}

Matrix34 Palette::bind(std::size_t slot) const noexcept {
    Matrix34 matrix;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column)
            matrix.rows[row][column] = groups_[slot / bones_in_group].bind[row][column][slot % bones_in_group];
    }
    return matrix;
}

template <class Outer>
void Palette::append_under(const Outer& outer, const Transform* pose, std::vector<Matrix34>& matrices) const {
    Matrix34 four[bones_in_group];
    std::size_t left = size_;
    for (const Group& group : groups_) {
        const Matrices bones = matrices_of(pose, group.nodes);
        store_row(0, times(outer.row(0, bones), group.bind), four);
        store_row(1, times(outer.row(1, bones), group.bind), four);
        store_row(2, times(outer.row(2, bones), group.bind), four);
        for (std::size_t lane = 0; lane < bones_in_group && left != 0; ++lane, --left)
            matrices.push_back(four[lane]);
    }
}

void Palette::append(std::span<const Transform> pose, std::vector<Matrix34>& matrices) const {
    append_under(OuterMove{glm::vec3{0.0F}}, pose.data(), matrices);
}

void Palette::append_from(const Transform& frame, std::span<const Transform> pose,
                          std::vector<Matrix34>& matrices) const {
    assert(frame.scale == 1.0F);
    // A skin's node is seldom turned, which saves a product for each bone.
    if (frame.orientation == Transform{}.orientation)
        append_under(OuterMove{-frame.position}, pose.data(), matrices);
    else
        append_under(OuterMatrix{inverse(frame)}, pose.data(), matrices);
}

void BoneBoxes::add(std::uint32_t node, const Bounds& box) {
    if (box.empty()) return;
    const std::size_t lane = add_lane(groups_, size_, node);
    for (int axis = 0; axis < 3; ++axis) {
        fill_from(lane, 0.5F * box.max[axis] + 0.5F * box.min[axis], groups_.back().centre[axis]);
        fill_from(lane, 0.5F * box.max[axis] - 0.5F * box.min[axis], groups_.back().half[axis]);
    }
}

Bounds BoneBoxes::around(const Transform& outer, std::span<const Transform> pose) const noexcept {
    const OuterMatrix outside{outer};
    LaneExtents extents;
    for (const Group& group : groups_) {
        const Matrices bones = matrices_of(pose.data(), group.nodes);
        widen(0, outside.row(0, bones), group, extents);
        widen(1, outside.row(1, bones), group, extents);
        widen(2, outside.row(2, bones), group, extents);
    }
    return extents.joined().bounds();
}

}  // namespace mdlrt::detail
