// VertexLitGeneric is three shaders in one. Its parameters choose a path, and many of them mean something else, or
// nothing, on each. The other shaders reuse its steps.
#include "source/material/shading.hpp"

#include "base/numbers.hpp"

#include <algorithm>

namespace mdlrt::source::runtime {
namespace {

using detail::bounded;

/// Stands in for a missing texture: white would hide the shape.
constexpr float neutral_grey = 0.5F;
/// Of any colour or factor, so that every sum of them is finite.
constexpr float strongest_term = 1e4F;

constexpr std::pair<std::string_view, Shader> shader_names[] = {
    {"vertexlitgeneric", Shader::vertex_lit},
    {"unlitgeneric", Shader::unlit},
    {"unlittwotexture", Shader::two_texture},
    {"eyes", Shader::eyes},
    {"eyerefract", Shader::eye_refract},
    {"teeth", Shader::teeth},
    {"pbr", Shader::physical},
    {"refract", Shader::refracting},
    {"water", Shader::refracting},
    {"modulate", Shader::other_unlit},
    {"monitorscreen", Shader::other_unlit},
    {"sprite", Shader::other_unlit},
    {"spritecard", Shader::other_unlit},
    {"cable", Shader::other_lit},
    {"character", Shader::other_lit},
    {"infected", Shader::other_lit},
    {"lightmappedgeneric", Shader::other_lit},
    {"worldvertextransition", Shader::other_lit},
};

float positive(float factor) noexcept {
    return bounded(factor, 0.0F, strongest_term);
}

glm::vec3 positive(const glm::vec3& colour) noexcept {
    return {positive(colour.r), positive(colour.g), positive(colour.b)};
}

/// The game looks a tint up in a table of 256 entries, and leaves alone one that brightens.
glm::vec3 tint_from_gamma(glm::vec3 tint) noexcept {
    constexpr float gamma = 2.2F, as_good_as_white = 0.95F;
    for (int channel = 0; channel < 3; ++channel) {
        const float value = positive(tint[channel]);
        tint[channel] = value >= as_good_as_white ? std::max(value, 1.0F)
                                                  : std::pow(std::round(value * UINT8_MAX) / UINT8_MAX, gamma);
    }
    return tint;
}

class MaterialShader {
public:
    MaterialShader(const ShaderValues& values, const TextureSource& texture, Shaded& result) noexcept
        : values_(values), source_(texture), material_(result.material), extra_(result.extra),
          reflection_(result.reflection) {}

    void run(Shader shader) {
        material_.linear_light = true;
        material_.shading = values_.flag("$halflambert") ? Shading::half_lambert : Shading::lambert;
        if (shader != Shader::eye_refract && shader != Shader::refracting) material_.base = colour_map("$basetexture");
        if (shader == Shader::eyes || shader == Shader::eye_refract) material_.iris = colour_map("$iris");
        set_colour();
        switch (shader) {
        case Shader::unlit:
        case Shader::other_unlit: shade_unlit(); break;
        case Shader::two_texture: shade_two_textures(); break;
        case Shader::eyes: shade_painted_eye(); break;
        case Shader::eye_refract: shade_refracting_eye(); break;
        case Shader::teeth: shade_teeth(); break;
        case Shader::physical: shade_physical(); break;
        case Shader::refracting: shade_glass(); break;
        default: shade_lit();
        }
        set_opacity();
    }

private:
    enum class Path { plain, bumped, phong };

    [[nodiscard]] bool names(ParameterName texture) const noexcept { return values_.flag(texture); }
    [[nodiscard]] const Texture* texture(ParameterName name) const {
        return values_[name].given ? source_(name.index) : nullptr;
    }
    const Texture* colour_map(ParameterName name) {
        const Texture* const found = texture(name);
        material_.missing |= found == nullptr && names(name);
        return found;
    }
    [[nodiscard]] int frame(ParameterName name) const noexcept {
        // A VTF counts its frames in 16 bits.
        return static_cast<int>(bounded(values_.number(name), 0.0F, float{UINT16_MAX}));
    }
    [[nodiscard]] bool base_has_alpha() const noexcept {
        return material_.base != nullptr ? material_.base->has_alpha : material_.missing;
    }
    [[nodiscard]] bool base_alpha_masks_reflection() const noexcept {
        return values_.flag("$basealphaenvmapmask") && base_has_alpha();
    }
    /// An effect whose mask is missing is left out: at full strength it would make a mirror or a lamp.
    [[nodiscard]] Mask by_base(Mask mask) const noexcept { return material_.missing ? Mask::off : mask; }
    [[nodiscard]] Mask by_normal_alpha() const noexcept {
        return material_.normal_map != nullptr ? Mask::normal_alpha : (names("$bumpmap") ? Mask::off : Mask::full);
    }

    void set_colour() noexcept {
        const glm::vec3 tint = tint_from_gamma(values_.vector("$color") * values_.vector("$color2"));
        material_.colour = {material_.missing ? tint * neutral_grey : tint,
                            bounded(values_.number("$alpha"), 0.0F, 1.0F)};
        material_.base_frame = frame("$frame");
        material_.uv_transform[0] = values_["$basetexturetransform"].value;
        material_.uv_transform[1] = values_["$basetexturetransform"].second_row;
    }

    void set_tint_mask() noexcept {
        if (!values_.flag("$blendtintbybasealpha") || glows_) return;
        material_.tint = Mask::base_alpha;
        extra_.tint_over_base = bounded(values_.number("$blendtintcoloroverbase"), 0.0F, 1.0F);
        alpha_is_a_mask_ = true;
    }

    void set_normal_map(ParameterName name) {
        material_.normal_map = texture(name);
        material_.normal_frame = frame("$bumpframe");
    }

    void shade_lit() {
        const bool per_pixel = names("$bumpmap") || names("$lightwarptexture");
        const bool by_base_alpha = values_.flag("$basemapalphaphongmask");
        path_ = per_pixel ? Path::bumped : Path::plain;
        if (values_.flag("$phong") && (per_pixel || by_base_alpha)) path_ = Path::phong;

        if (path_ != Path::phong || !by_base_alpha) set_normal_map("$bumpmap");
        extra_.light_warp = texture("$lightwarptexture");
        if (path_ == Path::phong) {
            if (!values_.flag("$phongdisablehalflambert")) material_.shading = Shading::half_lambert;
            material_.specular_mask = by_base_alpha ? by_base(Mask::base_alpha) : by_normal_alpha();
            alpha_is_a_mask_ = by_base_alpha;
            set_highlight();
            set_rim();
            set_wrinkles();
        }
        set_glow();
        set_shared_terms();
    }

    void shade_unlit() {
        material_.shading = Shading::unlit;
        set_shared_terms();
    }

    void set_shared_terms() {
        set_tint_mask();
        set_detail();
        set_reflection();
        alpha_is_a_mask_ |= glows_ || (path_ == Path::plain && base_alpha_masks_reflection());
        can_be_tested_ = path_ == Path::phong || !(glows_ || base_alpha_masks_reflection());
    }

    void set_highlight() {
        extra_.highlight_map = texture("$phongexponenttexture");
        extra_.highlight_warp = texture("$phongwarptexture");
        extra_.fresnel = positive(values_.vector("$phongfresnelranges"));
        extra_.highlight_boost = positive(values_.number("$phongboost"));
        const glm::vec3 tint = positive(values_.vector("$phongtint"));
        const bool tinted = tint != glm::vec3{0.0F};
        extra_.highlight_tint = tinted ? tint : glm::vec3{1.0F};
        extra_.base_tints_highlight = !tinted && values_.flag("$phongalbedotint") && extra_.highlight_map != nullptr;

        constexpr float usual_scale = 149.0F;
        const float factor = positive(values_.number("$phongexponentfactor"));
        const float exponent = positive(values_.number("$phongexponent"));
        const float scale = factor > 0.0F ? factor : usual_scale;
        if (factor == 0.0F && exponent > 0.0F)
            material_.specular_exponent = exponent;
        else if (extra_.highlight_map != nullptr)
            extra_.exponent_scale = scale;
        else
            material_.specular_exponent = 1.0F + scale;

        // For a renderer without the extra terms. Most of a model is seen near the first of the Fresnel values, and a
        // stronger highlight would only burn out.
        constexpr float share_head_on = 0.75F, strongest = 4.0F;
        const float fresnel = share_head_on * extra_.fresnel.x + (1.0F - share_head_on) * extra_.fresnel.y;
        material_.specular = *extra_.highlight_tint * std::min(extra_.highlight_boost * fresnel, +strongest);
    }

    void set_rim() noexcept {
        if (!values_.flag("$rimlight")) return;
        extra_.rim_exponent = bounded(values_.number("$rimlightexponent"), 1.0F, strongest_term);
        extra_.rim_boost = positive(values_.number("$rimlightboost"));
        extra_.rim_masked = values_.flag("$rimmask");
    }

    void set_wrinkles() {
        const auto set_pair = [&](const Texture*(&maps)[2], ParameterName compressed, ParameterName stretched) {
            if (!names(compressed) || !names(stretched)) return;
            maps[0] = texture(compressed);
            maps[1] = texture(stretched);
            if (maps[0] == nullptr || maps[1] == nullptr) maps[0] = maps[1] = nullptr;
        };
        set_pair(extra_.wrinkle_colours, "$compress", "$stretch");
        if (material_.normal_map != nullptr) set_pair(extra_.wrinkle_normals, "$bumpcompress", "$bumpstretch");
    }

    void set_glow() {
        const bool masked = names("$selfillummask"), fades = values_.flag("$selfillumfresnel");
        glows_ = values_.flag("$selfillum") && (base_has_alpha() || masked || fades);
        if (!glows_) return;
        material_.glow_tint = positive(values_.vector("$selfillumtint"));
        material_.glow = by_base(Mask::base_alpha);
        if (fades && path_ != Path::plain) {
            const glm::vec3 least_most_exponent = positive(values_.vector("$selfillumfresnelminmaxexp"));
            const float most = least_most_exponent.y;
            extra_.glow_at_edge = most > 0.0F ? positive(least_most_exponent.x / most) : 0.0F;
            extra_.glow_exponent = least_most_exponent.z;
            material_.glow_tint *= most;
        } else if (masked && path_ != Path::bumped) {
            material_.mask = texture("$selfillummask");
            material_.glow = material_.mask != nullptr ? Mask::mask_texture : Mask::off;
        }
    }

    void set_detail() {
        // The game numbers its modes as `DetailBlend` does, and has two more that are for walls.
        const DetailBlend last = path_ == Path::plain ? DetailBlend::multiply_alpha : DetailBlend::threshold_glow;
        const int mode = frame("$detailblendmode");
        if (mode > static_cast<int>(last)) return;
        const auto blend = static_cast<DetailBlend>(mode);
        if (path_ == Path::bumped && (blend == DetailBlend::glow || blend == DetailBlend::threshold_glow)) return;
        const Texture* const detail = texture("$detail");
        const float factor = bounded(values_.number("$detailblendfactor"), -strongest_term, strongest_term);
        // Many a detail waits at 0 for a proxy, and should cost nothing until then.
        if (detail == nullptr || (factor == 0.0F && blend != DetailBlend::under)) return;

        lay_over(detail, blend, values_["$detailtexturetransform"]);
        extra_.detail_transform[0] *= values_.vector("$detailscale").x;
        extra_.detail_transform[1] *= values_.vector("$detailscale").y;
        extra_.detail_frame = frame("$detailframe");
        extra_.detail_factor = factor;
        extra_.detail_after_glow = path_ == Path::phong;
        if (path_ == Path::plain) extra_.detail_tint = tint_from_gamma(values_.vector("$detailtint"));
    }

    void lay_over(const Texture* detail, DetailBlend blend, const Variable& transform) noexcept {
        extra_.detail = detail;
        extra_.detail_blend = blend;
        extra_.detail_transform[0] = transform.value;
        extra_.detail_transform[1] = transform.second_row;
    }

    void reflect(Mask mask, const glm::vec3& tint) {
        reflection_ = mask;
        material_.environment = texture("$envmap");
        material_.environment_tint = tint;
        if (material_.environment != nullptr) material_.reflection = mask;
    }

    void set_reflection() {
        if (!values_["$envmap"].given) return;
        if (path_ != Path::phong && !values_["$basetexture"].given) material_.colour *= glm::vec4{0, 0, 0, 1};
        const bool by_normal = values_.flag("$normalmapalphaenvmapmask");
        const bool by_plain_mask = names("$envmapmask") || values_.flag("$basealphaenvmapmask");
        if (path_ != Path::plain && names("$bumpmap") && by_plain_mask && !by_normal) return;

        const glm::vec3 tint = values_.vector("$envmaptint");
        if (path_ == Path::phong) {
            const Mask mask = by_normal ? material_.specular_mask : by_base(Mask::base_alpha);
            reflect(values_.flag("$invertphongmask") ? inverted(mask) : mask, positive(tint));
            extra_.reflection_fresnel = bounded(values_.number("$envmapfresnel"), 0.0F, 1.0F);
            return;
        }
        const Mask bumped_mask = by_normal ? by_normal_alpha() : Mask::full;
        reflect(path_ == Path::plain ? plain_reflection_mask() : bumped_mask, tint_from_gamma(tint));
        extra_.reflection_contrast = positive(values_.number("$envmapcontrast"));
        extra_.reflection_saturation = positive(values_.number("$envmapsaturation"));
    }

    Mask inverted(Mask mask) noexcept {
        if (mask == Mask::base_alpha) return Mask::inverse_base_alpha;
        extra_.invert_reflection_mask = mask == Mask::normal_alpha;
        return mask == Mask::full ? Mask::off : mask;
    }

    Mask plain_reflection_mask() {
        if (!names("$envmapmask")) return base_alpha_masks_reflection() ? Mask::inverse_base_alpha : Mask::full;
        const Texture* const mask = texture("$envmapmask");
        if (mask == nullptr) return Mask::off;
        if (material_.mask == nullptr) material_.mask = mask;
        if (material_.mask != mask) extra_.reflection_mask = mask;
        return Mask::mask_texture;
    }

    void shade_two_textures() {
        material_.shading = Shading::unlit;
        lay_over(texture("$texture2"), DetailBlend::multiply, values_["$texture2transform"]);
        extra_.detail_frame = frame("$frame2");
    }

    void shade_painted_eye() noexcept {
        // The game paints a small glint for each light.
        constexpr float glint_exponent = 400.0F;
        extra_.eye = EyeShading::painted;
        material_.specular = glm::vec3{1.0F};
        material_.specular_exponent = glint_exponent;
    }

    /// Its reflection is multiplied by the light, so `Material::reflection` stays off: alone, it would be a mirror.
    void shade_refracting_eye() {
        constexpr float dilation_span = 2.5F;
        material_.opaque_iris = true;
        material_.environment = texture("$envmap");
        material_.environment_tint = glm::vec3{positive(values_.number("$glossiness"))};
        extra_.eye = EyeShading::refracting;
        extra_.light_warp = texture("$lightwarptexture");
        extra_.cornea = texture("$corneatexture");
        extra_.cornea_bump = positive(values_.number("$corneabumpstrength"));
        extra_.parallax = positive(values_.number("$parallaxstrength"));
        extra_.dilation = dilation_span * (bounded(values_.number("$dilation"), 0.0F, 1.0F) - 0.5F);
        extra_.occlusion = texture("$ambientoccltexture");
        extra_.occlusion_colour = positive(values_.vector("$ambientocclcolor"));
    }

    /// The mouth darkens them too, through their vertices.
    void shade_teeth() {
        constexpr float usual_exponent = 100.0F;
        const bool bumped = names("$bumpmap");
        material_.shading = bumped ? Shading::half_lambert : Shading::lambert;
        if (!bumped) return;
        set_normal_map("$bumpmap");
        const float exponent = positive(values_.number("$phongexponent"));
        material_.specular = glm::vec3{1.0F};
        material_.specular_exponent = exponent > 0.0F ? exponent : usual_exponent;
        material_.specular_mask = by_base(Mask::base_alpha);
        alpha_is_a_mask_ = true;
    }

    /// Every surface is taken for a non-metal of middling roughness, which reflects little but at its edges.
    void shade_physical() {
        constexpr float head_on_reflection = 0.04F, highlight = 0.15F;
        constexpr glm::vec3 rise_to_edge{1.0F, 3.0F, 8.0F};
        set_normal_map("$bumpmap");
        material_.specular = glm::vec3{highlight};
        if (values_["$envmap"].given) reflect(Mask::full, glm::vec3{head_on_reflection});
        extra_.fresnel = rise_to_edge;
        extra_.reflection_fresnel = 1.0F;
        lay_over(texture("$emissiontexture"), DetailBlend::glow, values_["$basetexturetransform"]);
    }

    /// What lies behind is not bent. A thin veil of the tint, with a highlight, shows where the surface is.
    void shade_glass() {
        constexpr float veil = 0.25F, glassy_exponent = 64.0F;
        set_normal_map("$normalmap");
        material_.colour *= glm::vec4{tint_from_gamma(values_.vector("$refracttint")), veil};
        material_.specular = glm::vec3{1.0F};
        material_.specular_exponent = glassy_exponent;
    }

    void set_opacity() noexcept {
        const bool tested = values_.flag("$alphatest") && can_be_tested_;
        const bool may_have_alpha = material_.base == nullptr || material_.base->has_alpha ||
                                    (extra_.detail_blend == DetailBlend::multiply && extra_.detail != nullptr);
        const bool translucent = values_.flag("$translucent") && may_have_alpha && !tested && !alpha_is_a_mask_;
        const bool blends = translucent || material_.colour.a < 1.0F;
        material_.base_is_opacity = (tested || blends) && !alpha_is_a_mask_;
        if (tested) {
            constexpr float usual_reference = 0.5F, half_a_step = 0.5F / UINT8_MAX;
            const float reference = values_.number("$alphatestreference");
            // The game keeps alpha that equals the reference, and the cutoff drops it: go half a step lower.
            material_.alpha_cutoff = (reference > 0.0F ? std::min(reference, 1.0F) : usual_reference) - half_a_step;
        }
        if (blends) material_.blend = Blend::alpha;
        if (values_.flag("$additive")) material_.blend = Blend::additive;
        material_.depth_test = !values_.flag("$ignorez");
        material_.depth_write = material_.blend == Blend::opaque && material_.depth_test;
        material_.two_sided = values_.flag("$nocull");
        material_.wireframe = values_.flag("$wireframe");
        material_.fog = !values_.flag("$nofog");
    }

    const ShaderValues& values_;
    const TextureSource& source_;
    Material& material_;
    ExtraTerms& extra_;
    Mask& reflection_;
    Path path_ = Path::plain;
    bool glows_ = false;            ///< Even if the glow is left out for want of its mask.
    bool alpha_is_a_mask_ = false;  ///< The base texture's, which is then not opacity.
    bool can_be_tested_ = true;
};

}  // namespace

Shader shader_called(std::string_view name) noexcept {
    // A material may name the version of a shader that is for one level of DirectX, as "eyes_dx9".
    name = name.substr(0, name.find("_dx"));
    for (const auto& [known, shader] : shader_names) {
        if (known == name) return shader;
    }
    return name.starts_with("unlit") ? Shader::other_unlit : Shader::unknown;
}

Shaded shade(Shader shader, const ShaderValues& values, const TextureSource& texture) {
    Shaded result;
    MaterialShader{values, texture, result}.run(shader);
    return result;
}

Material neutral_material() noexcept {
    return {.colour = {glm::vec3{neutral_grey}, 1.0F}, .linear_light = true};
}

}  // namespace mdlrt::source::runtime
