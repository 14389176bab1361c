// Tells what a file holds, so that an input of the wrong kind is named, and an output does not replace something else.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <filesystem>
#include <string_view>

namespace mdlrt::samples {

/// The programs can write the kinds before `other`.
enum class FileKind {
    png,
    odyssey_model,
    mdx,
    blob,
    text_model,
    walkmesh,
    gltf,
    other,
    source_model,
    game_archive,
    unrecognised
};

struct Recognised {
    FileKind kind = FileKind::unrecognised;
    std::string_view description;  ///< As "a Source model".
};

/// Goes by a regular file's first bytes and, since many formats have no signature, then by its extension.
/// An empty file is unrecognised.
[[nodiscard]] Recognised recognise(const std::filesystem::path& path);

/// Fails, saying what the file is, if it is plainly no model. Any other fault is left for loading to find.
[[nodiscard]] Result<void> require_model(const std::filesystem::path& path);

}  // namespace mdlrt::samples
