// Every bone's transform relative to its parent, kept four bones to a group so that they are blended together.
// The operations take poses of one size, and may write over an input.
#pragma once

#include <mdlrt/engine/transform.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace mdlrt::source::runtime {

/// One number for each bone, padded to a multiple of four.
using BoneValues = std::vector<float>;

constexpr std::size_t padded(std::size_t bones) noexcept {
    return (bones + 3) / 4 * 4;
}

class LocalPose {
public:
    enum Component { position_x, position_y, position_z, rotation_x, rotation_y, rotation_z, rotation_w, components };
    static constexpr std::size_t group_size = 4 * components;
    /// No unit quaternion has this w. It marks a rotation whose x, y and z are still Euler angles.
    static constexpr float euler_mark = 2.0F;

    LocalPose() = default;
    /// With no movement or rotation.
    explicit LocalPose(std::size_t bones);

    /// Takes away all movement and rotation.
    void reset() noexcept;

    /// Where a bone's component lies in `data()`.
    static constexpr std::size_t slot(std::size_t bone, std::size_t component) noexcept {
        return bone / 4 * group_size + component * 4 + bone % 4;
    }
    [[nodiscard]] float* data() noexcept { return values_.data(); }
    [[nodiscard]] const float* data() const noexcept { return values_.data(); }
    [[nodiscard]] std::size_t groups() const noexcept { return values_.size() / group_size; }

    [[nodiscard]] glm::vec3 position(std::size_t bone) const noexcept {
        const float* const x = &values_[slot(bone, position_x)];
        return {x[0], x[4], x[8]};
    }
    [[nodiscard]] glm::quat rotation(std::size_t bone) const noexcept {
        const float* const x = &values_[slot(bone, rotation_x)];
        return {x[12], glm::vec3{x[0], x[4], x[8]}};
    }
    [[nodiscard]] Transform get(std::size_t bone) const noexcept { return {position(bone), 1.0F, rotation(bone)}; }

    void set_position(std::size_t bone, const glm::vec3& to) noexcept {
        float* const x = &values_[slot(bone, position_x)];
        x[0] = to.x, x[4] = to.y, x[8] = to.z;
    }
    void set_rotation(std::size_t bone, const glm::quat& to) noexcept {
        float* const x = &values_[slot(bone, rotation_x)];
        x[0] = to.x, x[4] = to.y, x[8] = to.z, x[12] = to.w;
    }
    /// A pose has no scale.
    void set(std::size_t bone, const Transform& to) noexcept {
        set_position(bone, to.position);
        set_rotation(bone, to.orientation);
    }

private:
    std::vector<float> values_;
};

/// Copies `keys`, making quaternions of the rotations that have `LocalPose::euler_mark`.
void resolve_eulers(const LocalPose& keys, LocalPose& out) noexcept;

/// Interpolates linearly, with normalised rotations. Rotations take the short way round, except for bones whose
/// entry in `keep_signs`, which may be empty, is not 0.
void mix(const LocalPose& from, const LocalPose& to, float t, std::span<const float> keep_signs,
         LocalPose& out) noexcept;

enum class Merge {
    replace,       ///< Spherical interpolation towards the layer.
    delta_before,  ///< The layer's rotation multiplies on the left, and its position is added.
    delta_after,   ///< Likewise, on the right.
};

/// Merges `layer` into `pose`, each bone by `weight` times its own.
void merge(Merge how, const LocalPose& layer, float weight, std::span<const float> weights,
           std::span<const float> keep_signs, LocalPose& pose) noexcept;

/// Writes the first `out.size()` bones as transforms, still relative to their parents.
void unpack(const LocalPose& pose, std::span<Transform> out) noexcept;

/// Takes the bones from `first` up to `last` from their parent's space to the model's, where all before them are.
void concatenate(std::span<const std::int16_t> parents, std::size_t first, std::size_t last,
                 std::span<Transform> bones) noexcept;

[[nodiscard]] bool all_finite(std::span<const Transform> bones) noexcept;

}  // namespace mdlrt::source::runtime
