// The clips that an Odyssey instance can play. The model's own and inherited ones have their numbers in `Model::clips`.
// Those of an add-in are numbered far above them, on from a place that the add-in's name decides, so that every
// instance gives such a clip the same number.
#include "base/random.hpp"
#include "library/registry.hpp"
#include "odyssey/actor.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

/// Borrowed clips have the numbers from this one up to its double.
constexpr std::size_t borrowed_numbers = std::size_t{1} << 30;

std::size_t borrowed_number(std::size_t unbounded) noexcept {
    return borrowed_numbers + unbounded % borrowed_numbers;
}

/// A hash of its name that is the same in every run and on every platform.
std::size_t first_number_of(const LinkedModel& lender) {
    std::uint64_t hash = 0;
    for (const char letter : fold_case(lender.name()))
        hash = detail::Random{hash ^ static_cast<unsigned char>(letter)}.next();
    return static_cast<std::size_t>(hash % borrowed_numbers);
}

}  // namespace

std::optional<std::size_t> Actor::find_clip(std::string_view name) {
    const std::optional<ClipSource> borrowed = add_in_ ? linked(&**add_in_)->find_source(name) : std::nullopt;
    return borrowed ? number_of(*borrowed) : model_.find_clip(name);
}

Result<std::size_t> Actor::choose_clip(std::string_view name) {
    if (const std::optional<std::size_t> clip = find_clip(name)) return *clip;
    std::optional<ClipSource> fallback = add_in_ ? linked(&**add_in_)->default_source() : std::nullopt;
    if (!fallback) fallback = model_.default_source();
    if (!fallback)
        return fail(ErrorCode::not_found, std::string{model_.name()}, fmt::format("no clip is called '{}'", name));
    model_.warn(detail::Rule::unknown_clip, fmt::format("no clip is called '{}', so 'default' plays", name), name);
    return number_of(*fallback);
}

/// Makes a borrowed clip ready, since its number will not find it once there is another add-in.
std::size_t Actor::number_of(const ClipSource& source) {
    if (source.finder == &model_) return source.index;
    const std::string_view name = source.animation->geometry.name.get();
    for (const std::unique_ptr<detail::ReadyClip>& clip : instance_.clips.all()) {
        if (as_animation(*clip).lender.get() == source.finder && clip->name.data() == name.data()) return clip->number;
    }
    std::size_t number = borrowed_number(first_number_of(*source.finder) + source.index);
    // An earlier add-in of the same name may have left a clip playing.
    constexpr std::size_t past_all_its_clips = 65537;
    while (instance_.clips.find(number) != nullptr)
        number = borrowed_number(number + past_all_its_clips);
    return instance_.clips.add(bind(source, number)).number;
}

std::unique_ptr<detail::ReadyClip> Actor::make_ready(std::size_t clip) {
    if (clip < model_.clips().size()) return bind(model_.source_of(clip), clip);
    if (!add_in_ || clip != borrowed_number(clip)) return nullptr;
    const LinkedModel& lender = *linked(&**add_in_);
    const std::size_t index = (clip - first_number_of(lender)) % borrowed_numbers;
    return index < lender.clips().size() ? bind(lender.source_of(index), clip) : nullptr;
}

std::unique_ptr<ReadyAnimation> Actor::bind(const ClipSource& source, std::size_t number) {
    auto ready = std::make_unique<ReadyAnimation>(*source.animation);
    ready->number = number;
    if (source.finder != &model_) ready->lender = source.finder->shared_from_this();
    for (Level& level : levels_) {
        // A variant plays the clip of that name from its own chain, and failing that the base model's.
        const bool own_chain = level.model != &model_ && source.finder == &model_;
        const BoundClip& bound =
            level.model->bound(own_chain ? level.model->find_source(ready->name).value_or(source) : source);
        level.poser.prepare_for(bound);
        ready->cursors.emplace_back(bound);
    }
    return ready;
}

bool Actor::holds_clip(std::size_t clip) const noexcept {
    return replay_.layers().has_clip(clip) || (speaks() && speech_->clip() == clip);
}

void Actor::stop_own(std::string_view clip, bool fade) noexcept {
    if (speaks() && (clip.empty() || same_name(clip, instance_.clips[speech_->clip()].name))) speech_->stop(fade);
}

// A borrowed clip is stored as the first number past the model's own, and then the names of its lender, which may be
// the add-in no longer, and of itself.
void Actor::transfer_clip(detail::StateStream& stream, std::size_t& clip) {
    const std::size_t borrowed = model_.clips().size();
    std::size_t number = std::min(clip, borrowed);
    stream.index(number, borrowed + 1);
    if (number != borrowed) {
        if (stream.restoring()) clip = instance_.ready(number).number;
    } else if (!stream.restoring()) {
        const ReadyAnimation& ready = as_animation(instance_.clips[clip]);
        stream.text(ready.lender->name());
        stream.text(ready.name);
    } else {
        const std::shared_ptr<const mdlrt::Model> lender = find_lender(stream.text({}));
        const std::string_view name = stream.text({});
        const std::optional<ClipSource> source = linked(lender.get())->find_source(name);
        if (!source) throw Error{ErrorCode::not_found, {}, fmt::format("{} has no clip '{}'", lender->name(), name)};
        clip = instance_.ready(number_of(*source)).number;
    }
}

/// One that the instance already knows comes first, since it may have been opened by path.
std::shared_ptr<const mdlrt::Model> Actor::find_lender(std::string_view name) const {
    if (add_in_ && same_name((*add_in_)->name(), name)) return (*add_in_)->shared_from_this();
    for (const std::unique_ptr<detail::ReadyClip>& clip : instance_.clips.all()) {
        if (const auto& lender = as_animation(*clip).lender; lender && same_name(lender->name(), name)) return lender;
    }
    return find_add_in(name)->shared_from_this();
}

ModelRef Actor::find_add_in(std::string_view name) const {
    detail::Loaded<ModelRef> found = model_.registry().find(name, {.lod_variants = false});
    if (!found) throw Error{std::move(found.error().error)};
    if (linked(&**found) == nullptr)
        throw Error{ErrorCode::mismatch, {}, fmt::format("the add-in {} is not an Odyssey model", name)};
    return std::move(*found);
}

}  // namespace mdlrt::odyssey::runtime
