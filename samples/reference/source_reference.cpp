#include "reference/source_reference.hpp"

#include <glm/gtc/packing.hpp>
#include <glm/gtc/quaternion.hpp>

#include <utility>

namespace mdlrt::reference {
namespace {

using namespace source;

/// A frame, and how far the time is towards the next.
struct Moment {
    int frame = 0;
    float fraction = 0.0F;

    /// The engine does not read the next frame for less.
    [[nodiscard]] bool is_between() const { return fraction > 0.001F; }
};

float track_value(const Run* run, int frame) {
    while (run->total != 0 && frame >= run->total) {
        frame -= run->total;
        run += 1 + run->valid;
    }
    return run->total == 0 ? 0.0F : static_cast<float>(*at_offset<I16>(run, 2 * std::min<int>(frame + 1, run->valid)));
}

glm::vec3 track_values(const I16* offsets, int frame) {
    glm::vec3 values{0.0F};
    for (int axis = 0; axis < 3; ++axis) {
        if (offsets[axis] > 0) values[axis] = track_value(at_offset<Run>(offsets, offsets[axis]), frame);
    }
    return values;
}

glm::quat with_w(const glm::vec3& xyz, bool negative) {
    const float w = std::sqrt(std::max(0.0F, 1.0F - glm::dot(xyz, xyz)));
    return {negative ? -w : w, xyz};
}

/// `wide` is the divisor of x and y, and `narrow` that of z.
glm::quat rotation48(const U16* words, float wide, float narrow) {
    const glm::vec3 steps{words[0] - 32768, words[1] - 32768, (words[2] & 0x7FFF) - 16384};
    return with_w(steps / glm::vec3{wide, wide, narrow}, words[2] >= 0x8000);
}

/// Three components in a row, from the one that the top bits of the first two words number. The fourth follows them.
glm::quat rotation48s(const U16* words) {
    const glm::vec3 steps{words[0] & 0x7FFF, words[1] & 0x7FFF, words[2] & 0x7FFF};
    const glm::quat stored = with_w((steps - 16384.0F) / 23168.0F, words[2] >= 0x8000);
    std::array xyzw{stored.x, stored.y, stored.z, stored.w};
    std::rotate(xyzw.begin(), xyzw.end() - (words[0] >> 15) * 2 - (words[1] >> 15), xyzw.end());
    return {xyzw[3], glm::vec3{xyzw[0], xyzw[1], xyzw[2]}};
}

glm::vec3 position48(const U16* halves) {
    return {glm::unpackHalf1x16(halves[0]), glm::unpackHalf1x16(halves[1]), glm::unpackHalf1x16(halves[2])};
}

glm::quat mixed(const glm::quat& before, const glm::quat& after, float fraction) {
    return glm::normalize(before * (1 - fraction) + (glm::dot(before, after) < 0 ? -after : after) * fraction);
}

glm::quat rotation_of(const BoneTracks& link, const Bone& bone, Moment at) {
    const bool delta = (link.flags & track_flag::delta) != 0;
    if (link.flags & track_flag::constant_rotation48)
        return rotation48(at_offset<U16>(&link, sizeof link), 32768, 16384);
    if (link.flags & track_flag::constant_rotation64) {
        const std::uint64_t bits = *at_offset<Unaligned<std::uint64_t>>(&link, sizeof link);
        const glm::vec3 steps{bits & 0x1FFFFF, bits >> 21 & 0x1FFFFF, bits >> 42 & 0x1FFFFF};
        return with_w((steps - 1048576.0F) / 1048576.5F, bits >> 63 != 0);
    }
    if (!(link.flags & track_flag::rotation_tracks)) return delta ? Transform{}.orientation : bone.rotation.get();

    const auto key = [&](int frame) {
        const glm::vec3 angles = track_values(at_offset<I16>(&link, sizeof link), frame) * bone.rotation_scale.get();
        return glm::quat{delta ? angles : angles + bone.euler.get()};
    };
    return at.is_between() ? mixed(key(at.frame), key(at.frame + 1), at.fraction) : key(at.frame);
}

glm::vec3 position_of(const BoneTracks& link, const Bone& bone, Moment at) {
    const int rotation_bytes = link.flags & track_flag::constant_rotation64                                   ? 8
                               : link.flags & (track_flag::constant_rotation48 | track_flag::rotation_tracks) ? 6
                                                                                                              : 0;
    const void* const data = at_offset<std::byte>(&link + 1, rotation_bytes);
    if (link.flags & track_flag::constant_position) return position48(static_cast<const U16*>(data));
    const glm::vec3 base = link.flags & track_flag::delta ? glm::vec3{0.0F} : bone.position.get();
    if (!(link.flags & track_flag::position_tracks)) return base;

    glm::vec3 steps = track_values(static_cast<const I16*>(data), at.frame);
    if (at.is_between())
        steps = glm::mix(steps, track_values(static_cast<const I16*>(data), at.frame + 1), at.fraction);
    return base + steps * bone.position_scale.get();
}

/// Walks a frame animation's constants and one of its frames, bone by bone.
class FrameReader {
public:
    FrameReader(const FrameAnimation& header, int frame)
        : flags_(at_offset<U8>(&header, sizeof header)), constants_(at_offset<U16>(&header, header.constants_offset)),
          frame_(at_offset<U16>(&header, header.frames_offset + std::ptrdiff_t{header.frame_size} * frame)) {}

    /// `local` gives what is not stored.
    Transform next_bone(Transform local) {
        const std::uint8_t flags = *flags_++;
        read(constants_, flags,
             {frame_flag::constant_rotation48, frame_flag::constant_rotation48s, frame_flag::constant_position48,
              frame_flag::constant_position96},
             local);
        read(frame_, flags,
             {frame_flag::rotation48, frame_flag::rotation48s, frame_flag::position48, frame_flag::position96}, local);
        return local;
    }

private:
    struct Bits {
        std::uint8_t rotation48, rotation48s, position48, position96;
    };

    static void read(const U16*& words, std::uint8_t flags, const Bits& bits, Transform& local) {
        const auto take = [&](int count) { return std::exchange(words, words + count); };
        if (flags & bits.rotation48)
            local.orientation = rotation48(take(3), 32768.5F, 16384.5F);
        else if (flags & bits.rotation48s)
            local.orientation = rotation48s(take(3));
        if (flags & bits.position48)
            local.position = position48(take(3));
        else if (flags & bits.position96)
            local.position = *at_offset<Vec3>(take(6), 0);
    }

    const U8* flags_;
    const U16 *constants_, *frame_;
};

/// Finds the data that holds a frame, and makes the frame count from its start.
const std::byte* piece_for(const Animation& animation, int& frame) {
    const auto sections = animation.sections();
    if (sections.empty()) return at_offset<std::byte>(&animation, animation.data.offset);
    const bool is_last = animation.frame_count > animation.section_frames && frame == animation.frame_count - 1;
    const Location& section = is_last ? sections.back() : sections[frame / animation.section_frames];
    frame = is_last ? 0 : frame % animation.section_frames;
    return at_offset<std::byte>(&animation, section.offset);
}

bool is_plain(const Animation& animation) {
    const auto sections = animation.sections();
    const auto is_resident = [](const Location& location) { return location.block == 0; };
    const std::uint32_t unusual = clip_flag::delta | clip_flag::all_zeros;
    return (animation.flags & unusual) == 0 && animation.frame_count > 0 && animation.local_hierarchy_count == 0 &&
           animation.fps > 0.0F && is_resident(animation.data) && animation.data.offset != 0 &&
           std::all_of(sections.begin(), sections.end(), is_resident) &&
           (sections.empty() || sections.front().offset == animation.data.offset.get());
}

}  // namespace

std::optional<SourceEvaluator> SourceEvaluator::create(const mdlrt::Model& model, std::string_view clip) {
    const auto* const studio = model.as<source::Model>();
    const std::optional<std::size_t> index = model.find_clip(clip);
    // Binding is what checks the packed data.
    if (studio == nullptr || !index || !model.bind(clip)) return std::nullopt;
    const Header& header = studio->image().header();
    if (*index >= header.sequences.size()) return std::nullopt;

    const Sequence& sequence = header.sequences()[*index];
    const std::uint32_t unusual = clip_flag::delta | clip_flag::world | clip_flag::realtime | clip_flag::cycle_pose |
                                  clip_flag::forward_declaration;
    if (sequence.flags & unusual || sequence.layers.size() != 0 || sequence.animations().size() != 1)
        return std::nullopt;
    const auto number = static_cast<std::size_t>(sequence.animations().front().get());
    if (number >= header.animations.size() || !is_plain(header.animations()[number])) return std::nullopt;
    for (const Bone& bone : header.bones()) {
        if (bone.procedure != Procedure::none && bone.procedure != Procedure::jiggle) return std::nullopt;
    }
    const auto weights = header.weights(sequence);
    if (std::any_of(weights.begin(), weights.end(), [](float weight) { return !(weight > 0.0F); })) return std::nullopt;
    return SourceEvaluator{header, sequence, header.animations()[number]};
}

void SourceEvaluator::sample(float seconds, std::span<Transform> pose) const {
    const auto last = static_cast<float>(std::min(animation_->frame_count - 1, 1 << 24));
    const float position = seconds * animation_->fps > 0.0F ? std::min(seconds * animation_->fps, last) : 0.0F;
    Moment at{static_cast<int>(position), position - std::floor(position)};
    const std::byte* const piece = piece_for(*animation_, at.frame);

    const auto bones = header_->bones();
    const auto weights = header_->weights(*sequence_);
    const auto rest = [&](std::size_t bone) {
        return Transform{bones[bone].position, 1.0F, bones[bone].rotation.get()};
    };
    const auto place = [&](std::size_t bone, Transform local) {
        if (const float weight = weights.empty() ? 1.0F : weights[bone].get(); weight != 1.0F) {
            local = {glm::mix(rest(bone).position, local.position, weight), 1.0F,
                     glm::slerp(rest(bone).orientation, local.orientation, weight)};
        }
        pose[bone] = bones[bone].parent < 0 ? local : pose[bones[bone].parent] * local;
    };

    if (animation_->flags & clip_flag::frame_animation) {
        const FrameAnimation& header = *at_offset<FrameAnimation>(piece, 0);
        FrameReader first{header, at.frame}, second{header, at.is_between() ? at.frame + 1 : at.frame};
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            const Transform before = first.next_bone(rest(bone)), after = second.next_bone(rest(bone));
            place(bone, {glm::mix(before.position, after.position, at.fraction), 1.0F,
                         mixed(before.orientation, after.orientation, at.fraction)});
        }
        return;
    }
    const auto* link = at_offset<BoneTracks>(piece, 0);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (link == nullptr || link->bone != bone || link->bone == BoneTracks::no_bone) {
            place(bone, rest(bone));
            continue;
        }
        place(bone, {position_of(*link, bones[bone], at), 1.0F, rotation_of(*link, bones[bone], at)});
        link = link->next != 0 ? at_offset<BoneTracks>(link, link->next) : nullptr;
    }
}

}  // namespace mdlrt::reference
