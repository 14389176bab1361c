#include "source/model/shading.hpp"

#include "base/numbers.hpp"

namespace mdlrt::source::runtime {
namespace {

using detail::bounded;

/// Stands in for a missing texture: white would hide the shape.
constexpr float neutral_grey = 0.5F;

int frame_number(const Vmt& vmt, std::string_view parameter) {
    // A VTF counts its frames in 16 bits.
    return static_cast<int>(bounded(vmt.number(parameter), 0.0F, float{UINT16_MAX}));
}

void set_albedo(const Vmt& vmt, const TextureSource& texture, Material& material) {
    glm::vec3 tint = vmt.vector("$color") * vmt.vector("$color2");
    bool lacking = false;
    const auto colour_map = [&](std::string_view parameter) {
        const Texture* const found = texture(parameter);
        lacking = found == nullptr && !vmt.texture(parameter).empty();
        return found;
    };
    if (vmt.shader == "eyes" || vmt.shader == "eyerefract") material.iris = colour_map("$iris");
    material.opaque_iris = vmt.shader == "eyerefract";
    if (!material.opaque_iris) material.base = colour_map("$basetexture");
    if (lacking) tint *= neutral_grey;

    material.colour = {tint, bounded(vmt.number("$alpha", 1.0F), 0.0F, 1.0F)};
    material.base_frame = frame_number(vmt, "$frame");
    if (vmt.flag("$blendtintbybasealpha")) material.tint = Mask::base_alpha;
    const glm::mat3 uv = vmt.uv_transform("$basetexturetransform");
    for (int row = 0; row < 2; ++row)
        material.uv_transform[row] = {uv[0][row], uv[1][row], uv[2][row]};
}

void set_opacity(const Vmt& vmt, bool alpha_is_a_mask, Material& material) {
    const bool tested = vmt.flag("$alphatest"), translucent = vmt.flag("$translucent");
    material.base_is_opacity = (tested || translucent) && !alpha_is_a_mask;
    if (tested && material.base_is_opacity) {
        constexpr float usual_reference = 0.5F, half_a_step = 0.5F / UINT8_MAX;
        const float reference = vmt.number("$alphatestreference");
        // The game keeps alpha that equals the reference, and the cutoff drops it: go half a step lower.
        material.alpha_cutoff = (reference > 0.0F ? std::min(reference, 1.0F) : usual_reference) - half_a_step;
    }
    if (vmt.flag("$additive"))
        material.blend = Blend::additive;
    else if ((translucent && material.base_is_opacity) || material.colour.a < 1.0F)
        material.blend = Blend::alpha;
    material.depth_test = !vmt.flag("$ignorez");
    material.depth_write = material.blend == Blend::opaque && material.depth_test;
    material.two_sided = vmt.flag("$nocull");
    material.fog = !vmt.flag("$nofog");
}

void set_highlights(const Vmt& vmt, Material& material) {
    const bool by_base = vmt.flag("$basemapalphaphongmask");
    if (!vmt.flag("$phong") || (by_base ? material.base : material.normal_map) == nullptr) return;
    // The Fresnel term varies with the view; most of a model is seen near the first of its three values.
    constexpr float share_head_on = 0.75F;
    // Past these the highlight only burns out, or shrinks to nothing.
    constexpr float strongest = 4.0F, sharpest = 256.0F;
    const glm::vec3 fresnel = vmt.vector("$phongfresnelranges", {0.0F, 0.5F, 1.0F});
    const float strength =
        vmt.number("$phongboost", 1.0F) * (share_head_on * fresnel.x + (1.0F - share_head_on) * fresnel.y);
    material.specular = vmt.vector("$phongtint") * bounded(strength, 0.0F, strongest);
    material.specular_mask = by_base ? Mask::base_alpha : Mask::normal_alpha;
    if (const float exponent = vmt.number("$phongexponent"); exponent > 0.0F)
        material.specular_exponent = bounded(exponent, 1.0F, sharpest);
}

void set_lighting(const Vmt& vmt, const TextureSource& texture, Material& material) {
    material.shading = vmt.flag("$halflambert") ? Shading::half_lambert : Shading::lambert;
    material.normal_map = texture("$bumpmap");
    material.normal_frame = frame_number(vmt, "$bumpframe");
    set_highlights(vmt, material);
    if (!vmt.flag("$selfillum")) return;
    material.glow_tint = vmt.vector("$selfillumtint");
    material.mask = texture("$selfillummask");
    if (material.mask != nullptr)
        material.glow = Mask::mask_texture;
    else if (vmt.texture("$selfillummask").empty() && material.base != nullptr)
        material.glow = Mask::base_alpha;
}

/// A reflection whose mask is missing is left out: at full strength it would turn the surface into a mirror.
Mask reflection_mask(const Vmt& vmt, const TextureSource& texture, Material& material) {
    if (!vmt.texture("$envmapmask").empty()) {
        const Texture* const mask = texture("$envmapmask");
        if (material.mask == nullptr) material.mask = mask;
        return mask != nullptr && mask == material.mask ? Mask::mask_texture : Mask::off;
    }
    if (vmt.flag("$normalmapalphaenvmapmask")) return material.normal_map != nullptr ? Mask::normal_alpha : Mask::off;
    return vmt.flag("$basealphaenvmapmask") ? Mask::inverse_base_alpha : Mask::full;
}

bool reflects(const Vmt& vmt) {
    const auto named = vmt.parameters.find("$envmap");
    return named != vmt.parameters.end() && !named->second.empty() && vmt.shader != "eyerefract";
}

}  // namespace

MeshMaterial neutral_material() noexcept {
    return {{.colour = {glm::vec3{neutral_grey}, 1.0F}, .linear_light = true}};
}

MeshMaterial material_of(const Vmt& vmt, const TextureSource& texture) {
    MeshMaterial result{{.linear_light = true}, !vmt.flag("$no_draw"), vmt.shader == "teeth"};
    Material& material = result.material;
    set_albedo(vmt, texture, material);
    if (vmt.shader.starts_with("unlit"))
        material.shading = Shading::unlit;
    else
        set_lighting(vmt, texture, material);
    if (reflects(vmt)) {
        result.reflection = reflection_mask(vmt, texture, material);
        material.environment = texture("$envmap");
        material.environment_tint = vmt.vector("$envmaptint");
        if (material.environment != nullptr) material.reflection = result.reflection;
    }
    const bool alpha_is_a_mask =
        material.glow == Mask::base_alpha || material.tint == Mask::base_alpha || vmt.flag("$basealphaenvmapmask");
    set_opacity(vmt, alpha_is_a_mask, material);
    return result;
}

}  // namespace mdlrt::source::runtime
