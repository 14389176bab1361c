// A model's textures: which each mesh and flare wears, and how they are found.
#pragma once

#include "library/formats.hpp"
#include "odyssey/model/meshes.hpp"

#include <mdlrt/engine/material.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <map>

namespace mdlrt::odyssey::runtime {

using SharedTexture = std::shared_ptr<const FoundTexture>;

/// The host's texture of that name or else the files', read once while anyone holds it.
Result<SharedTexture> shared_texture(detail::FileCache& files, std::string_view name, const WarningHandler& listener);
/// The same, warning the library's own handler.
Result<SharedTexture> shared_texture(detail::FileCache& files, std::string_view name);

/// Says why a texture cannot be had. `kind` is what the message calls it, such as "lightmap".
void warn_of_texture(const detail::Warner& warn, std::string_view name, const Error& error, std::string_view node,
                     const char* kind = "texture");

/// The frame that a flipbook shows at that time.
int frame_at(const FoundTexture& found, double seconds);

/// A base texture with the maps that its TXI names. Each is null if it is not named or not found.
struct TextureSet {
    SharedTexture base, environment, bump;
    bool missing = false;       ///< The base is named, but was not found.
    bool bump_missing = false;  ///< Likewise.
};

/// Finds textures for a model, and warns once of each that cannot be had.
class TextureFinder {
public:
    TextureFinder(detail::FileCache& files, detail::Warner warn) : files_(files), warn_(warn) {}

    /// Null if `name` names none, if it cannot be had, or if the library loads no materials.
    SharedTexture find(std::string_view name, std::string_view node, const char* kind = "texture");
    TextureSet find_set(std::string_view name, std::string_view node);

private:
    detail::FileCache& files_;
    detail::Warner warn_;
    std::map<std::string, SharedTexture> found_;
};

struct MeshMaterial {
    TextureSet set;
    SharedTexture lightmap;
    bool keeps_set = false;  ///< An instance's texture by name does not replace it.
};

struct Materials {
    Materials(const NodeTable& nodes, TextureFinder finder);

    std::vector<MeshMaterial> meshes;                          ///< As `Meshes::meshes`.
    std::map<std::size_t, std::vector<SharedTexture>> flares;  ///< By node.
    bool lightmapped = false;
};

}  // namespace mdlrt::odyssey::runtime
