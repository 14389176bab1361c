// Tells what a file holds, so that an output does not replace something else.
#pragma once

#include <filesystem>
#include <string_view>

namespace mdlrt::samples {

/// The programs can write the kinds before `other`.
enum class FileKind { png, odyssey_model, mdx, blob, text_model, walkmesh, gltf, other, unrecognised };

struct Recognised {
    FileKind kind = FileKind::unrecognised;
    std::string_view description;  ///< As "a Source model".
};

/// Goes by a regular file's first bytes and, since many formats have no signature, then by its extension.
/// An empty file is unrecognised.
[[nodiscard]] Recognised recognise(const std::filesystem::path& path);

}  // namespace mdlrt::samples
