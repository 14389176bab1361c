// An instance's saved state: a header, each part's `transfer` in turn, and a checksum. docs/saved-state.md has the
// layout.
#include "instance/state.hpp"

#include "base/blending.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <limits>

namespace mdlrt {
namespace {

using detail::InstanceState;
using detail::StateStream;

constexpr std::uint32_t signature = 0x5453444D;  // "MDST"
constexpr std::uint32_t present_version = 1;

struct Header {
    std::uint32_t signature = 0;
    std::uint32_t version = 0;
    std::uint64_t fingerprint = 0;

    void transfer(StateStream& stream) { stream(signature, version, fingerprint); }
};

using Checksum = std::uint64_t;

std::uint64_t hash(const void* bytes, std::size_t size) noexcept {
    return XXH3_64bits(bytes, size);
}

/// Of all that the saved numbers refer to: the names of each level's model and nodes, and of the clips. A model's
/// folder is left out, since one file can be opened by its path or found by its name.
std::uint64_t fingerprint_of(const ModelRef& model) {
    std::string names{to_string(model->format())};
    const auto add = [&](std::string_view name) { names.append(1, '\0').append(name); };
    for (int level = 0; level < model.lod_count(); ++level) {
        const Model* const variant = model.variant(level);
        if (variant == nullptr) continue;
        add(variant->name().substr(variant->name().find_last_of("/\\") + 1));
        for (const NodeInfo& node : variant->nodes())
            add(node.name);
    }
    for (const ClipInfo& clip : model->clips())
        add(clip.name);
    names = fold_case(names);
    return hash(names.data(), names.size());
}

/// Of the instance's model, and of what hangs on which of its hooks.
std::uint64_t fingerprint_of(const InstanceState& state) {
    if (!state.model_fingerprint) state.model_fingerprint = fingerprint_of(state.model);
    std::uint64_t fingerprint = *state.model_fingerprint;
    for (const detail::Attachment& attachment : state.attachments) {
        const std::uint64_t hook = attachment.hook.merges_bones ? ~std::uint64_t{0} : attachment.hook.index;
        const std::uint64_t words[] = {fingerprint, hook, fingerprint_of(attachment.state())};
        fingerprint = hash(words, sizeof words);
    }
    return fingerprint;
}

/// What lies between the header and the checksum, if both are sound.
Result<std::span<const std::byte>> unwrap(std::span<const std::byte> bytes, const InstanceState& state) {
    const std::string name{state.model->name()};
    if (bytes.size() < sizeof(Header) + sizeof(Checksum))
        return fail(ErrorCode::truncated, name, fmt::format("{} bytes are too few for a saved state", bytes.size()));
    Header header;
    StateStream{bytes}(header);
    if (header.signature != signature) return fail(ErrorCode::unsupported, name, "these bytes are not a saved state");

    Checksum checksum = 0;
    StateStream{bytes.last(sizeof checksum)}(checksum);
    bytes = bytes.first(bytes.size() - sizeof checksum);
    if (checksum != hash(bytes.data(), bytes.size()))
        return fail(ErrorCode::malformed, name, "the saved state is damaged or cut short: its checksum is wrong");
    if (header.version != present_version) {
        return fail(ErrorCode::unsupported, name,
                    fmt::format("the saved state has version {}, and this release reads up to {}", header.version,
                                present_version));
    }
    if (header.fingerprint != fingerprint_of(state)) {
        return fail(ErrorCode::mismatch, name,
                    "the state was saved from another model, or with other attachments, clips or levels of detail");
    }
    return bytes.subspan(sizeof header);
}

void restore_from(std::span<const std::byte> body, InstanceState& state) {
    StateStream stream{body};
    state.transfer(stream);
    stream.require(stream.position() == body.size(), "it goes on past its end");
}

void transfer_hidden(StateStream& stream, std::vector<bool>& hidden) {
    const auto held = static_cast<std::size_t>(std::count(hidden.begin(), hidden.end(), true));
    std::size_t left = stream.length(held, hidden.size());
    if (stream.restoring()) hidden.assign(hidden.size(), false);
    for (std::size_t node = 0; left > 0; --left, ++node) {
        while (!stream.restoring() && !hidden[node])
            ++node;
        stream.index(node, hidden.size());
        hidden[node] = true;
    }
}

void finish_restoring(InstanceState& state) noexcept {
    state.events.clear();
    state.trim_clips();
    for (const detail::Attachment& attachment : state.attachments)
        finish_restoring(attachment.state());
}

}  // namespace

void InstanceState::transfer(StateStream& stream) {
    if (stream.restoring()) own_reach.reset();
    stream(world, forced_lod, lod);
    stream.require(is_sound(world) && forced_lod.value_or(0) >= 0, "its place or level of detail is impossible");
    stream.within(own_alpha, 0.0F, 1.0F);
    for (int channel = 0; channel < glm::vec3::length(); ++channel)
        stream.within(tint[channel], 0.0F, detail::brightest_tint);
    stream.within(unevaluated_seconds, 0.0F, std::numeric_limits<float>::max());
    transfer_hidden(stream, hidden);
    overrides.transfer(stream, hidden.size());
    layers.transfer(stream, [&](std::size_t& clip) { actor->transfer_clip(stream, clip); });
    actor->transfer(stream);
    for (Attachment& attachment : attachments) {
        stream(attachment.offset);
        attachment.state().transfer(stream);
    }
}

void Instance::save(std::vector<std::byte>& bytes) const {
    StateStream stream{bytes};
    Header header{signature, present_version, fingerprint_of(*state_)};
    stream(header);
    state_->transfer(stream);
    Checksum checksum = hash(bytes.data(), stream.position());
    stream(checksum);
    bytes.resize(stream.position());
}

// The checksum and the fingerprint turn away damage and mix-ups before anything changes. What can still fail half way
// is a clip that no longer binds, or bytes that were forged, and then the state that was here is put back.
Result<void> Instance::restore(std::span<const std::byte> bytes) {
    return detail::guarded(model()->name(), [&]() -> Result<void> {
        return unwrap(bytes, *state_).map([&](std::span<const std::byte> body) {
            std::vector<std::byte> before(bytes.size());
            StateStream undo{before};
            state_->transfer(undo);
            try {
                restore_from(body, *state_);
            } catch (...) {
                restore_from(std::span{before}.first(undo.position()), *state_);
                throw;
            }
            finish_restoring(*state_);
            state_->follow();
        });
    });
}

}  // namespace mdlrt
