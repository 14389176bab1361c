#include "source/material/description.hpp"

#include <algorithm>

namespace mdlrt::source::runtime {
namespace {

// The game ignores a parameter that its shader does not know, and a proxy's variable can have any name. So those that
// we ignore and that do show in some game have to be listed. Each shows if it is not 0, or names a texture.
constexpr std::string_view undrawn_numbers[] = {"$allowalphatocoverage",
                                                "$ambientocclusion",
                                                "$basemapluminancephongmask",
                                                "$bluramount",
                                                "$cloakfactor",
                                                "$depthblend",
                                                "$distancealpha",
                                                "$emissiveblendenabled",
                                                "$envmapframe",
                                                "$envmaplightscale",
                                                "$envmapmaskframe",
                                                "$fleshinteriorenabled",
                                                "$irisframe",
                                                "$parallax",
                                                "$phongalbedoboost",
                                                "$raytracesphere",
                                                "$refractamount",
                                                "$seamless_base",
                                                "$seamless_detail",
                                                "$selfillum_envmapmask_alpha",
                                                "$selfillummaskscale",
                                                "$ssbump",
                                                "$treesway"};
constexpr std::string_view undrawn_textures[] = {"$basetexture2",
                                                 "$blendmodulatetexture",
                                                 "$bumpmap2",
                                                 "$decaltexture",
                                                 "$displacementmap",
                                                 "$dudvmap",
                                                 "$fresnelrangestexture",
                                                 "$masks1",
                                                 "$masks2",
                                                 "$mraotexture",
                                                 "$refracttinttexture",
                                                 "$speculartexture",
                                                 "$tintmasktexture"};

bool is_honoured(const Vmt& vmt, std::string_view name) {
    const auto among = [&](std::span<const std::string_view> names) {
        return std::find(names.begin(), names.end(), name) != names.end();
    };
    if (name == "$detailblendmode") return vmt.number(name) <= static_cast<float>(DetailBlend::multiply_alpha);
    if (among(undrawn_numbers)) return !vmt.flag(name);
    return !among(undrawn_textures) || vmt.texture(name).empty();
}

}  // namespace

void describe_text(const Vmt& vmt, const Proxies* proxies, MaterialInfo& info) {
    info.origin = vmt.origin;
    info.shader = vmt.shader;
    info.shader_honoured = !has_stand_in(shader_called(vmt.shader));
    for (const auto& [name, value] : vmt.parameters)
        info.parameters.push_back({name, value, is_honoured(vmt, name)});
    for (const KeyValues& proxy : vmt.proxies)
        info.proxies.push_back({proxy.key, proxies != nullptr && proxies->honours(info.proxies.size())});
}

}  // namespace mdlrt::source::runtime
