// What a format gives the engine. A new format is a folder, a loader function and a row in formats.cpp.
#pragma once

#include <mdlrt/engine/model.hpp>
#include <mdlrt/loader/options.hpp>

namespace mdlrt::detail {

class FileCache;
struct PartReaders;

/// Why a model cannot be had.
struct Refusal {
    enum class Cause {
        fault,   ///< Of one file: it is damaged or unreadable, or something that it needs is.
        absent,  ///< The .mdl itself is not there.
        chain,   ///< The chain as a whole is a cycle or too long, so no model of it can load.
    };

    Error error;
    Cause cause = Cause::fault;
};

template <class T>
using Loaded = tl::expected<T, Refusal>;

inline tl::unexpected<Refusal> refuse(Error error, Refusal::Cause cause = Refusal::Cause::fault) {
    return tl::unexpected<Refusal>{Refusal{std::move(error), cause}};
}

/// The models that are being loaded on this thread, innermost first, each waiting on the one before it.
struct Trail {
    std::string_view name;
    const Trail* outer = nullptr;
};

struct LoadRequest {
    std::shared_ptr<Registry> registry;  ///< For the model to keep.
    const ModelFiles& files;
    const LoadOptions& options;   ///< For this load and its warnings; later ones use the file cache's.
    const Trail& trail;           ///< Begins with this model.
    std::string_view supermodel;  ///< Not empty: use this in place of the file's.
};

struct FormatSupport {
    Format format;
    /// Loads and links. May throw an `Error`.
    Loaded<std::shared_ptr<Model>> (*load)(const LoadRequest& request);
    std::span<const std::string_view> variant_suffixes;
    const PartReaders* parts;
};

/// Null if the format is not built in.
const FormatSupport* support_for(Format format) noexcept;

}  // namespace mdlrt::detail
