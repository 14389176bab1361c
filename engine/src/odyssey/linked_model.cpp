#include "odyssey/linked_model.hpp"

#include "base/numbers.hpp"
#include "library/context.hpp"
#include "odyssey/animation/sampler.hpp"
#include "odyssey/check/check.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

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
    use.tables = records_.capacity() * sizeof(const void*) + nodes_.capacity() * sizeof(NodeInfo) +
                 mesh_infos_.capacity() * sizeof(MeshInfo) + clips_.capacity() * sizeof(ClipInfo);
    if (const IndexBuffer* const buffer = geometry_.peek())
        use.indices = buffer->geometry->indices.capacity() * sizeof(std::uint16_t);
    const std::lock_guard lock{bindings_mutex_};
    for (const auto& entry : bindings_)
        use.clips += entry.second.clip.bytes();
    return use;
}

Result<std::unique_ptr<Sampler>> LinkedModel::bind(std::string_view clip) const {
    return detail::guarded(origin_, [&]() -> Result<std::unique_ptr<Sampler>> {
        if (clip.empty()) return make_sampler(*this, nullptr);
        const std::optional<ClipSource> source = find_source(clip);
        if (!source) throw Error{ErrorCode::not_found, {}, fmt::format("no clip is called '{}'", clip)};
        return make_sampler(*this, &bound(*source));
    });
}

bool LinkedModel::skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const {
    if (mesh >= mesh_infos_.size() || pose.size() < nodes_.size() || positions.size() < mesh_infos_[mesh].vertex_count)
        return false;
    const auto posed = [&]() -> Result<void> {
        pose_vertices(*this, mesh_set().meshes[mesh], pose, positions);
        return {};
    };
    return detail::guarded({}, posed).has_value();
}

void LinkedModel::warn(std::string_view rule, std::string message, std::string_view node) const {
    context_->options().warn({std::string{rule}, origin_, std::move(message), std::string{node}});
}

ClipSource LinkedModel::source_of(std::size_t clip) const noexcept {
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
    const std::pair key{source.finder->id_, source.index};
    {
        const std::lock_guard lock{bindings_mutex_};
        if (const auto found = bindings_.find(key); found != bindings_.end()) return found->second.clip;
    }
    // Binding can warn, and the host's handler must not run under our lock.
    Binding binding{source.finder->weak_from_this(),
                    bind_animation(*this, *source.owner, *source.animation, source.position_scale)};
    const std::lock_guard lock{bindings_mutex_};
    if (source.finder != this)
        std::erase_if(bindings_, [](const auto& entry) { return entry.second.finder.expired(); });
    return bindings_.emplace(key, std::move(binding)).first->second.clip;
}

void LinkedModel::check(const CheckOptions& options, std::vector<Finding>& findings) const {
    check_model(*this, options, findings);
}

}  // namespace mdlrt::odyssey::runtime
