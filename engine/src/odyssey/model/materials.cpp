#include "odyssey/model/materials.hpp"

#include "base/numbers.hpp"
#include "library/file_cache.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {

int frame_at(const FoundTexture& found, double seconds) {
    const int frames = found.texture->frames;
    if (frames <= 1) return 0;
    // The slack keeps a frame that begins now from depending on how the time was summed.
    constexpr double slack = 1e-4;
    const double frame = std::fmod(seconds * found.txi.fps + slack, frames);
    return static_cast<int>(detail::index_from(static_cast<float>(frame), frames));
}

Result<SharedTexture> shared_texture(detail::FileCache& files, std::string_view name, const WarningHandler& listener) {
    return files.shared<FoundTexture>(name, listener, [&](const LoadOptions& options) -> Result<SharedTexture> {
        if (TextureRef supplied = files.supplied_texture(name))
            return std::make_shared<const FoundTexture>(FoundTexture{std::move(supplied)});
        return find_texture(files.provider(), name, options).map([&](FoundTexture found) {
            found.texture = files.count_pixels(std::move(found.texture));
            return std::make_shared<const FoundTexture>(std::move(found));
        });
    });
}

Result<SharedTexture> shared_texture(detail::FileCache& files, std::string_view name) {
    return shared_texture(files, name, files.options().on_warning);
}

void warn_of_texture(const detail::Warner& warn, std::string_view name, const Error& error, std::string_view node,
                     const char* kind) {
    if (error.code == ErrorCode::not_found)
        warn(detail::Rule::missing_texture, fmt::format("{} '{}' is missing", kind, name), node);
    else
        warn(detail::Rule::bad_texture, fmt::format("{} '{}' is left out: {}", kind, name, to_string(error)), node);
}

SharedTexture TextureFinder::find(std::string_view name, std::string_view node, const char* kind) {
    if (!names_texture(name) || !files_.loads_materials()) return nullptr;
    const auto [entry, fresh] = found_.try_emplace(fold_case(name));
    if (!fresh) return entry->second;
    const Result<SharedTexture> found = shared_texture(files_, name, warn_.listener);
    if (found)
        entry->second = *found;
    else
        warn_of_texture(warn_, name, found.error(), node, kind);
    return entry->second;
}

TextureSet TextureFinder::find_set(std::string_view name, std::string_view node) {
    TextureSet set{find(name, node)};
    set.missing = !set.base && names_texture(name);
    if (!set.base) return set;
    set.environment = find(set.base->txi.environment_map, node, "environment map");
    set.bump = find(set.base->txi.bump_map, node, "bump map");
    set.bump_missing = !set.bump && names_texture(set.base->txi.bump_map);
    // The game takes a bump map only if its own TXI says that it is one. A host's texture has no TXI.
    if (set.bump && set.bump->txi.bump == Txi::Bump::none && set.bump->texture->host_handle == 0) set.bump = nullptr;
    return set;
}

Materials::Materials(const NodeTable& nodes, TextureFinder finder) {
    meshes.reserve(nodes.mesh_infos().size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const std::string_view name = nodes.infos()[index].name;
        if (const LightNode* const light = as_light(nodes.record(index))) {
            for (const Ptr32<char>& texture : light->flare_textures)
                flares[index].push_back(finder.find(texture ? texture.get() : "", name));
        }
        const MeshNode* const mesh = as_mesh(nodes.record(index));
        if (mesh == nullptr) continue;
        MeshMaterial& textures = meshes.emplace_back();
        if (!is_drawn(*mesh)) continue;
        textures.set = finder.find_set(mesh->texture.get(), name);
        // KotOR 2 spares this one texture, so that Bao-Dur's arm glows whatever he wears.
        textures.keeps_set = nodes.image().game() == Game::k2 && same_name(mesh->texture.get(), "p_baodur_arm");
        if (mesh->lightmapped != 0) textures.lightmap = finder.find(mesh->lightmap.get(), name, "lightmap");
        lightmapped = lightmapped || textures.lightmap;
    }
}

}  // namespace mdlrt::odyssey::runtime
