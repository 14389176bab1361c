#include "convert/gltf/materials.hpp"

#include "cli/commands.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/source/controls.hpp>

namespace mdlrt::gltf {
namespace {

/// Also makes 0 of a NaN.
float saturated(float value) {
    return value > 0.0F ? std::min(value, 1.0F) : 0.0F;
}

glm::vec3 factor_of(const glm::vec3& colour, const Material& terms) {
    const glm::vec3 within{saturated(colour.r), saturated(colour.g), saturated(colour.b)};
    return terms.linear_light ? within : to_linear(within);
}

Finish finish_of(const Material& terms) {
    const ExtraTerms extra = terms.extra != nullptr ? *terms.extra : ExtraTerms{};
    Finish finish;
    if (terms.reflection != Mask::off) finish.reflection = saturated(peak_of(terms.environment_tint));
    if (terms.specular_mask != Mask::off)
        finish.highlight = saturated(peak_of(extra.highlight_tint.value_or(terms.specular)) * extra.highlight_boost);
    // Phong's exponent n gives a highlight as wide as a slope variance of 2 / (n + 2), which is roughness to the
    // fourth.
    finish.highlight_roughness = std::sqrt(std::sqrt(saturated(2.0F / (terms.specular_exponent + 2.0F))));
    return finish;
}

void set_alpha_mode(const Material& terms, Pictures::Coverage coverage, tinygltf::Material& material) {
    const bool blends = terms.blend != Blend::opaque;
    if (terms.blend == Blend::additive ||
        (blends && (terms.colour.a < 1.0F || coverage == Pictures::Coverage::partial))) {
        material.alphaMode = "BLEND";
    } else if (coverage != Pictures::Coverage::full) {
        material.alphaMode = "MASK";
        if (!blends)
            material.alphaCutoff = std::max(saturated(terms.alpha_cutoff), std::numeric_limits<float>::epsilon());
    }
}

Json describe_material(const Material& terms, const MaterialInfo& description, int lightmap) {
    Json extras = Json::object();
    if (terms.blend == Blend::additive) extras["additive"] = true;
    if (lightmap >= 0) extras["lightmap"] = lightmap;
    if (!description.shader.empty()) extras["shader"] = description.shader;
    for (const MaterialInfo::Parameter& parameter : description.parameters)
        extras["parameters"][parameter.name] = parameter.value;
    for (const MaterialInfo::Proxy& proxy : description.proxies)
        extras["proxies"].push_back(proxy.name);
    return extras;
}

void note_losses(Document& document, const Material& terms, const MaterialInfo& description) {
    const auto note = [&](bool lost, const char* kind) {
        if (lost) document.leave_out(kind, description.name);
    };
    note(terms.missing, "the colours of materials whose files were not found");
    note(terms.environment != nullptr, "the environment maps of materials");
    note(!description.proxies.empty(), "the proxies of materials");
    if (terms.extra == nullptr) return;
    note(terms.extra->detail != nullptr, "the detail textures of materials");
    note(terms.extra->light_warp != nullptr || terms.extra->rim_exponent > 0.0F,
         "the warped or rim light of materials");
    note(terms.extra->wrinkle_colours[0] != nullptr, "the wrinkle maps of materials");
}

}  // namespace

Look::Look(Document& document, const Piece& piece, const Options& options)
    : instance(piece.model), materials(cli::need(read_materials(*piece.model))),
      descriptions(cli::need(describe_materials(*piece.model))) {
    auto* const dresser = instance.as<odyssey::Controls>();
    if (dresser != nullptr) {
        if (!dresser->replace_texture(piece.texture)) document.leave_out("missing textures", piece.texture);
        if (!dresser->replace_environment_map(piece.environment_map))
            document.leave_out("missing textures", piece.environment_map);
    }
    if (auto* const controls = instance.as<source::Controls>()) {
        controls->set_stages({.autoplay = false, .ik = false, .jiggle = false});
        controls->set_body(options.body);
        controls->set_skin(options.skin);
    }
    instance.force_lod(dresser != nullptr ? 0 : options.lod);  // An Odyssey piece is already the variant.
    instance.update(0.0F);
    Camera camera;
    camera.frame(instance.bounds(), piece.model->forward());
    instance.collect(camera, list_);
    for (std::size_t index = 0; index < list_.items.size(); ++index) {
        const DrawItem& item = list_.items[index];
        if (item.model == &*piece.model && item.mesh >= 0) items_.try_emplace({item.mesh, item.submesh}, index);
    }
}

const Material& Look::terms(std::size_t mesh, std::size_t submesh, std::size_t material) const {
    const auto drawn = items_.find({mesh, submesh});
    return drawn != items_.end() ? list_.items[drawn->second].material : materials[material].terms;
}

int Materials::add(const Material& terms, const MaterialInfo& description, Format format) {
    tinygltf::Material material;
    material.name = as_text(description.name);
    material.doubleSided = terms.two_sided;
    material.pbrMetallicRoughness.metallicFactor = 0.0;
    material.emissiveFactor = as_numbers(glm::vec3{0.0F});
    set_colours(terms, format, material);
    if (terms.shading == Shading::unlit || terms.blend == Blend::additive) {
        document_.use_extension("KHR_materials_unlit");
        material.extensions["KHR_materials_unlit"] = {};
    } else {
        set_surface(terms, format, material);
    }
    material.extras = as_value(describe_material(terms, description, material.occlusionTexture.index));
    note_losses(document_, terms, description);

    // Odyssey has a material for each mesh. Looking back only so far keeps the time linear.
    constexpr std::size_t most_compared = 64;
    std::vector<int>& namesakes = by_name_[material.name];
    for (const int index : std::span{namesakes}.last(std::min(namesakes.size(), most_compared))) {
        if (document_.file.materials[index] == material) return index;
    }
    document_.spend_on_record();
    return namesakes.emplace_back(append(document_.file.materials, std::move(material)));
}

void Materials::set_colours(const Material& terms, Format format, tinygltf::Material& material) {
    const Pictures::Picture base = pictures_.base(terms, format);
    const bool tinted = terms.tint == Mask::full || (terms.tint != Mask::off && base.texture < 0);
    glm::vec3 colour = tinted ? glm::vec3{terms.colour} : glm::vec3{1.0F};
    // glTF has one colour for all light. A lightmap's is taken in full.
    if (terms.shading != Shading::unlit && terms.lightmap == nullptr && terms.blend != Blend::additive)
        colour *= glm::max(terms.diffuse, terms.ambient);
    material.pbrMetallicRoughness.baseColorTexture.index = base.texture;
    material.pbrMetallicRoughness.baseColorFactor =
        as_numbers(glm::vec4{factor_of(colour, terms), saturated(terms.colour.a)});
    set_alpha_mode(terms, base.coverage, material);
}

void Materials::set_surface(const Material& terms, Format format, tinygltf::Material& material) {
    tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
    const Finish finish = finish_of(terms);
    surface.metallicRoughnessTexture.index = pictures_.finish(terms, finish, format).texture;
    const bool painted = surface.metallicRoughnessTexture.index >= 0;
    surface.metallicFactor = painted ? 1.0F : finish.metalness();
    surface.roughnessFactor = painted ? 1.0F : finish.roughness();

    material.normalTexture.index = pictures_.normals(terms, format).texture;
    material.occlusionTexture.index = pictures_.lightmap(terms, format).texture;
    material.occlusionTexture.texCoord = 1;

    const glm::vec3 glow = glm::vec3{terms.colour} * (terms.glow != Mask::off ? terms.glow_tint : terms.emissive);
    if (!(peak_of(glow) > 0.0F)) return;
    material.emissiveFactor = as_numbers(factor_of(glow, terms));
    material.emissiveTexture.index = pictures_.glow(terms, format).texture;
}

}  // namespace mdlrt::gltf
