#include "odyssey/linked_model.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "library/findings.hpp"
#include "library/registry.hpp"
#include "odyssey/animation/sampler.hpp"
#include "odyssey/check/check.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cassert>

namespace mdlrt::odyssey::runtime {

std::vector<ClipEvent> LinkedModel::clip_events(std::size_t clip) const {
    std::vector<ClipEvent> events;
    if (clip >= clips_.size()) return events;
    for (const Event& event : animation(clip).events)
        events.push_back({event.time, event.name.get()});
    return events;
}

std::vector<std::string_view> LinkedModel::chain() const {
    std::vector<std::string_view> names;
    for (const LinkedModel* model = this; model != nullptr; model = model->supermodel())
        names.push_back(model->name());
    return names;
}

Bounds LinkedModel::bounds() const noexcept {
    return detail::guarded({}, [&] { return Result<Bounds>{mesh_set().rest_bounds}; }).value_or(Bounds{});
}

MemoryUse LinkedModel::memory_use() const noexcept {
    MemoryUse use{image_->resident_bytes()};
    use.collision = walkmeshes_.bytes();
    use.tables = nodes_.bytes() + detail::bytes_of(clips_) + name_indexes_.bytes();
    if (const Meshes* const built = mesh_set_.peek()) {
        use.indices = detail::bytes_of(built->geometry->indices);
        use.drawing += built->bytes();
    }
    if (const Skeleton* const built = skeleton_.peek()) use.drawing += built->bytes();
    if (const Materials* const built = materials_.peek()) use.drawing += detail::bytes_of(built->meshes);
    if (const DrawData* const built = draw_data_.peek()) use.drawing += built->bytes();
    if (const HiddenCasters* const built = hidden_casters_.peek()) use.drawing += built->bytes();
    if (const auto* const slots = bound_clips_.peek()) {
        for (const detail::Lazy<BoundClip>& slot : *slots)
            use.clips += slot.peek() != nullptr ? slot.peek()->bytes() : 0;
    }
    const std::lock_guard lock{borrowed_mutex_};
    for (const auto& entry : borrowed_)
        use.clips += entry.second.clip.bytes();
    return use;
}

std::size_t LinkedModel::heap_bytes() const noexcept {
    const MemoryUse use = memory_use();
    return sizeof *this + use.tables + use.clips + use.indices + use.drawing;
}

Result<std::unique_ptr<Sampler>> LinkedModel::bind(std::string_view clip) const {
    return detail::guarded(origin_, [&]() -> Result<std::unique_ptr<Sampler>> {
        if (clip.empty()) return make_sampler(shared_from_this(), skeleton(), nullptr);
        const std::optional<ClipSource> source = find_source(clip);
        if (!source) return fail(ErrorCode::not_found, origin_, fmt::format("no clip is called '{}'", clip));
        return make_sampler(shared_from_this(), skeleton(), &bound(*source));
    });
}

bool LinkedModel::skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const {
    if (mesh >= meshes().size() || pose.size() < nodes_.size() || positions.size() < meshes()[mesh].vertex_count)
        return false;
    const auto posed = [&]() -> Result<void> {
        pose_vertices(image(), skeleton(), mesh_set().meshes[mesh], pose, positions);
        return {};
    };
    return detail::guarded({}, posed).has_value();
}

detail::FileCache& LinkedModel::files() const noexcept {
    return registry_->files();
}

detail::Warner LinkedModel::warner() const noexcept {
    return {files().options().on_warning, origin_};
}

ClipSource LinkedModel::source_of(std::size_t clip) const noexcept {
    assert(clip < clips_.size());
    ClipSource source{this, this, nullptr, clip};
    while (clip >= source.owner->image().header().animations.size()) {
        const ModelHeader& passed = source.owner->image().header();
        clip -= passed.animations.size();
        source.position_scale =
            detail::finite_or(source.position_scale * passed.animation_scale, source.position_scale);
        source.owner = source.owner->supermodel();
    }
    source.animation = source.owner->image().header().animations[clip].get();
    return source;
}

std::optional<ClipSource> LinkedModel::find_source(std::string_view clip) const noexcept {
    const std::optional<std::size_t> index = find_clip(clip);
    return index ? std::optional{source_of(*index)} : std::nullopt;
}

std::optional<ClipSource> LinkedModel::default_source() const noexcept {
    const LinkedModel* last = this;
    while (last->supermodel() != nullptr)
        last = last->supermodel();
    const std::optional<std::size_t> index = last->find_clip("default");
    return index ? std::optional{source_of(clips_.size() - last->clips_.size() + *index)} : std::nullopt;
}

const BoundClip& LinkedModel::bound(const ClipSource& source) const {
    const auto build = [&] {
        return bind_animation(nodes_, skeleton(), {source.owner->image(), *source.animation, source.position_scale},
                              warner());
    };
    if (source.finder == this) {
        const auto& slots = bound_clips_.get([&] { return std::vector<detail::Lazy<BoundClip>>(clips_.size()); });
        return slots[source.index].get(build);
    }

    const std::pair key{source.finder->id_, source.index};
    {
        const std::lock_guard lock{borrowed_mutex_};
        if (const auto found = borrowed_.find(key); found != borrowed_.end()) return found->second.clip;
    }
    // Binding can warn, and the host's handler must not run under our lock.
    BorrowedClip borrowed{source.finder->weak_from_this(), build()};
    const std::lock_guard lock{borrowed_mutex_};
    std::erase_if(borrowed_, [](const auto& entry) { return entry.second.finder.expired(); });
    return borrowed_.emplace(key, std::move(borrowed)).first->second.clip;
}

std::vector<Dependency> LinkedModel::check(const CheckOptions& options, std::vector<Finding>& findings) const {
    check_model(*this, nodes_, options, findings);
    walkmeshes_.check(findings);
    // Listing them warns of no missing file but one of a TXI's `filerange`, which is not itself listed.
    return find_dependencies([&](const Warning& warning) { findings.push_back(detail::make_finding(warning)); });
}

}  // namespace mdlrt::odyssey::runtime
