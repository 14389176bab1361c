// A model's bones: their order, their rest pose, and the way from a local pose to model space.
#pragma once

#include "source/model/virtual_model.hpp"

namespace mdlrt::source::runtime {

class Skeleton {
public:
    /// Borrows `model`.
    explicit Skeleton(const VirtualModel& model);

    [[nodiscard]] std::size_t size() const noexcept { return parents_.size(); }
    [[nodiscard]] std::span<const std::int16_t> parents() const noexcept { return parents_; }
    [[nodiscard]] const LocalPose& rest() const noexcept { return model_.groups.front()->rest; }
    /// 1 for each bone with a fixed alignment; empty if there is none.
    [[nodiscard]] std::span<const float> keep_signs() const noexcept { return keep_signs_; }
    /// The bones that `procedural` places, in order.
    [[nodiscard]] std::span<const std::uint16_t> procedural_bones() const noexcept { return procedural_; }

    /// One bone of a local pose in model space, procedural bones aside. The identity for `none`.
    [[nodiscard]] Transform in_model(const LocalPose& pose, int bone) const noexcept;
    /// Gives a bone the local transform that puts it there.
    void place(LocalPose& pose, std::size_t bone, const Transform& in_model) const noexcept;

    /// Takes local transforms to model space, in place. `special(bone)` is asked for each of `specials`, which are in
    /// order, once all earlier bones are done; it may return that bone's model-space transform.
    template <class Special>
    void build(std::span<Transform> bones, std::span<const std::uint16_t> specials, Special special) const noexcept {
        std::size_t done = 0;
        for (const std::size_t bone : specials) {
            concatenate(parents_, done, bone, bones);
            const std::optional<Transform> placed = special(bone);
            if (placed) bones[bone] = *placed;
            done = placed ? bone + 1 : bone;
        }
        concatenate(parents_, done, size(), bones);
    }

    /// The whole way, with procedural bones. A result that is not finite gives way to the rest pose.
    void build(const LocalPose& pose, std::span<Transform> bones) const noexcept;
    void build_rest(std::span<Transform> bones) const noexcept;

    /// Where an axis-interp, quat-interp or aim-at bone goes, in the middle of a `build`. Empty for any other.
    [[nodiscard]] std::optional<Transform> procedural(std::size_t bone,
                                                      std::span<const Transform> bones) const noexcept;

private:
    const VirtualModel& model_;
    std::vector<std::int16_t> parents_;
    BoneValues keep_signs_;
    std::vector<std::uint16_t> procedural_;
};

}  // namespace mdlrt::source::runtime
