// One animation, with all its packed data found and checked, so that evaluating it need check nothing.
// The data stays where it lies.
#pragma once

#include "source/animation/packed.hpp"
#include "source/model/virtual_model.hpp"

namespace mdlrt::source::runtime {

/// A section, or the whole of an animation that has none.
struct Piece {
    const std::byte* data = nullptr;  ///< A chain of `BoneTracks`, or a `FrameAnimation`. Null for no data.
    int frames = 1;
};

/// An `IkRule` in the model's terms.
struct BoundRule {
    std::optional<IkRuleType> type;  ///< Empty if the model cannot follow it.
    std::size_t limb = 0;
    std::size_t slot = 0;
    int bone = none;
    float height = 0.0F, floor = 0.0F, radius = 0.0F;
    Ramp ramp;
    TransformTrack errors;
    std::string_view attachment;
};

/// A `LocalHierarchy` in the model's terms.
struct Reparenting {
    std::size_t bone = 0;
    int new_parent = none;
    Ramp ramp;
    float first_frame = 0.0F;
    TransformTrack transforms;
};

/// Ground and attachment rules share their targets by slot, of which there are this many.
inline std::size_t slot_count(const VirtualModel& model) noexcept {
    constexpr std::size_t in_engine = 12;
    return std::max(model.limbs.size(), in_engine);
}

struct BoundAnimation {
    const Group* group = nullptr;
    std::uint32_t flags = 0;
    int frames = 1;
    int section_frames = 0;
    std::vector<Piece> pieces;  ///< As the file's section table, or just one.
    /// In any one piece: positions and rotations that have tracks, or bones that are stored in every frame.
    std::size_t most_moving_parts = 0;
    std::vector<BoundRule> rules;
    std::vector<Reparenting> reparentings;
    std::uint64_t work = 0;  ///< Steps that checking it took.

    /// Its pose is the same at every cycle.
    [[nodiscard]] bool is_still() const noexcept {
        return reparentings.empty() && (frames == 1 || (pieces.size() == 1 && most_moving_parts == 0));
    }
    /// The piece that holds a frame, and the frame's number within it.
    [[nodiscard]] std::pair<const Piece*, int> locate(int frame) const noexcept {
        if (section_frames == 0) return {pieces.data(), frame};
        if (frames > section_frames && frame == frames - 1) return {&pieces.back(), 0};
        return {&pieces[frame / section_frames], frame % section_frames};
    }
};

/// Reads the blocks that it needs, and throws an `Error` for anything out of range. `work` counts the steps spent on
/// the animation's file so far; records can share data, so that is held to a multiple of the file's size.
BoundAnimation bind_animation(const detail::FileCache& cache, const VirtualModel& model,
                              const Merged<Animation>& animation, std::uint64_t& work);

}  // namespace mdlrt::source::runtime
