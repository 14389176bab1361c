#include "odyssey/animation/bound_clip.hpp"

#include "odyssey/animation/pairing.hpp"
#include "odyssey/model/controllers.hpp"

namespace mdlrt::odyssey::runtime {
namespace {

std::vector<TrackGroup> group_tracks(std::span<const Track> tracks) {
    constexpr std::size_t lanes = TrackGroup::lanes;
    std::vector<TrackGroup> groups((tracks.size() + lanes - 1) / lanes);
    for (std::size_t index = 0; index < lanes * groups.size(); ++index) {
        const std::size_t number = std::min(index, tracks.size() - 1);
        const Track& track = tracks[number];
        TrackGroup& group = groups[index / lanes];
        const std::size_t lane = index % lanes;
        group.tracks[lane] = static_cast<std::uint32_t>(number);
        group.times[lane] = track.times;
        group.values[lane] = track.values;
        group.nodes[lane] = track.target.index;
        group.first_time[lane] = track.times[0];
        group.last_time[lane] = track.times[track.last + 1];
        group.steps = group.steps && track.ordered;
    }
    return groups;
}

/// Sorts each controller into a constant, which is applied once, or a track, which is sampled, and notes the nodes that
/// tracks move, so that a frame need compose no others.
class Binder {
public:
    Binder(const NodeTable& nodes, const Skeleton& skeleton, float position_scale, detail::Budget& budget)
        : nodes_(nodes), skeleton_(skeleton), budget_(budget), moves_(nodes.size()) {
        clip_.position_scale = position_scale;
    }

    void add_controllers(std::uint32_t node, const Node& source) {
        budget_.spend(source.controller_keys.size());
        for_each_controller(source, nodes_.record(node).type,
                            [&](const ControllerKey& key, const ControllerInfo& info) {
                                return add_controller(node, source, key, target_of(node, info));
                            });
    }

    void add_morphs(std::uint32_t node, const MeshNode& source, const AnimMeshFields& fields) {
        const std::uint32_t live = as_mesh(nodes_.record(node))->vertex_count;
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

    BoundClip finish(std::string_view name, const detail::Warner& warn) {
        if (!damaged_node_.empty())
            warn(detail::Rule::unusable_keys,
                 "a controller of '" + std::string{name} + "' is not finite, and is left out", damaged_node_);
        for (const Joint joint : skeleton_.joints) {
            moves_[joint.node] = moves_[joint.node] || moves_[joint.parent];
            if (moves_[joint.node]) clip_.moving.push_back(joint);
        }
        // Level by level, one node need not wait for the one before it.
        std::stable_sort(clip_.moving.begin(), clip_.moving.end(),
                         [&](Joint a, Joint b) { return skeleton_.depths[a.node] < skeleton_.depths[b.node]; });
        for (Rotations* const rotations : {&clip_.packed_rotations, &clip_.rotations}) {
            sort_by_depth(rotations->tracks);
            rotations->groups = group_tracks(rotations->tracks);
        }
        sort_by_depth(clip_.others);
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
                skeleton_.first_value[node] + static_cast<std::uint32_t>(value_slot(nodes_.record(node).type, info.id));
        }
        return target;
    }

    bool add_controller(std::uint32_t node, const Node& source, const ControllerKey& key, const Target& target) {
        const Keys keys{source, key, key.rows};
        budget_.spend(keys.rows * (keys.words + 1));
        if (!keys.usable()) {
            damaged_node_ = nodes_.infos()[node].name;
            return false;
        }
        Track track{keys.times, keys.values, static_cast<std::uint32_t>(keys.rows - 2), target, key.bezier()};
        if (target.property == Property::position) track.origin = origin_of(nodes_.record(node), key);

        const std::size_t all_but_one_row = (keys.rows - 1) * keys.words * sizeof(F32);
        const bool repeats = std::memcmp(keys.values, keys.values + keys.words, all_but_one_row) == 0;
        if (keys.rows == 1 || (repeats && !track.bezier)) {
            glm::vec4 value = keys.value(0, target.width);
            if (target.property == Property::position)
                value = {track.origin + clip_.position_scale * glm::vec3{value}, 0.0F};
            clip_.constants.push_back({target, value});
            return true;
        }
        const F32* const end = keys.times + keys.rows;
        track.ordered = std::adjacent_find(keys.times, end, std::greater_equal<float>{}) == end;
        Rotations& rotations = keys.packed ? clip_.packed_rotations : clip_.rotations;
        (keys.packed || target.width == 4 ? rotations.tracks : clip_.others).push_back(track);
        if (target.property != Property::values) moves_[node] = true;
        return true;
    }

    const NodeTable& nodes_;
    const Skeleton& skeleton_;
    detail::Budget& budget_;
    std::vector<bool> moves_;
    std::string_view damaged_node_;
    BoundClip clip_;
};

}  // namespace

std::size_t BoundClip::bytes() const noexcept {
    const auto bytes_of = [](const auto&... lists) { return ((lists.capacity() * sizeof lists[0]) + ...); };
    return sizeof(BoundClip) + bytes_of(packed_rotations.tracks, packed_rotations.groups, rotations.tracks,
                                        rotations.groups, others, constants, morphs, moving);
}

BoundClip bind_animation(const NodeTable& nodes, const Skeleton& skeleton, const UnboundClip& clip,
                         const detail::Warner& warn) {
    detail::Budget budget = binding_budget(nodes.image(), clip.owner);
    const std::vector<Partner> partners = pair_trees(nodes, clip.animation, budget);
    Binder binder{nodes, skeleton, clip.position_scale, budget};
    for (std::uint32_t node = 0; node < partners.size(); ++node) {
        if (!partners[node].applies) continue;
        const Node& source = *partners[node].node;
        binder.add_controllers(node, source);
        if (source.type == NodeType::anim_mesh && nodes.record(node).type == NodeType::anim_mesh)
            binder.add_morphs(node, *as_mesh(source), *clip.owner.fields<AnimMeshFields>(*as_mesh(source)));
    }
    return binder.finish(clip.animation.geometry.name.get(), warn);
}

}  // namespace mdlrt::odyssey::runtime
