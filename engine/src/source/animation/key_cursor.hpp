// Samples the animations of one sequence. It remembers its place in every track and the two frames that it last
// decoded, so playing forward searches nothing and decodes each frame once. What it gives depends on the cycle alone.
#pragma once

#include "source/animation/binder.hpp"

namespace mdlrt::source::runtime {

class KeyCursor {
public:
    /// Takes all the memory that it will need. Borrows `sequence`.
    KeyCursor(const BoundClip& sequence, std::size_t bones);

    /// `animation` is one of the sequence's. Bones that have no weight in the sequence are not animated.
    void sample(const BoundAnimation& animation, float cycle, LocalPose& out) noexcept;

private:
    /// One component of a run-length animation.
    struct Channel {
        const Run* first_run;
        TrackCursor cursor;
        float base, scale;
        std::uint32_t slot;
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
    void add_channels(const std::byte* offsets, std::size_t slot, const glm::vec3& base,
                      const glm::vec3& scale) noexcept;
    void read_parts(const BoneParts& parts, const std::byte* at, std::size_t bone) noexcept;
    const LocalPose& decoded(int frame) noexcept;
    [[nodiscard]] bool animates(int bone) const noexcept { return bone != none && sequence_->weights[bone] > 0.0F; }

    const BoundClip* sequence_;
    const Piece* piece_ = nullptr;
    std::vector<Channel> channels_;
    std::vector<Field> fields_;
    std::vector<Alignment> alignments_;
    LocalPose keys_;  ///< As stored, at `keys_frame_`.
    int keys_frame_ = 0;
    LocalPose frames_[2];  ///< An even frame and an odd one.
    int frame_numbers_[2] = {none, none};
};

}  // namespace mdlrt::source::runtime
