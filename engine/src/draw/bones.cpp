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
MDLRT_ALWAYS_INLINE Matrices matrices_of(const Transform* pose, const std::uint32_t (&nodes)[bones_in_group]) noexcept {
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

/// One transform that is put outside every bone's. It is often a mere move, which saves a product.
class Outer {
public:
    explicit Outer(const Transform& transform) noexcept
        : only_moves_(transform.scale == 1.0F && transform.orientation == Transform{}.orientation) {
        const Matrix34 matrix = to_matrix(transform);
        for (int row = 0; row < 3; ++row) {
            const glm::vec4& by = matrix.rows[row];
            matrix_.rows[row] = {Float4(by.x), Float4(by.y), Float4(by.z), Float4(by.w)};
        }
    }

    /// One row of the products with four bones.
    MDLRT_ALWAYS_INLINE Float4x4 row(int index, const Matrices& bones) const noexcept {
        if (!only_moves_) return times(matrix_.rows[index], bones);
        const Float4x4& own = bones.rows[index];
        return {own.x, own.y, own.z, own.w + matrix_.rows[index].w};
    }

private:
    Matrices matrix_;
    bool only_moves_;
};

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

void Palette::add(std::uint32_t node, const Matrix34& bind) {
    const std::size_t lane = add_lane(groups_, size_, node);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column)
            groups_.back().bind[row][column][lane] = bind.rows[row][column];
    }
}

void Palette::write(const Transform& outer, std::span<const Transform> pose,
                    std::span<Matrix34> matrices) const noexcept {
    assert(matrices.size() == size_);
    const Outer outside{outer};
    Matrix34* next = matrices.data();
    std::size_t left = size_;
    for (const Group& group : groups_) {
        const Matrices bones = matrices_of(pose.data(), group.nodes);
        // A spare lane is stored first, over the last slot, which its own lane then puts right.
        const std::size_t last = std::min(left, bones_in_group) - 1;
        Matrix34 &second = next[std::min<std::size_t>(1, last)], &third = next[std::min<std::size_t>(2, last)];
        const auto write_row = [&](int index) {
            const Float4x4 row = outside.row(index, bones);
            const auto column = [&](int at) {
                return row.x * simd::load_aligned(group.bind[0][at]) + row.y * simd::load_aligned(group.bind[1][at]) +
                       row.z * simd::load_aligned(group.bind[2][at]);
            };
            const Float4x4 each = simd::transpose({column(0), column(1), column(2), column(3) + row.w});
            simd::store(each.w, &next[last].rows[index].x);
            simd::store(each.z, &third.rows[index].x);
            simd::store(each.y, &second.rows[index].x);
            simd::store(each.x, &next->rows[index].x);
        };
        write_row(0);
        write_row(1);
        write_row(2);
        next += last + 1;
        left -= last + 1;
    }
}

void BoneBoxes::add(std::uint32_t node, const Bounds& box) {
    if (box.empty()) return;
    const std::size_t lane = add_lane(groups_, size_, node);
    for (int axis = 0; axis < 3; ++axis) {
        fill_from(lane, 0.5F * box.max[axis] + 0.5F * box.min[axis], groups_.back().centre[axis]);
        fill_from(lane, 0.5F * box.max[axis] - 0.5F * box.min[axis], groups_.back().half[axis]);
    }
}

/// A turned box reaches from its centre, along each axis, by its half sides times the sizes of that row's entries.
Bounds BoneBoxes::around(const Transform& outer, std::span<const Transform> pose) const noexcept {
    const Outer outside{outer};
    const Float4 largest(std::numeric_limits<float>::max());
    Float4 low[3] = {largest, largest, largest}, high[3] = {-largest, -largest, -largest};
    for (const Group& group : groups_) {
        const Matrices bones = matrices_of(pose.data(), group.nodes);
        const auto add_axis = [&](int axis) {
            const Float4x4 row = outside.row(axis, bones);
            const Float4 centre = row.x * simd::load_aligned(group.centre[0]) +
                                  row.y * simd::load_aligned(group.centre[1]) +
                                  row.z * simd::load_aligned(group.centre[2]) + row.w;
            const Float4 reach = simd::abs(row.x) * simd::load_aligned(group.half[0]) +
                                 simd::abs(row.y) * simd::load_aligned(group.half[1]) +
                                 simd::abs(row.z) * simd::load_aligned(group.half[2]);
            // An end that has overflowed becomes NaN, which `min` and `max` pass over.
            const auto finite = [](Float4 end) { return end + end * Float4(0.0F); };
            low[axis] = simd::min(finite(centre - reach), low[axis]);
            high[axis] = simd::max(finite(centre + reach), high[axis]);
        };
        add_axis(0);
        add_axis(1);
        add_axis(2);
    }

    const Float4x4 lows = simd::transpose({low[0], low[1], low[2], Float4(0.0F)});
    const Float4x4 highs = simd::transpose({high[0], high[1], high[2], Float4(0.0F)});
    Extent extent;
    extent.add(lows.x, highs.x);
    extent.add(lows.y, highs.y);
    extent.add(lows.z, highs.z);
    extent.add(lows.w, highs.w);
    return extent.bounds();
}

}  // namespace mdlrt::detail
