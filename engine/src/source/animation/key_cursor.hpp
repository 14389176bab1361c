// Samples animations, one at a time. It remembers its place in every track and the two frames that it last decoded, so
// playing forward searches nothing and decodes each frame once. What it gives depends on the cycle alone.
#pragma once

#include "source/animation/bound_animation.hpp"

namespace mdlrt::source::runtime {

class KeyCursor {
public:
    /// Takes all the memory that it will need for any of `animations`. A bone that an animation leaves out stays as in
    /// `rest`, and so does one that has no weight, unless `weights` is empty. Borrows these two.
    KeyCursor(std::span<const BoundAnimation* const> animations, const LocalPose& rest, std::span<const float> weights);

    /// The one that it sampled last, or null.
    [[nodiscard]] const BoundAnimation* animation() const noexcept { return animation_; }
    /// Gives a frame of its own, which lasts until the next call, or else writes to `room` and gives that.
    [[nodiscard]] const LocalPose& sample(const BoundAnimation& animation, float cycle, LocalPose& room) noexcept;

private:
    /// The three run-length tracks of a bone's position or of its Euler angles.
    struct Tracks {
        const I16* offsets;
        TrackCursor cursors[3];  ///< They count from `offsets`.
        glm::vec3 base, scale;
        std::uint32_t slot;  ///< Of the first component, in a pose.
        bool is_rotation;

        void rewind() noexcept;
    };
    /// One moving bone of a frame animation.
    struct Field {
        std::uint32_t offset;
        std::uint16_t bone;
        BoneParts parts;
    };
    /// A bone whose rotation is kept in one hemisphere.
    struct Alignment {
        std::size_t bone;
        glm::quat reference;
    };

    void enter(const BoundAnimation& animation, const Piece& piece) noexcept;
    void enter_chain(const Group& group) noexcept;
    void enter_bone(const BoneTracks& link, const Bone& stored, std::size_t bone) noexcept;
    void enter_frames(const Group& group) noexcept;
    void add_tracks(const std::byte* offsets, std::size_t bone, LocalPose::Component first, const glm::vec3& base,
                    const glm::vec3& scale) noexcept;
    const LocalPose& decoded(int frame) noexcept;
    [[nodiscard]] bool animates(int bone) const noexcept {
        return bone != none && (weights_.empty() || weights_[bone] > 0.0F);
    }

    const LocalPose* rest_;
    std::span<const float> weights_;
    const BoundAnimation* animation_ = nullptr;
    const Piece* piece_ = nullptr;
    std::vector<Tracks> tracks_;
    int tracks_frame_ = 0;  ///< The last that they read.
    std::vector<Field> fields_;
    std::vector<Alignment> alignments_;
    LocalPose frames_[2];  ///< An even frame and an odd one. What is constant in a piece is written once.
    int frame_numbers_[2] = {none, none};
};

}  // namespace mdlrt::source::runtime
