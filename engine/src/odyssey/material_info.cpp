// What each mesh of an Odyssey model wears, for a tool to show: its textures, what their TXI asks for, and those of the
// mesh's own switches that change its look in the game alone.
#include "library/file_cache.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/support.hpp"

#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

void list_texture(std::string role, std::string_view name, const SharedTexture& found, MaterialInfo& info) {
    if (!names_texture(name)) return;
    const std::string origin = !found ? "" : found->texture->origin.empty() ? "the host" : found->texture->origin;
    info.textures.push_back({std::move(role), std::string{name}, origin, found != nullptr});
}

void list_txi(const TextureSet& set, bool has_tangents, MaterialInfo& info) {
    const Txi& txi = set.base->txi;
    const auto add = [&](bool is_set, std::string name, const auto& value, bool honoured = true) {
        if (is_set) info.parameters.push_back({std::move(name), fmt::format("{}", value), honoured});
    };
    add(txi.blending == Txi::Blending::additive, "blending", "additive");
    add(txi.blending == Txi::Blending::punch_through, "blending", "punchthrough");
    add(txi.decal, "decal", 1);
    add(!txi.environment_map.empty(), txi.bumpy_shiny ? "bumpyshinytexture" : "envmaptexture", txi.environment_map);
    add(txi.environment_alpha != 1.0F, "envmapalpha", txi.environment_alpha);
    add(txi.water_alpha != 1.0F, "wateralpha", txi.water_alpha);
    add(!txi.bump_map.empty(), "bumpmaptexture", txi.bump_map + (has_tangents ? "" : " (unused: no tangents)"));
    add(txi.procedure == Txi::Procedure::cycle, "proceduretype", "cycle");
    for (const SharedTexture& each : {set.base, set.bump})
        add(each && each->txi.procedure == Txi::Procedure::generated, "proceduretype", "generated", false);
    list_texture("environment", txi.environment_map, set.environment, info);
    list_texture("bump", txi.bump_map, set.bump, info);
}

void list_switches(const Image& image, const MeshNode& mesh, MaterialInfo& info) {
    if (mesh.beaming != 0) info.parameters.push_back({"beaming", "1", false});
    if (const K2MeshFields* const second = image.k2_fields(mesh); second != nullptr && second->dirt_enabled != 0)
        info.parameters.push_back({"dirt_enabled", "1", false});
}

/// The separate TXI or, if there is none, the picture, which may carry its own.
std::string txi_origin(const LinkedModel& model, std::string_view name, const Texture& texture) {
    const Result<ResourcePtr> file = model.files().provider().open(normalise_name(name).value_or("") + ".txi");
    return file ? std::string{(*file)->origin()} : texture.origin;
}

}  // namespace

std::vector<MaterialInfo> material_info(const mdlrt::Model& of) {
    const LinkedModel& model = *linked(&of);
    const WarningHandler nobody;
    const Materials materials{model.node_table(), {model.files(), {nobody, model.origin()}}};
    std::vector<MaterialInfo> infos;
    for (const Mesh& mesh : model.mesh_set().meshes) {
        const MeshMaterial& textures = materials.meshes[infos.size()];
        MaterialInfo& info = infos.emplace_back(MaterialInfo{std::string{unless_null(mesh.record->texture.get())}});
        if (!is_drawn(*mesh.record)) continue;
        list_texture("base", info.name, textures.set.base, info);
        if (mesh.record->lightmapped != 0)
            list_texture("lightmap", mesh.record->lightmap.get(), textures.lightmap, info);
        if (textures.set.base) {
            info.origin = txi_origin(model, info.name, *textures.set.base->texture);
            list_txi(textures.set, static_cast<bool>(mesh.layout.tangent), info);
        } else if (textures.set.missing) {
            if (const Result<SharedTexture> found = shared_texture(model.files(), info.name, nobody); !found)
                info.error = to_string(found.error());
        }
        list_switches(model.image(), *mesh.record, info);
    }
    return infos;
}

}  // namespace mdlrt::odyssey::runtime
