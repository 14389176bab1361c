/// Odyssey's text models, as BioWare's compiler, MDLedit, MDLOps, KOTORmax, NWmax and KotorBlender write them.
/// Results own their data, and calls keep no reference to their arguments. Safe from any thread.
/// A fault in the text is an `Error` with its line and column. Time and memory grow in step with the text.
#pragma once

#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/odyssey/writer.hpp>

namespace mdlrt::odyssey {

/// What the numbers of an animation's `positionkey` mean.
enum class PositionKeys {
    by_dialect,  ///< Told from the opening comments and the keywords used or, failing those, from the keys.
    offsets,     ///< From the node's rest position, as in a binary model.
    absolute,    ///< In the parent's space.
};

struct TextOptions {
    Game game = Game::k1;  ///< Of text that does not say which it is for, as only decompiled text does.
    /// Where to find the supermodel, whose node numbers the model must share, and the TXIs that call for tangents.
    /// If null, nodes are numbered as though there were no supermodel.
    const ResourceProvider* files = nullptr;
    PositionKeys position_keys = PositionKeys::by_dialect;
    LoadOptions load;
    SupermodelFinder find_supermodel;  ///< If set, it is asked in place of `files`.
    bool force_game = false;           ///< Uses `game` for decompiled text too.
};

/// The hash by which the marks of decompiled text know the lines that they refine: 32-bit FNV-1a, over the bytes of
/// each part in turn. A part is a plain value, or a string, array or vector of them.
template <class... Parts>
[[nodiscard]] std::uint32_t fingerprint(const Parts&... parts) noexcept {
    constexpr std::uint32_t offset_basis = 2166136261, prime = 16777619;
    std::uint32_t hash = offset_basis;
    const auto add = [&hash]<class Part>(const Part& part) {
        std::span<const std::byte> bytes;
        if constexpr (requires { part.data(); })
            bytes = std::as_bytes(std::span{part.data(), part.size()});
        else
            bytes = std::as_bytes(std::span{&part, 1});
        for (const std::byte byte : bytes)
            hash = (hash ^ std::to_integer<std::uint32_t>(byte)) * prime;
    };
    (add(parts), ...);
    return hash;
}

/// Reads text into a description that can be changed before it is written. `file` is for messages.
[[nodiscard]] Result<ModelDesc> parse_text(std::string_view file, std::string_view text,
                                           const TextOptions& options = {});

/// Reads text and writes it as a binary model. A supermodel that is missing or damaged is a warning; a chain of text
/// models that is a cycle, or too long, is refused.
[[nodiscard]] Result<WrittenModel> compile_text(std::string_view file, std::string_view text,
                                                const TextOptions& options = {});

}  // namespace mdlrt::odyssey
