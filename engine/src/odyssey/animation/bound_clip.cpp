#include "odyssey/animation/bound_clip.hpp"

#include "odyssey/animation/pairing.hpp"
#include "odyssey/animation/rotations.hpp"
#include "odyssey/linked_model.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <bitset>
#include <cmath>

namespace mdlrt::odyssey::runtime {
namespace {

int width_of(ValueKind kind) {
    switch (kind) {
    case ValueKind::scalar: return 1;
    case ValueKind::vector: return 3;
    case ValueKind::packed_quaternion:
    case ValueKind::quaternion: return 4;
    }
    return 0;
}

/// Small enough that mixing two of them cannot overflow.
bool are_usable(const F32* numbers, std::size_t count) {
    return std::all_of(numbers, numbers + count, [](float number) { return std::abs(number) <= 1e32F; });
}

class Binder {
public:
    Binder(const LinkedModel& model, const Skeleton& skeleton, float position_scale, detail::Budget budget,
           std::size_t most_rows)
        : model_(model), skeleton_(skeleton), budget_(budget), most_rows_(most_rows), moves_(model.nodes().size()) {
        clip_.position_scale = position_scale;
    }

    /// Of two controllers with one id the later wins, so they are taken from the end.
    void add_controllers(std::uint32_t node, const Node& source) {
        budget_.spend(source.controller_keys.size());
        std::bitset<controller::detonate / 4 + 1> taken;
        for (std::size_t index = source.controller_keys.size(); index-- > 0;) {
            const ControllerKey& key = source.controller_keys[index];
            const ControllerInfo* const info = find_controller(model_.node(node).type, key.id);
            if (info == nullptr || key.rows == 0 || info->width != width_of(key.kind()) || taken[info->id / 4])
                continue;
            taken[info->id / 4] = add_controller(node, source, key, target_of(node, *info));
        }
    }

    void add_morphs(std::uint32_t node, const MeshNode& source, const AnimMeshFields& fields) {
        const std::uint32_t live = as_mesh(model_.node(node))->vertex_count;
        const std::uint32_t vertices = std::min<std::uint32_t>(live, source.vertex_count);
        const auto add = [&](std::uint32_t skip, std::uint8_t width, const void* values, std::uint32_t frames) {
            if (values == nullptr || frames == 0) return;
            const auto first = static_cast<std::uint32_t>(skeleton_.first_value[node] + mesh_value_count + skip);
            clip_.morphs.push_back({{first, skeleton_.depths[node], Property::values, width},
                                    static_cast<const F32*>(values),
                                    frames,
                                    vertices,
                                    fields.sample_period});
        };
        add(0, 3, fields.positions.get(), fields.position_frames);
        add(3 * live, 2, fields.uvs.get(), fields.uv_frames);
    }

    BoundClip finish(std::string_view name) {
        if (!damaged_node_.empty())
            model_.warn("unusable-keys", "a controller of '" + std::string{name} + "' is not finite, and is left out",
                        damaged_node_);
        for (const Joint joint : skeleton_.joints) {
            moves_[joint.node] = moves_[joint.node] || moves_[joint.parent];
            if (moves_[joint.node]) clip_.moving.push_back(joint);
        }
        // Level by level, one node need not wait for the one before it.
        std::stable_sort(clip_.moving.begin(), clip_.moving.end(),
                         [&](Joint a, Joint b) { return skeleton_.depths[a.node] < skeleton_.depths[b.node]; });
        for (std::vector<Track>* const tracks : {&clip_.packed_rotations, &clip_.rotations, &clip_.others})
            sort_by_depth(*tracks);
        sort_by_depth(clip_.constants);
        sort_by_depth(clip_.morphs);
        return std::move(clip_);
    }

private:
    template <class Entry>
    static void sort_by_depth(std::vector<Entry>& entries) {
        std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
            return std::pair{a.target.depth, a.target.index} < std::pair{b.target.depth, b.target.index};
        });
        entries.shrink_to_fit();
    }

    Target target_of(std::uint32_t node, const ControllerInfo& info) const {
        Target target{node, skeleton_.depths[node], Property::position, static_cast<std::uint8_t>(info.width)};
        if (info.id == controller::orientation) {
            target.property = Property::orientation;
        } else if (info.id == controller::scale) {
            target.property = Property::scale;
        } else if (info.id != controller::position) {
            target.property = Property::values;
            target.index =
                skeleton_.first_value[node] + static_cast<std::uint32_t>(value_slot(model_.node(node).type, info.id));
        }
        return target;
    }

    bool add_controller(std::uint32_t node, const Node& source, const ControllerKey& key, const Target& target) {
        const std::size_t rows = std::min<std::size_t>(key.rows, most_rows_);
        const std::size_t words = key.words_per_row();
        const bool packed = key.kind() == ValueKind::packed_quaternion;
        budget_.spend(rows * (words + 1));

        const F32* const data = reinterpret_cast<const F32*>(source.controller_data.begin());
        Track track{data + key.first_time, data + key.first_value, static_cast<std::uint32_t>(rows - 2), target,
                    key.bezier()};
        if ((rows > 1 && !are_usable(track.times, rows)) || (!packed && !are_usable(track.values, rows * words))) {
            damaged_node_ = model_.nodes()[node].name;
            return false;
        }
        if (target.property == Property::position && key.base_field != -1) track.origin = model_.node(node).position;

        const bool repeats = std::memcmp(track.values, track.values + words, (rows - 1) * words * sizeof(F32)) == 0;
        if (rows == 1 || (repeats && !track.bezier)) {
            clip_.constants.push_back({target, first_value(track, packed)});
            return true;
        }
        track.ordered =
            std::adjacent_find(track.times, track.times + rows, std::greater_equal<float>{}) == track.times + rows;
        (packed ? clip_.packed_rotations : target.width == 4 ? clip_.rotations : clip_.others).push_back(track);
        if (target.property != Property::values) moves_[node] = true;
        return true;
    }

    glm::vec4 first_value(const Track& track, bool packed) const {
        if (packed) return unpack_rotation(*reinterpret_cast<const U32*>(track.values));
        glm::vec4 value{0.0F};
        for (int index = 0; index < track.target.width; ++index)
            value[index] = track.values[index];
        if (track.target.property != Property::position) return value;
        return {track.origin + clip_.position_scale * glm::vec3{value}, 0.0F};
    }

    const LinkedModel& model_;
    const Skeleton& skeleton_;
    detail::Budget budget_;
    std::size_t most_rows_;
    std::vector<bool> moves_;
    std::string_view damaged_node_;
    BoundClip clip_;
};

}  // namespace

std::size_t BoundClip::bytes() const noexcept {
    const auto bytes_of = [](const auto&... lists) { return ((lists.capacity() * sizeof lists[0]) + ...); };
    return sizeof(BoundClip) + bytes_of(packed_rotations, rotations, others, constants, morphs, moving);
}

BoundClip bind_animation(const LinkedModel& model, const LinkedModel& owner, const Animation& animation,
                         float position_scale) {
    detail::Budget budget = binding_budget(model, owner);
    const std::vector<Partner> partners = pair_trees(model, animation, budget);
    Binder binder{model, model.skeleton(), position_scale, budget, SIZE_MAX};
    for (std::uint32_t node = 0; node < partners.size(); ++node) {
        if (!partners[node].applies) continue;
        const Node& source = *partners[node].node;
        binder.add_controllers(node, source);
        if (source.type == NodeType::anim_mesh && model.node(node).type == NodeType::anim_mesh)
            binder.add_morphs(node, *as_mesh(source), *owner.image().fields<AnimMeshFields>(*as_mesh(source)));
    }
    return binder.finish(animation.geometry.name.get());
}

BoundClip bind_geometry(const LinkedModel& model, const Skeleton& skeleton) {
    // Only time 0 is ever sampled, and linking has counted the keys, so a few rows of each keep the work linear.
    constexpr std::size_t most_rows = 16;
    Binder binder{model, skeleton, 1.0F, {UINT64_MAX, ""}, most_rows};
    for (std::uint32_t node = 0; node < model.nodes().size(); ++node)
        binder.add_controllers(node, model.node(node));
    return binder.finish(model.name());
}

}  // namespace mdlrt::odyssey::runtime
