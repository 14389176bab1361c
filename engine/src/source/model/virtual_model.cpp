#include "source/model/virtual_model.hpp"

#include "base/name_index.hpp"
#include "library/registry.hpp"
#include "source/model/maths.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>

#include <fmt/format.h>

#include <bitset>
#include <numeric>
#include <set>
#include <utility>

namespace mdlrt::source::runtime {
namespace {

using detail::Rule;

constexpr std::size_t most_includes = 64;  // Of one file, as in the engine.

/// The name of a file's record, or of an entry of a merged table.
template <class Named>
std::string_view name_in(const Named& named) noexcept {
    if constexpr (requires { named.name(); })
        return named.name();
    else if constexpr (requires { named->name(); })
        return named->name();
    else if constexpr (requires { named.name; })
        return named.name;
    else
        return named;
}

/// Merges one table by name. A name matches only those of earlier files, so a file's entries are indexed when the next
/// file begins, and a model with no includes builds no index at all.
class Numbering {
public:
    /// `name_of(number)` is the name of each of the table's `entries` so far.
    template <class NameOf>
    void begin_file(std::size_t entries, NameOf name_of) {
        names_.reserve(entries);
        for (; indexed_ < entries; ++indexed_)
            names_.add(name_of(indexed_), indexed_, name_of);
    }

    /// The number that an earlier file gave the record's name, if any did.
    template <class Record, class NameOf>
    std::optional<std::size_t> find(const Record& record, NameOf name_of) const noexcept {
        return names_.empty() ? std::nullopt : names_.find(name_in(record), name_of);
    }

private:
    detail::NameIndex names_;
    std::size_t indexed_ = 0;
};

/// Appends the records whose names are new, calls `repeat(kept, record)` for the others, and maps them all.
template <class Entry, class Record, class Make, class Repeat>
std::vector<int> merge_table(std::vector<Entry>& table, Numbering& names, std::span<const Record> records, Make make,
                             Repeat repeat) {
    std::vector<int> map;
    if (records.empty()) return map;
    const auto name_of = [&](std::size_t number) { return name_in(table[number]); };
    names.begin_file(table.size(), name_of);
    map.reserve(records.size());
    if (table.empty()) table.reserve(records.size());
    for (const Record& record : records) {
        const std::optional<std::size_t> earlier = names.find(record, name_of);
        map.push_back(static_cast<int>(earlier.value_or(table.size())));
        if (earlier)
            repeat(table[*earlier], record);
        else
            table.push_back(make(record));
    }
    return map;
}

ParameterInfo describe(const PoseParameter& record) {
    constexpr float largest = 1e9F;  // Keeps sums of them finite.
    const auto tame = [](float value) { return bounded(finite_or(value, 0.0F), -largest, largest); };
    return {record.name(), tame(record.start), tame(record.end), tame(record.loop)};
}

AttachmentInfo describe(const Attachment& record, std::size_t bone) {
    const glm::mat4x3 local = record.local.get();
    const glm::quat rotation = from_axes(unit(local[0], x_axis), unit(local[1], y_axis), unit(local[2], z_axis));
    return {record.name(), bone, rigid(finite(local[3]), rotation), (record.flags & Attachment::world_aligned) != 0};
}

/// Adds a file, and then each of its includes in turn, depth first. In every table the first entry of a name wins, and
/// each file gets a map from its own numbers to the merged ones.
class Merger {
public:
    Merger(VirtualModel& model, const detail::LoadRequest& request) : model_(model), request_(request) {}

    void add(const std::shared_ptr<const StudioFile>& file) {
        model_.groups.push_back(std::make_unique<Group>(Group{file}));
        merge(*model_.groups.back(), file->header());

        const auto includes = file->header().includes();
        if (includes.empty()) return;
        path_.push_back(detail::registry_name(file->name()));
        if (includes.size() > most_includes)
            warn(Rule::too_many_includes, *file, fmt::format("only the first {} includes count", most_includes));
        for (const Include& include : includes.first(std::min(includes.size(), most_includes)))
            follow(*file, include.name());
        path_.pop_back();
    }

private:
    void warn(Rule rule, const StudioFile& file, std::string message, std::string_view node = {}) const {
        detail::warn(request_.options.on_warning, rule, file.origin(), std::move(message), node);
    }

    void follow(const StudioFile& includer, std::string_view name) {
        const std::string key = detail::registry_name(name);
        if (std::find(path_.begin(), path_.end(), key) != path_.end())
            return warn(Rule::include_cycle, includer, fmt::format("including {} would make a cycle; left out", name));
        // Merging a file a second time would add nothing, since the first of each name wins.
        if (!seen_.insert(key).second) return;
        if (const int limit = request_.options.limits.chain_depth; std::ssize(path_) > limit) {
            throw Error{ErrorCode::limit_exceeded, includer.origin(),
                        fmt::format("includes go past the chain_depth limit of {}", limit)};
        }

        detail::FileCache& cache = request_.registry->files();
        auto file = cache.shared<StudioFile>(name, request_.options.on_warning, [&](const LoadOptions& options) {
            return ModelFiles::find(cache.provider(), name).map([&](const ModelFiles& files) {
                return std::make_shared<const StudioFile>(cache, files, options, Parts::mdl_only);
            });
        });
        if (!detail::is_miss(file)) return add(detail::take(std::move(file)));
        model_.missing_includes.emplace_back(name);
        warn(Rule::missing_include, includer, fmt::format("{} was not found, so its sequences are missing", name));
    }

    void merge(Group& group, const Header& header) {
        group.bones.resize(header.bones.size(), none);
        if (model_.groups.size() == 1)
            std::iota(group.bones.begin(), group.bones.end(), 0);
        else
            match_bones(group, header.bones());
        set_rest_pose(group, header.bones());
        merge_clips(group, header);
        group.parameters = merge_table(
            model_.parameters, parameter_names_, header.pose_parameters(),
            [](const PoseParameter& record) { return describe(record); },
            [](ParameterInfo& kept, const PoseParameter& record) {
                const ParameterInfo other = describe(record);
                const auto ends = std::minmax({kept.start, kept.end, other.start, other.end});
                kept.start = ends.first, kept.end = ends.second;
            });
        merge_attachments(group, header.attachments());
        merge_nodes(group, header);
        merge_ik(*group.file);
    }

    void match_bones(Group& group, std::span<const Bone> bones) {
        const auto own = model_.file().header().bones();
        const auto name_of = [&](std::size_t bone) { return own[bone].name(); };
        bone_names_.begin_file(own.size(), name_of);
        // Of two bones with one name, only the later drives the model's.
        std::bitset<max_bones> driven;
        for (std::size_t index = bones.size(); index-- > 0;) {
            const std::optional<std::size_t> match = bone_names_.find(bones[index], name_of);
            if (!match || driven[*match]) continue;
            driven[*match] = true;
            group.bones[index] = static_cast<int>(*match);
        }
    }

    void set_rest_pose(Group& group, std::span<const Bone> bones) const {
        group.rest = model_.groups.size() == 1 ? LocalPose{bones.size()} : model_.groups.front()->rest;
        for (std::size_t index = 0; index < bones.size(); ++index) {
            if (group.bones[index] == none) continue;
            const Bone& bone = bones[index];
            const glm::quat rotation = bone.rotation.get();
            if (!detail::is_finite(bone.position) || !std::isfinite(glm::dot(rotation, rotation)))
                warn(Rule::bad_rest_pose, *group.file, "a bone's rest transform is not finite", bone.name());
            group.rest.set(group.bones[index], rigid(finite(bone.position), unit(rotation)));
        }
    }

    void merge_clips(Group& group, const Header& header) {
        const auto entry = [&]<class Record>(const Record& record) { return Merged<Record>{&record, &group}; };
        group.animations =
            merge_table(model_.animations, animation_names_, header.animations(), entry, [](auto&, auto&) {});
        group.sequences = merge_table(model_.sequences, sequence_names_, header.sequences(), entry,
                                      [&](Merged<Sequence>& kept, const Sequence& record) {
                                          if (kept->flags & clip_flag::forward_declaration) kept = entry(record);
                                      });
    }

    void merge_attachments(const Group& group, std::span<const Attachment> records) {
        std::vector<AttachmentInfo>& table = model_.attachments;
        if (records.empty()) return;
        const auto name_of = [&](std::size_t number) { return table[number].name; };
        attachment_names_.begin_file(table.size(), name_of);
        if (table.empty()) table.reserve(records.size());
        for (const Attachment& record : records) {
            const int bone = group.bones[record.bone];
            if (bone != none && !attachment_names_.find(record, name_of)) table.push_back(describe(record, bone));
        }
    }

    void merge_nodes(Group& group, const Header& header) {
        std::vector<std::string_view> names;
        for (int node = 0; node < header.node_count; ++node)
            names.push_back(header.node_name(node));
        group.nodes =
            merge_table(nodes_, node_names_, std::span{std::as_const(names)}, std::identity{}, [](auto&, auto&) {});
    }

    void merge_ik(const StudioFile& file) {
        const auto chains = file.header().ik_chains();
        for (std::size_t index = 0; model_.groups.size() == 1 && index < chains.size(); ++index)
            model_.limbs.push_back(limb_of(chains[index]));
        for (std::size_t index = 0; chains.size() == model_.limbs.size() && index < chains.size(); ++index) {
            glm::vec3& direction = model_.limbs[index].knee_direction;
            if (direction == glm::vec3{0.0F} && chains[index].links.size() > 0)
                direction = finite(chains[index].links()[0].knee_direction);
        }
        // The first file to lock a limb keeps it. Real files lock one twice, and it is then solved twice.
        for (const IkLock& record : file.header().autoplay_locks()) {
            const std::optional<FootLock> lock = model_.resolve(record);
            if (lock && lockers_.emplace(lock->limb, &file).first->second == &file)
                model_.autoplay_locks.push_back(*lock);
        }
    }

    Limb limb_of(const IkChain& chain) const {
        constexpr float shortest_link = 1e-6F;
        const auto links = chain.links();
        const auto bones = model_.file().header().bones();
        const auto hangs_from = [&](const IkLink& lower, const IkLink& upper) {
            int bone = bones[lower.bone].parent;
            const bool direct = bone == upper.bone;
            while (bone > upper.bone)
                bone = bones[bone].parent;
            return bone == upper.bone && (!direct || glm::length(bones[lower.bone].position.get()) > shortest_link);
        };
        if (links.size() >= 3 && hangs_from(links[1], links[0]) && hangs_from(links[2], links[1])) {
            const auto bone = [&](int link) { return static_cast<std::size_t>(links[link].bone); };
            return {.hip = bone(0), .knee = bone(1), .foot = bone(2), .usable = true};
        }
        warn(Rule::bad_ik_chain, model_.file(), "an IK chain needs three bones, each some way below the last; left out",
             chain.name());
        return {};
    }

    VirtualModel& model_;
    const detail::LoadRequest& request_;
    std::vector<std::string> path_;
    std::set<std::string> seen_;
    std::map<std::size_t, const StudioFile*> lockers_;  ///< By limb.
    Numbering bone_names_, sequence_names_, animation_names_, parameter_names_, attachment_names_, node_names_;
    std::vector<std::string_view> nodes_;  ///< Of the transition graph.
};

std::vector<ActivityInfo> activities_of(std::span<const Merged<Sequence>> sequences) {
    std::vector<ActivityInfo> activities;
    detail::NameIndex numbers;
    for (std::size_t clip = 0; clip < sequences.size(); ++clip) {
        const std::string_view name = sequences[clip]->activity();
        if (name.empty()) continue;
        const std::size_t number =
            numbers.add(name, activities.size(), [&](std::size_t activity) { return activities[activity].name; });
        if (number == activities.size()) activities.push_back({name});
        activities[number].clips.push_back(clip);
    }
    return activities;
}

}  // namespace

VirtualModel::VirtualModel(const detail::LoadRequest& request) {
    Merger{*this, request}.add(
        std::make_shared<const StudioFile>(request.registry->files(), request.files, request.options, Parts::all));
    activities = activities_of(sequences);
    for (ParameterInfo& parameter : parameters)
        parameter.initial = parameter.start < 0 && parameter.end > 0 ? 0.0F : (parameter.start + parameter.end) / 2;
}

std::optional<FootLock> VirtualModel::resolve(const IkLock& lock) const noexcept {
    const auto limb = static_cast<std::size_t>(lock.chain);
    if (limb >= limbs.size() || !limbs[limb].usable) return std::nullopt;
    return FootLock{limb, bounded(lock.position_weight, 0.0F, 1.0F), bounded(lock.local_rotation_weight, 0.0F, 1.0F)};
}

std::size_t VirtualModel::table_bytes() const noexcept {
    std::size_t bytes = bytes_of(sequences, animations, parameters, attachments, activities, limbs, autoplay_locks);
    for (const auto& group : groups) {
        bytes += sizeof(Group) + group->rest.groups() * LocalPose::group_size * sizeof(float) +
                 bytes_of(group->bones, group->sequences, group->animations, group->parameters, group->nodes);
    }
    for (const ActivityInfo& activity : activities)
        bytes += bytes_of(activity.clips);
    return bytes;
}

float admit(const ParameterInfo& parameter, float value) noexcept {
    if (parameter.loop != 0.0F) {
        const float lowest = (parameter.start + parameter.end - parameter.loop) / 2;
        value -= parameter.loop * std::floor((value - lowest) / parameter.loop);
    }
    return bounded(value, std::min(parameter.start, parameter.end), std::max(parameter.start, parameter.end));
}

}  // namespace mdlrt::source::runtime
