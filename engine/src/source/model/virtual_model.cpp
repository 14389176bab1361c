#include "source/model/virtual_model.hpp"

#include "library/registry.hpp"
#include "source/model/maths.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <set>

namespace mdlrt::source::runtime {
namespace {

constexpr std::size_t most_includes = 64;  // Of one file, as in the engine.

/// Numbers the entries of one merged table by name. A name matches only those of earlier files.
class Numbering {
public:
    /// The number that an earlier file gave this name or else, for a new entry, `next`.
    int number(std::string_view name, std::size_t next) {
        const auto [entry, added] = names_.try_emplace(fold_case(name), static_cast<int>(next));
        return entry->second < earlier_ ? entry->second : static_cast<int>(next);
    }
    void finish_file(std::size_t entries) noexcept { earlier_ = static_cast<int>(entries); }

private:
    std::map<std::string, int> names_;
    int earlier_ = 0;
};

/// Appends the records whose names are new, calls `repeat(kept, record)` for the others, and maps them all.
template <class Entry, class Record, class Make, class Repeat>
std::vector<int> merge_table(std::vector<Entry>& table, Numbering& names, std::span<const Record> records, Make make,
                             Repeat repeat) {
    std::vector<int> map;
    map.reserve(records.size());
    for (const Record& record : records) {
        map.push_back(names.number(record.name(), table.size()));
        if (map.back() == std::ssize(table))
            table.push_back(make(record));
        else
            repeat(table[map.back()], record);
    }
    names.finish_file(table.size());
    return map;
}

ParameterInfo describe(const PoseParameter& record) {
    const auto tame = [](float value) { return bounded(finite_or(value, 0.0F), -1e9F, 1e9F); };
    return {record.name(), tame(record.start), tame(record.end), tame(record.loop)};
}

AttachmentInfo describe(const Attachment& record, std::size_t bone) {
    const glm::mat4x3 local = record.local.get();
    const glm::quat rotation = from_axes(unit(local[0], x_axis), unit(local[1], y_axis), unit(local[2], z_axis));
    return {record.name(), bone, rigid(finite(local[3]), rotation), (record.flags & Attachment::world_aligned) != 0};
}

class Merger {
public:
    Merger(VirtualModel& model, const detail::LoadRequest& request) : model_(model), request_(request) {}

    void add(const std::shared_ptr<const StudioFile>& file) {
        const std::string name = detail::registry_name(file->name());
        seen_.insert(name);
        model_.groups.push_back(std::make_unique<Group>(Group{file}));
        merge(*model_.groups.back(), file->header());

        path_.push_back(name);
        const auto includes = file->header().includes();
        if (includes.size() > most_includes)
            warn("too-many-includes", *file, fmt::format("only the first {} includes count", most_includes));
        for (const Include& include : includes.first(std::min(includes.size(), most_includes)))
            follow(*file, include.name());
        path_.pop_back();
    }

private:
    void warn(const char* rule, const StudioFile& file, std::string message, std::string_view node = {}) const {
        request_.options.warn({rule, file.origin(), std::move(message), std::string{node}});
    }

    void follow(const StudioFile& includer, std::string_view name) {
        const std::string key = detail::registry_name(name);
        if (std::find(path_.begin(), path_.end(), key) != path_.end())
            return warn("include-cycle", includer, fmt::format("including {} would make a cycle; left out", name));
        // Merging a file a second time would add nothing, since the first of each name wins.
        if (!seen_.insert(key).second) return;
        if (const int limit = request_.options.limits.chain_depth; std::ssize(path_) > limit) {
            throw Error{ErrorCode::limit_exceeded, includer.origin(),
                        fmt::format("includes go past the chain_depth limit of {}", limit)};
        }

        detail::FileCache& cache = request_.registry->files();
        auto file = cache.shared<StudioFile>(name, [&] {
            return ModelFiles::find(cache.provider(), name).map([&](const ModelFiles& files) {
                return std::make_shared<const StudioFile>(cache, files, request_.options, Parts::mdl_only);
            });
        });
        if (file || file.error().code != ErrorCode::not_found) return add(detail::take(std::move(file)));
        model_.missing_includes.emplace_back(name);
        warn("missing-include", includer, fmt::format("{} was not found, so its sequences are missing", name));
    }

    void merge(Group& group, const Header& header) {
        match_bones(group, header.bones());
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
        const bool own = model_.groups.size() == 1;
        group.rest = own ? LocalPose{bones.size()} : model_.groups.front()->rest;
        for (std::size_t index = 0; index < bones.size(); ++index) {
            const Bone& bone = bones[index];
            if (own) bone_names_.try_emplace(fold_case(bone.name()), static_cast<int>(index));
            const auto found = bone_names_.find(fold_case(bone.name()));
            const int match = own ? static_cast<int>(index) : found != bone_names_.end() ? found->second : none;
            // Of two bones with one name, only the later drives the model's.
            std::replace(group.bones.begin(), group.bones.end(), match, none);
            group.bones.push_back(match);
            if (match == none) continue;

            const glm::quat rotation = bone.rotation.get();
            if (!detail::is_finite(bone.position) || !std::isfinite(glm::dot(rotation, rotation)))
                warn("bad-rest-pose", *group.file, "a bone's rest transform is not finite", bone.name());
            group.rest.set(match, rigid(finite(bone.position), unit(rotation)));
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
        for (const Attachment& record : records) {
            const int bone = group.bones[record.bone];
            if (bone != none && attachment_names_.number(record.name(), table.size()) == std::ssize(table))
                table.push_back(describe(record, bone));
        }
        attachment_names_.finish_file(table.size());
    }

    void merge_nodes(Group& group, const Header& header) {
        for (int node = 0; node < header.node_count; ++node) {
            group.nodes.push_back(node_names_.number(header.node_name(node), node_count_));
            if (group.nodes.back() == static_cast<int>(node_count_)) ++node_count_;
        }
        node_names_.finish_file(node_count_);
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
        const auto links = chain.links();
        const auto bones = model_.file().header().bones();
        const auto hangs_from = [&](const IkLink& lower, const IkLink& upper) {
            int bone = bones[lower.bone].parent;
            const bool direct = bone == upper.bone;
            while (bone > upper.bone)
                bone = bones[bone].parent;
            return bone == upper.bone && (!direct || glm::length(bones[lower.bone].position.get()) > 1e-6F);
        };
        if (links.size() >= 3 && hangs_from(links[1], links[0]) && hangs_from(links[2], links[1])) {
            const auto bone = [&](int link) { return static_cast<std::size_t>(links[link].bone); };
            return {.hip = bone(0), .knee = bone(1), .foot = bone(2), .usable = true};
        }
        warn("bad-ik-chain", model_.file(), "an IK chain needs three bones, each some way below the last; left out",
             chain.name());
        return {};
    }

    VirtualModel& model_;
    const detail::LoadRequest& request_;
    std::vector<std::string> path_;
    std::set<std::string> seen_;
    std::map<std::size_t, const StudioFile*> lockers_;  ///< By limb.
    std::map<std::string, int> bone_names_;
    Numbering sequence_names_, animation_names_, parameter_names_, attachment_names_, node_names_;
    std::size_t node_count_ = 0;
};

std::vector<ActivityInfo> activities_of(std::span<const Merged<Sequence>> sequences) {
    std::vector<ActivityInfo> activities;
    std::map<std::string, std::size_t> numbers;
    for (std::size_t clip = 0; clip < sequences.size(); ++clip) {
        const std::string_view name = sequences[clip]->activity();
        if (name.empty()) continue;
        const auto [entry, added] = numbers.try_emplace(fold_case(name), activities.size());
        if (added) activities.push_back({name});
        activities[entry->second].clips.push_back(clip);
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
