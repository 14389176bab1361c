#include "source/linked_model.hpp"

#include "library/findings.hpp"
#include "library/registry.hpp"
#include "source/animation/choices.hpp"
#include "source/animation/sequence_player.hpp"
#include "source/check/check.hpp"
#include "source/check/materials.hpp"
#include "source/draw/mesh_drawer.hpp"
#include "source/support.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <cassert>
#include <set>

namespace mdlrt::source::runtime {
namespace {

class SequenceSampler final : public Sampler {
public:
    /// With no sequence, samples the rest pose.
    SequenceSampler(const LinkedModel& model, const BoundClip* sequence, std::span<const Setting> parameters)
        : model_(model.shared_from_this()), context_(model.merged(), model.skeleton()),
          local_(model.skeleton().rest()) {
        for (const Setting& setting : parameters)
            context_.set_parameter(setting.name, setting.value);
        if (sequence == nullptr) return;
        player_.emplace(*sequence, context_);
        rate_ = sequence->grid.rate(sequence->grid.locate(context_.parameters));
    }

    bool sample(float seconds, std::span<Transform> pose) noexcept override {
        const Skeleton& skeleton = context_.skeleton;
        if (pose.size() < skeleton.size()) return false;
        context_.clock = seconds;
        if (player_) player_->start(context_, bounded(seconds * rate_, 0.0F, 1.0F), local_);
        skeleton.build(local_, pose.first(skeleton.size()));
        return true;
    }

private:
    std::shared_ptr<const mdlrt::Model> model_;
    MixContext context_;
    LocalPose local_;
    std::optional<SequencePlayer> player_;
    float rate_ = 0.0F;
};

/// A value for each pose parameter, of which the caller may have given only some.
struct ParameterValues {
    std::span<const ParameterInfo> parameters;
    std::span<const float> given;

    float operator[](std::size_t index) const noexcept {
        const bool is_given = index < given.size() && !std::isnan(given[index]);
        return is_given ? admit(parameters[index], given[index]) : parameters[index].initial;
    }
};

std::shared_ptr<const Image> own_image(const VirtualModel& model) {
    return {model.groups.front()->file, &model.file().image()};
}

}  // namespace

detail::Loaded<std::shared_ptr<mdlrt::Model>> load_model(const detail::LoadRequest& request) {
    if (!request.supermodel.empty())
        return detail::refuse(
            {ErrorCode::invalid_argument, std::string{request.files.mdl().origin()}, "only Odyssey has supermodels"});
    return std::make_shared<LinkedModel>(request);
}

LinkedModel::LinkedModel(const detail::LoadRequest& request)
    : registry_(request.registry), merged_(request), skeleton_(merged_),
      draw_data_(registry_->files(), own_image(merged_), merged_.file().origin()),
      jiggle_bones_(jiggle_specs(merged_.file(), request.options)), binder_(registry_->files(), merged_),
      physics_(registry_->files(), {request.files.provider(), merged_.file().name(), merged_.file().origin()},
               image().header()) {
    nodes_.reserve(skeleton_.size());
    for (const Bone& bone : image().header().bones())
        nodes_.push_back({bone.name(), bone.parent});

    const ParameterValues initial{merged_.parameters, {}};
    clips_.reserve(merged_.sequences.size());
    for (const Merged<Sequence>& record : merged_.sequences) {
        if (record->flags & clip_flag::autoplay) autoplay_clips_.push_back(clips_.size());
        const BlendGrid grid{merged_, record};
        clips_.push_back({record->name(), record.group->file->name(), duration_at(grid.rate(grid.locate(initial))),
                          (record->flags & clip_flag::looping) != 0});
    }
}

std::vector<ClipEvent> LinkedModel::clip_events(std::size_t clip) const {
    std::vector<ClipEvent> events;
    if (clip >= clips_.size()) return events;
    for (const Marker& marker : markers_of(*sequence(clip)))
        events.push_back({marker.cycle * clips_[clip].duration, marker.record->name()});
    return events;
}

ClipMotion LinkedModel::clip_motion(std::size_t clip, std::span<const float> parameters, float from,
                                    float to) const noexcept {
    if (clip >= clips_.size()) return {};
    const BlendGrid grid{merged_, merged_.sequences[clip]};
    const Cell cell = grid.locate(ParameterValues{merged_.parameters, parameters});
    const float rate = grid.rate(cell);
    return {duration_at(rate), grid.motion(cell, from, to), glm::length(grid.motion(cell, 0.0F, 1.0F).position) * rate};
}

std::optional<std::size_t> LinkedModel::choose_clip(std::string_view activity,
                                                    std::span<const std::string_view> modifiers,
                                                    std::optional<std::uint64_t> seed) const noexcept {
    if (!seed) return heaviest_of_activity(merged_, activity, modifiers);
    detail::Random random{*seed};
    return choose_by_activity(merged_, activity, modifiers, std::nullopt, random);
}

std::vector<std::string_view> LinkedModel::chain() const {
    std::vector<std::string_view> names;
    for (const auto& group : merged_.groups)
        names.emplace_back(group->file->name());
    return names;
}

MaterialReport LinkedModel::report_materials(const WarningHandler& listener) const {
    MaterialReport report;
    const LoadOptions listening{registry_->files().options().limits, listener};
    std::ignore = Materials{registry_->files(), image(), merged_.file().origin(), listening, &report};
    return report;
}

std::vector<Dependency> LinkedModel::find_dependencies(std::span<const Dependency> material_files) const {
    std::vector<Dependency> needed{{"model", std::string{name()}, merged_.file().origin()}};
    needed.insert(needed.end(), merged_.file().companions().begin(), merged_.file().companions().end());
    physics_.list(needed);
    std::set<std::string> block_files;
    for (const auto& group : merged_.groups) {
        const StudioFile& file = *group->file;
        if (&file != &merged_.file()) needed.push_back({"include", file.name() + ".mdl", file.origin()});
        if (file.block_file().empty() || !block_files.insert(detail::registry_name(file.block_file())).second) continue;
        const Result<ResourcePtr> ani = registry_->files().provider().open(file.block_file());
        needed.push_back({"ani", std::string{file.block_file()}, ani ? std::string{(*ani)->origin()} : ""});
    }
    for (const std::string& missing : merged_.missing_includes)
        needed.push_back({"include", missing});
    needed.insert(needed.end(), material_files.begin(), material_files.end());
    return needed;
}

void LinkedModel::preload(detail::Preloaded& /*preloaded*/) const {
    std::ignore = MeshDrawer{draw_data_};
    // One that cannot be bound is left for an instance to warn of.
    for (const std::size_t clip : autoplay_clips_)
        std::ignore = try_binding(clip);
}

Result<void> LinkedModel::try_binding(std::size_t clip) const {
    return detail::guarded(name(), [&]() -> Result<void> {
        binder_.bind(clip);
        return {};
    });
}

Bounds LinkedModel::bounds() const noexcept {
    Bounds bounds = draw_data_.bounds();
    if (!bounds.empty()) return bounds;
    for (int bone = 0; bone < std::ssize(nodes_); ++bone)
        bounds.add(skeleton_.in_model(skeleton_.rest(), bone).position);
    return bounds;
}

MemoryUse LinkedModel::memory_use() const noexcept {
    MemoryUse use{image().resident_bytes(),
                  merged_.table_bytes() + bytes_of(nodes_, clips_, jiggle_bones_) + name_indexes_.bytes(),
                  binder_.bytes()};
    draw_data_.add_memory_use(use);
    use.collision = physics_.bytes();
    return use;
}

std::size_t LinkedModel::heap_bytes() const noexcept {
    // Blocks of animation count among the clips, but lie in the arena. They only ever grow, so they are read first.
    std::size_t blocks = 0;
    for (const auto& group : merged_.groups)
        blocks += group->file->block_bytes();
    const MemoryUse use = memory_use();
    return sizeof *this + use.tables + (use.clips - blocks) + use.indices + use.drawing + use.collision;
}

const BoundClip& LinkedModel::bound(std::size_t clip) const {
    assert(clip < clips_.size());
    const BoundClip& sequence = binder_.bind(clip);
    if (sequence.grid.empty() && sequence.layers.empty())
        warn(detail::Rule::empty_sequence, "the sequence is only declared: no included model fills it in",
             clips_[clip].name);
    return sequence;
}

void LinkedModel::warn(detail::Rule rule, std::string message, std::string_view node) const {
    detail::warn(registry_->files().options().on_warning, rule, merged_.file().origin(), std::move(message), node);
}

Result<std::unique_ptr<Sampler>> LinkedModel::bind(std::string_view clip, std::span<const Setting> parameters) const {
    return detail::guarded(merged_.file().origin(), [&]() -> Result<std::unique_ptr<Sampler>> {
        if (clip.empty()) return std::make_unique<SequenceSampler>(*this, nullptr, parameters);
        const std::optional<std::size_t> found = find_clip(clip);
        if (!found)
            return fail(ErrorCode::not_found, merged_.file().origin(), fmt::format("no sequence is called '{}'", clip));
        return std::make_unique<SequenceSampler>(*this, &bound(*found), parameters);
    });
}

std::vector<Dependency> LinkedModel::check(const CheckOptions& /*options*/, std::vector<Finding>& findings) const {
    check_model(image(), findings);
    physics_.check(findings);
    const MaterialReport report =
        report_materials([&](const Warning& warning) { detail::add_finding(warning, findings); });
    check_shaders(report.materials, findings);
    for (std::size_t clip = 0; clip < clips_.size(); ++clip) {
        const Result<void> checked = try_binding(clip);
        // A missing .ani is reported once, among the dependencies.
        if (checked || detail::is_miss(checked)) continue;
        Error error = checked.error();
        std::string file = std::exchange(error.file, {});
        findings.push_back(detail::make_finding(detail::Rule::bad_sequence, to_string(error), clips_[clip].name));
        findings.back().file = std::move(file);
    }
    return find_dependencies(report.files);
}

}  // namespace mdlrt::source::runtime
