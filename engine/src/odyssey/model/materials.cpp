#include "odyssey/model/materials.hpp"

#include "base/numbers.hpp"
#include "library/file_cache.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/controllers.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey::runtime {
namespace {

constexpr float punch_through_cutoff = 0.35F;
constexpr float missing_texture_grey = 0.7F;

glm::vec3 colour_from(const glm::vec3& stored) {
    return {detail::bounded(stored.x, 0.0F, 1e3F), detail::bounded(stored.y, 0.0F, 1e3F),
            detail::bounded(stored.z, 0.0F, 1e3F)};
}

const Texture* texture_of(const SharedTexture& found) {
    return found ? found->texture.get() : nullptr;
}

void set_blending(const Txi& txi, Material& material) {
    material.base_is_opacity = true;
    if (txi.blending == Txi::Blending::punch_through) {
        material.blend = material.colour.a < 1.0F ? Blend::alpha : Blend::opaque;
        material.alpha_cutoff = punch_through_cutoff * material.colour.a;
    } else {
        material.blend = txi.blending == Txi::Blending::additive ? Blend::additive : Blend::alpha;
        material.depth_write = material.blend != Blend::additive;
        material.alpha_cutoff = 0.0F;
    }
    if (txi.decal) material.shading = Shading::unlit;
}

/// The base texture's alpha is then shine and not transparency, even if the map itself is missing.
void set_reflection(const Txi& txi, const Texture* map, Material& material) {
    material.environment = map;
    material.environment_tint = glm::vec3{detail::bounded(txi.environment_alpha, 0.0F, 1.0F)};
    material.reflection = map != nullptr ? Mask::inverse_base_alpha : Mask::off;
    material.base_is_opacity = false;
    material.alpha_cutoff = -1.0F;
    if (txi.bumpy_shiny) material.colour.a *= detail::bounded(txi.water_alpha, 0.0F, 1.0F);
    if (material.blend != Blend::additive) material.blend = material.colour.a < 1.0F ? Blend::alpha : Blend::opaque;
}

void set_bump(const FoundTexture& bump, double seconds, Material& material) {
    material.normal_map = bump.texture.get();
    material.normal_frame = frame_at(bump, seconds);
    // With a cube map the bump bends the reflection, in place of giving a highlight.
    if (bump.txi.specular_bump && (material.environment == nullptr || material.environment->faces != 6))
        material.specular =
            colour_from(bump.txi.specular_colour * bump.txi.specular_bump_intensity * bump.txi.bump_intensity);
}

}  // namespace

int frame_at(const FoundTexture& found, double seconds) {
    const int frames = found.texture->frames;
    if (frames <= 1) return 0;
    // The slack keeps a frame that begins now from depending on how the time was summed.
    const double frame = std::fmod(seconds * found.txi.fps + 1e-4, frames);
    return static_cast<int>(detail::index_from(static_cast<float>(frame), frames));
}

Result<SharedTexture> shared_texture(detail::FileCache& files, std::string_view name) {
    const auto share = [](FoundTexture found) { return std::make_shared<const FoundTexture>(std::move(found)); };
    return files.shared<FoundTexture>(name, [&]() -> Result<SharedTexture> {
        if (TextureRef supplied = files.supplied_texture(name)) return share({std::move(supplied)});
        return find_texture(files.provider(), name, files.options()).map(share);
    });
}

SharedTexture TextureFinder::find(std::string_view name, std::string_view node) {
    if (!names_texture(name) || !files_.loads_materials()) return nullptr;
    const auto [entry, fresh] = found_.try_emplace(fold_case(name));
    if (!fresh) return entry->second;
    const Result<SharedTexture> found = shared_texture(files_, name);
    if (found)
        entry->second = *found;
    else if (found.error().code == ErrorCode::not_found)
        warn_(detail::Rule::missing_texture, fmt::format("texture '{}' is missing", name), node);
    else
        warn_(detail::Rule::bad_texture, fmt::format("texture '{}' is left out: {}", name, to_string(found.error())),
              node);
    return entry->second;
}

TextureSet TextureFinder::find_set(std::string_view name, std::string_view node) {
    TextureSet set{find(name, node)};
    set.missing = !set.base && names_texture(name);
    if (!set.base) return set;
    set.environment = find(set.base->txi.environment_map, node);
    set.bump = find(set.base->txi.bump_map, node);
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
        if (mesh->lightmapped != 0) textures.lightmap = finder.find(mesh->lightmap.get(), name);
        lightmapped = lightmapped || textures.lightmap;
    }
}

Material shade(const Mesh& mesh, const MeshMaterial& textures, std::span<const float> values,
               const ShadingOverrides& overrides) noexcept {
    static const Txi plain;
    const NodeType type = mesh.record->node.type;
    const bool blade = type == NodeType::saber;
    const TextureSet& set = overrides.textures != nullptr ? *overrides.textures : textures.set;
    const Txi& txi = set.base ? set.base->txi : plain;
    const float* const glow = &values[value_slot(type, controller::self_illumination)];

    Material material;
    material.base = overrides.base != nullptr ? overrides.base : texture_of(set.base);
    if (set.base) material.base_frame = frame_at(*set.base, overrides.seconds);
    if (material.base == nullptr && set.missing && !blade) material.colour = glm::vec4{missing_texture_grey};
    material.colour.a = detail::bounded(values[value_slot(type, controller::alpha)], 0.0F, 1.0F) * overrides.alpha;
    material.diffuse = colour_from(mesh.record->diffuse);
    material.ambient = colour_from(mesh.record->ambient);
    material.emissive = colour_from({glow[0], glow[1], glow[2]});
    material.fog = overrides.fog;
    material.two_sided = blade;
    set_blending(txi, material);
    if (blade) material.shading = Shading::unlit;
    if (blade || type == NodeType::anim_mesh) return material;

    if (mesh.layout.lightmap_uv) material.lightmap = texture_of(textures.lightmap);
    if (!txi.environment_map.empty() || (overrides.environment != nullptr && txi.blending == Txi::Blending::normal))
        set_reflection(txi, overrides.environment != nullptr ? overrides.environment : texture_of(set.environment),
                       material);
    if (set.bump && mesh.layout.tangent) set_bump(*set.bump, overrides.seconds, material);
    return material;
}

}  // namespace mdlrt::odyssey::runtime
