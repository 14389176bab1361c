#include "source/animation/bound_animation.hpp"

#include "library/file_cache.hpp"

#include <mdlrt/internal/budget.hpp>

#include <fmt/format.h>

#include <cassert>

namespace mdlrt::source::runtime {
namespace {

constexpr int most_records = 256;  // IK rules, or local hierarchy records, of one animation.
/// Checking a file's animations may take this many steps for each of its bytes, and some more. A step is a run, a link,
/// or `bytes_per_step` of a record.
constexpr std::uint64_t steps_per_byte = 8, spare_steps = 1 << 20, bytes_per_step = 8;
constexpr float largest_search = 1e6F;  // Of a rule's height and radius.
constexpr float longest_ramp = 2.0F;    // In cycles: it may start late in one lap and end late in the next.

/// A position in a storage. It may lie outside, until `Checker::need` has passed it.
struct Spot {
    Storage storage;
    std::int64_t offset = 0;

    Spot operator+(std::int64_t bytes) const noexcept { return {storage, offset + bytes}; }
};

/// Walks all that a `KeyCursor` or a `TransformTrack` could read of one animation.
class Checker {
public:
    Checker(const detail::FileCache& cache, const VirtualModel& model, const Merged<Animation>& animation,
            std::uint64_t& work)
        : cache_(cache), model_(model), record_(*animation.record), group_(*animation.group), file_(*group_.file),
          work_(work) {
        bound_.group = &group_;
        bound_.flags = record_.flags;
        bound_.frames = std::max<int>(record_.frame_count, 1);
        bound_.section_frames = record_.sections().empty() ? 0 : record_.section_frames.get();
    }

    BoundAnimation bind() && {
        // Blocks are read before any work is counted, so that trying a missing file again costs nothing.
        const std::vector<std::optional<Spot>> spots = find_pieces();
        const std::optional<Spot> rules = find_rules();
        const std::optional<Spot> hierarchy = record_.local_hierarchy_count > 0 && record_.local_hierarchy_offset != 0
                                                  ? find(record_.data.block, record_.local_hierarchy_offset)
                                                  : std::nullopt;
        const std::uint64_t allowed = steps_per_byte * (file_.image().mdl().size() + file_.block_bytes()) + spare_steps;
        assert(work_ <= allowed && "a file only gains blocks");
        budget_ = detail::Budget{allowed - work_};

        bound_.pieces.reserve(spots.size());
        for (const std::optional<Spot>& spot : spots)
            bound_.pieces.push_back(check_piece(spot, frames_in(bound_.pieces.size(), spots.size())));
        for (int index = 0; rules && index < count_of(record_.ik_rule_count, "IK rules"); ++index)
            bound_.rules.push_back(check_rule(*rules + index * std::int64_t{sizeof(IkRule)}));
        for (int index = 0; hierarchy && index < count_of(record_.local_hierarchy_count, "reparented bones"); ++index)
            check_reparenting(*hierarchy + index * std::int64_t{sizeof(LocalHierarchy)});
        return std::move(bound_);
    }

private:
    [[noreturn]] void refuse(ErrorCode code, const Spot& spot, const char* field, std::string_view why) const {
        const std::int64_t inside = std::clamp<std::int64_t>(spot.offset, 0, std::ssize(spot.storage.bytes));
        throw Error{code, std::string{spot.storage.origin}, fmt::format("in animation '{}': {}", record_.name(), why),
                    field, spot.storage.file_offset + inside};
    }

    Spot own_spot() const {
        return {file_.storage(cache_, 0), static_cast<std::int64_t>(file_.image().file_offset(&record_))};
    }

    [[noreturn]] void refuse_range(const Storage& storage, std::int64_t at, const char* field,
                                   std::int64_t bytes) const {
        refuse(ErrorCode::out_of_bounds, {storage, at}, field,
               fmt::format("needs {} bytes at {}, in data of {} bytes", bytes, at, storage.bytes.size()));
    }

    template <class T>
    const T* need_at(const Storage& storage, std::int64_t at, const char* field, std::int64_t count = 1) const {
        const std::int64_t bytes = count * std::int64_t{sizeof(T)};
        if (at < 0 || bytes > std::ssize(storage.bytes) - at) refuse_range(storage, at, field, bytes);
        return at_offset<T>(storage.bytes.data(), static_cast<std::ptrdiff_t>(at));
    }

    template <class T>
    const T* need(const Spot& spot, const char* field, std::int64_t count = 1) const {
        return need_at<T>(spot.storage, spot.offset, field, count);
    }

    void spend(std::uint64_t steps) {
        if (!budget_.try_spend(steps)) {
            refuse(ErrorCode::limit_exceeded, own_spot(), "animation.data",
                   "the file's animations share so much data that checking them passes the work limit");
        }
        bound_.work += steps;
        work_ += steps;
    }

    int count_of(int count, std::string_view what) const {
        if (count <= most_records) return count;
        refuse(ErrorCode::limit_exceeded, own_spot(), "animation",
               fmt::format("has {} {}, past the limit of {}", count, what, most_records));
    }

    std::optional<Spot> find(int block, std::int64_t offset) const {
        if (block == none) return std::nullopt;
        return block == 0 ? own_spot() + offset : Spot{file_.storage(cache_, block), offset};
    }

    /// 0 for an entry of the section table that no frame leads to.
    int frames_in(std::size_t piece, std::size_t pieces) const noexcept {
        const std::int64_t frames = bound_.frames, length = bound_.section_frames;
        if (length == 0 || frames <= length) return piece == 0 ? bound_.frames : 0;
        if (piece + 1 == pieces) return 1;
        const std::int64_t left = frames - static_cast<std::int64_t>(piece) * length;
        return left > 1 ? static_cast<int>(std::min(left, length + 1)) : 0;
    }

    std::vector<std::optional<Spot>> find_pieces() const {
        const auto sections = record_.sections();
        if (sections.empty()) {
            const bool has_data = record_.frame_count > 0 && (record_.data.block != 0 || record_.data.offset != 0);
            return {has_data ? find(record_.data.block, record_.data.offset) : std::nullopt};
        }
        // Two animations can share one table, whose offsets then count from the other's record.
        const auto is_resident = [](const Location& location) { return location.block == 0; };
        const Spot own_data = own_spot() + record_.data.offset;
        const bool rebased = is_resident(record_.data) && std::all_of(sections.begin(), sections.end(), is_resident) &&
                             record_.data.offset != 0 && own_data.offset > 0 &&
                             own_data.offset < std::ssize(own_data.storage.bytes);
        const std::int64_t shift = rebased ? std::int64_t{record_.data.offset} - sections.front().offset : 0;

        std::vector<std::optional<Spot>> spots(sections.size());
        for (std::size_t index = 0; index < sections.size(); ++index) {
            if (frames_in(index, sections.size()) > 0)
                spots[index] = find(sections[index].block, sections[index].offset + shift);
        }
        return spots;
    }

    std::optional<Spot> find_rules() const {
        if (record_.ik_rule_count <= 0 || model_.limbs.empty()) return std::nullopt;
        if (record_.ik_rules_offset != 0) return find(0, record_.ik_rules_offset);
        if (record_.block_ik_rules_offset == 0) return std::nullopt;
        return find(record_.data.block, record_.block_ik_rules_offset);
    }

    Piece check_piece(const std::optional<Spot>& spot, int frames) {
        spend(1);
        if (!spot) return {nullptr, frames};
        const std::size_t moving =
            bound_.flags & clip_flag::frame_animation ? check_frames(*spot, frames) : check_chain(*spot, frames);
        bound_.most_moving_parts = std::max(bound_.most_moving_parts, moving);
        return {need<std::byte>(*spot, "animation.data"), frames};
    }

    /// Follows the runs exactly as far as a `TrackCursor` can, and returns how many there are.
    std::uint64_t check_track(const Storage& storage, std::int64_t at, int frames) const {
        const auto size_with = [](std::size_t values) {
            return static_cast<std::int64_t>(sizeof(Run) + sizeof(I16) * values);
        };
        std::uint64_t runs = 0;
        for (std::int64_t covered = 0; covered < frames; ++runs) {
            const Run& run = *need_at<Run>(storage, at, "animation.track");
            if (run.total == 0) break;
            need_at<std::byte>(storage, at, "animation.track", size_with(std::min(run.valid, run.total)));
            covered += run.total;
            at += size_with(run.valid);
        }
        return runs;
    }

    /// The offsets count from `base`.
    void check_tracks(const Storage& storage, std::int64_t base, std::span<const I16> offsets, int frames) {
        std::uint64_t runs = 0;
        for (const std::int16_t offset : offsets) {
            if (offset > 0) runs += check_track(storage, base + offset, frames);
        }
        spend(runs);
    }

    /// Returns how many positions and rotations have tracks.
    std::size_t check_chain(const Spot& start, int frames) {
        constexpr const char* field = "animation.bone_tracks";
        const Storage& storage = start.storage;
        std::size_t tracks = 0;
        std::int64_t at = start.offset;
        for (int previous = none;;) {
            spend(1);
            const BoneTracks& link = *need_at<BoneTracks>(storage, at, field);
            if (link.bone == BoneTracks::no_bone || link.bone >= group_.bones.size()) return tracks;
            if (link.bone <= previous)
                refuse(ErrorCode::malformed, {storage, at}, field, "its bones are not in rising order");
            previous = link.bone;

            const auto check_part = [&](Packing packing, std::int64_t part) {
                const auto words = static_cast<std::int64_t>(size_of(packing) / 2);
                const I16* const offsets = need_at<I16>(storage, part, field, words);
                if (packing == Packing::tracks) {
                    check_tracks(storage, part, {offsets, 3}, frames);
                    ++tracks;
                }
                return part + 2 * words;
            };
            const BoneParts parts = BoneParts::of_tracks(link.flags);
            check_part(parts.position, check_part(parts.rotation, at + std::int64_t{sizeof link}));
            if (link.next == 0) return tracks;
            at += link.next;
        }
    }

    /// Returns how many bones are stored in every frame.
    std::size_t check_frames(const Spot& spot, int frames) {
        const FrameAnimation& header = *need<FrameAnimation>(spot, "animation.frame_header");
        const std::size_t bones = group_.bones.size();
        spend(bones / bytes_per_step);
        std::int64_t constants = 0, each_frame = 0;
        std::size_t moving = 0;
        for (const U8 flags : std::span{need<U8>(spot + sizeof header, "animation.bone_flags", bones), bones}) {
            const std::size_t size = BoneParts::of_frames(flags).size();
            constants += static_cast<std::int64_t>(BoneParts::of_constants(flags).size());
            each_frame += static_cast<std::int64_t>(size);
            moving += size != 0;
        }
        if (constants != 0) need<std::byte>(spot + header.constants_offset, "animation.constants", constants);
        if (each_frame == 0) return 0;
        if (header.frame_size < each_frame)
            refuse(ErrorCode::malformed, spot, "animation.frame_size", "a frame is smaller than its bones need");
        need<std::byte>(spot + header.frames_offset, "animation.frames",
                        std::int64_t{header.frame_size} * (frames - 1) + each_frame);
        return moving;
    }

    /// Such a track has a sample for each frame of its ramp, and none beyond.
    int frames_under(const Ramp& ramp) const noexcept {
        const float span = static_cast<float>(bound_.frames - 1) * bounded(ramp.end - ramp.start, 0.0F, longest_ramp);
        constexpr float rounding = 0.01F;  // Ramps begin and end on frames, but are stored as cycles.
        return 1 + static_cast<int>(detail::index_from(span + rounding, SIZE_MAX));
    }

    TransformTrack check_packed(const Spot& record, int offset, const Ramp& ramp) {
        if (offset == 0) return {};
        const PackedTransforms* const packed = need<PackedTransforms>(record + offset, "animation.packed_transforms");
        check_tracks(record.storage, record.offset + offset, packed->offsets, frames_under(ramp));
        return {packed, nullptr, frames_under(ramp)};
    }

    std::string_view check_text(const Spot& record, int offset) const {
        if (offset == 0) return {};
        const Spot spot = record + offset;
        const char* const text = need<char>(spot, "ik_rule.attachment");
        const auto room = std::min<std::int64_t>(std::ssize(spot.storage.bytes) - spot.offset, max_name_length);
        return {text, std::find(text, text + room, '\0')};
    }

    BoundRule check_rule(const Spot& spot) {
        spend(sizeof(IkRule) / bytes_per_step);
        const IkRule& record = *need<IkRule>(spot, "animation.ik_rules");
        const IkRuleType type = record.type;
        BoundRule rule{.limb = static_cast<std::size_t>(record.chain),
                       .slot = static_cast<std::size_t>(record.slot),
                       .bone = Group::lookup(group_.bones, record.bone),
                       .height = bounded(record.height, 0.0F, largest_search),
                       .floor = finite_or(record.floor, 0.0F),
                       .radius = bounded(record.radius, 0.0F, largest_search),
                       .ramp = Ramp::of(record.envelope)};
        // An included animation may well have been made for a model with other chains and bones.
        const bool has_limb = rule.limb < model_.limbs.size() && model_.limbs[rule.limb].usable;
        const bool has_target =
            type == IkRuleType::self ? rule.bone != none || record.bone == none : rule.slot < slot_count(model_);
        if (!has_limb || !has_target) return rule;

        if (type == IkRuleType::release || type == IkRuleType::unlatch) {
            rule.type = type;
        } else if (type == IkRuleType::self || type == IkRuleType::ground || type == IkRuleType::attachment) {
            const int frames = frames_under(rule.ramp);
            rule.errors =
                record.errors
                    ? TransformTrack{nullptr,
                                     need<TransformSample>(spot + record.errors.offset, "ik_rule.errors", frames),
                                     frames}
                    : check_packed(spot, record.packed_errors.offset, rule.ramp);
            if (record.errors || record.packed_errors) rule.type = type;
            if (type == IkRuleType::attachment) rule.attachment = check_text(spot, record.attachment.offset);
        }
        return rule;
    }

    void check_reparenting(const Spot& spot) {
        spend(sizeof(LocalHierarchy) / bytes_per_step);
        const LocalHierarchy& record = *need<LocalHierarchy>(spot, "animation.local_hierarchy");
        const auto bones = std::ssize(group_.bones);
        if (record.bone < 0 || record.bone >= bones || record.new_parent < none || record.new_parent >= bones)
            refuse(ErrorCode::bad_index, spot, "local_hierarchy.bone", "names a bone that the file does not have");
        const int bone = group_.bones[record.bone], parent = Group::lookup(group_.bones, record.new_parent);
        if (bone == none || (parent == none && record.new_parent != none)) return;
        const Ramp ramp = Ramp::of(record.envelope);
        bound_.reparentings.push_back({static_cast<std::size_t>(bone), parent, ramp,
                                       static_cast<float>(record.first_frame),
                                       check_packed(spot, record.transforms.offset, ramp)});
    }

    const detail::FileCache& cache_;
    const VirtualModel& model_;
    const Animation& record_;
    const Group& group_;
    const StudioFile& file_;
    std::uint64_t& work_;
    detail::Budget budget_{0};
    BoundAnimation bound_;
};

}  // namespace

BoundAnimation bind_animation(const detail::FileCache& cache, const VirtualModel& model,
                              const Merged<Animation>& animation, std::uint64_t& work) {
    return Checker{cache, model, animation, work}.bind();
}

}  // namespace mdlrt::source::runtime
