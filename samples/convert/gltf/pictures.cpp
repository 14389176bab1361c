#include "convert/gltf/pictures.hpp"

#include "common/png.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/engine/parts.hpp>

#include <fmt/format.h>

namespace mdlrt::gltf {
namespace {

constexpr float screen_gamma = 2.2F;
constexpr int full_byte = 255;
constexpr std::size_t red = 0, green = 1, blue = 2, alpha = 3, channel_count = 4;
/// The games add a reflection to the lit colour, where glTF's metal replaces it; so half of each is kept.
constexpr float mirror_metalness = 0.5F, mirror_roughness = 0.2F;

using Texel = std::array<std::uint8_t, channel_count>;

std::uint8_t to_byte(float share) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(share, 0.0F, 1.0F) * full_byte));
}

std::uint8_t byte_product(int first, int second) {
    return static_cast<std::uint8_t>((first * second + full_byte / 2) / full_byte);
}

std::uint64_t id_of(const Texture* texture) {
    return texture != nullptr ? texture->id : 0;
}

std::string stem_of(const Texture& texture) {
    const std::string file = texture.origin.substr(texture.origin.find_last_of("/\\:") + 1);
    return file.substr(0, file.rfind('.'));
}

/// Where the strength of an effect is read.
struct MaskSource {
    const Texture* texture = nullptr;  ///< Null if it is the same everywhere.
    std::size_t channel = alpha;
    bool inverted = false;

    [[nodiscard]] std::string recipe() const { return fmt::format("{} {} {}", id_of(texture), channel, inverted); }
};

MaskSource source_of(Mask mask, const Material& terms) {
    switch (mask) {
    case Mask::base_alpha: return {terms.base};
    case Mask::inverse_base_alpha: return {terms.base, alpha, true};
    case Mask::normal_alpha: return {terms.normal_map};
    case Mask::mask_texture: return {terms.mask, green};
    default: return {};
    }
}

MaskSource reflection_source(const Material& terms) {
    MaskSource source = source_of(terms.reflection, terms);
    if (terms.extra == nullptr) return source;
    if (terms.reflection == Mask::mask_texture && terms.extra->reflection_mask != nullptr)
        source.texture = terms.extra->reflection_mask;
    source.inverted = source.inverted != terms.extra->invert_reflection_mask;
    return source;
}

int add_sampler(Document& document, const Texture& texture, bool clamped) {
    const auto wrap = [&](bool clamps) {
        return clamps || clamped ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE : TINYGLTF_TEXTURE_WRAP_REPEAT;
    };
    tinygltf::Sampler sampler;
    sampler.wrapS = wrap(texture.clamp_u);
    sampler.wrapT = wrap(texture.clamp_v);
    sampler.magFilter = texture.smooth ? TINYGLTF_TEXTURE_FILTER_LINEAR : TINYGLTF_TEXTURE_FILTER_NEAREST;
    sampler.minFilter = texture.mipmap ? TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR : sampler.magFilter;
    std::vector<tinygltf::Sampler>& samplers = document.file.samplers;
    const auto known = std::find(samplers.begin(), samplers.end(), sampler);
    return known != samplers.end() ? static_cast<int>(known - samplers.begin()) : append(samplers, sampler);
}

}  // namespace

struct Pictures::Texels {
    std::size_t width = 0, height = 0;
    std::vector<Texel> all;  ///< Empty if the texture has no pixels, or too many.
    bool clamped = false;    ///< Whatever the texture says.

    Texels(const Texture* texture, int frame) {
        if (texture == nullptr) return;
        width = static_cast<std::size_t>(texture->width);
        height = static_cast<std::size_t>(texture->height);
        if (width * height > max_part_bytes / sizeof(Texel)) return;
        const std::vector<std::byte> bytes = texture->rgba(frame, 0, 0);
        all.resize(bytes.size() / sizeof(Texel));
        std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(all.data()));
    }

    /// A mask's strength at each of these texels.
    [[nodiscard]] std::vector<std::uint8_t> strengths(const MaskSource& source) const {
        std::vector<std::uint8_t> found(all.size(), full_byte);
        const Texels mask{source.texture, 0};
        for (std::size_t index = 0; index < all.size() && !mask.all.empty(); ++index) {
            const std::size_t row = index / width * mask.height / height, column = index % width * mask.width / width;
            const std::uint8_t value = mask.all[row * mask.width + column][source.channel];
            found[index] = source.inverted ? static_cast<std::uint8_t>(full_byte - value) : value;
        }
        return found;
    }

    void make_opaque() {
        for (Texel& texel : all)
            texel[alpha] = full_byte;
    }

    /// glTF cannot add to the frame. Covering it as much as the texel is bright looks the same over black.
    void make_brightness_opacity() {
        for (Texel& texel : all) {
            const int peak = std::max({texel[red], texel[green], texel[blue]});
            for (const std::size_t channel : {red, green, blue})
                texel[channel] = static_cast<std::uint8_t>(texel[channel] * full_byte / std::max(peak, 1));
            texel[alpha] = byte_product(texel[alpha], peak);
        }
    }

    void tint(const glm::vec3& colour, const MaskSource& source) {
        const std::vector<std::uint8_t> mask = strengths(source);
        for (const std::size_t channel : {red, green, blue}) {
            const int loss = full_byte - to_byte(std::pow(std::max((&colour.r)[channel], 0.0F), 1.0F / screen_gamma));
            for (std::size_t index = 0; index < all.size(); ++index)
                all[index][channel] = byte_product(all[index][channel], full_byte - byte_product(loss, mask[index]));
        }
    }

    /// The white of an eye has other UVs than its iris, so only its mean colour can lie under that.
    void lay_over_mean_of(const Texels& under) {
        for (const std::size_t channel : {red, green, blue}) {
            std::uint64_t sum = 0;
            for (const Texel& texel : under.all)
                sum += texel[channel];
            const int mean = under.all.empty() ? full_byte : static_cast<int>(sum / under.all.size());
            for (Texel& texel : all) {
                texel[channel] = static_cast<std::uint8_t>(
                    (texel[channel] * texel[alpha] + mean * (full_byte - texel[alpha])) / full_byte);
            }
        }
    }

    [[nodiscard]] Coverage coverage() const {
        Coverage found = Coverage::full;
        for (const Texel& texel : all) {
            if (texel[alpha] == full_byte) continue;
            if (texel[alpha] != 0) return Coverage::partial;
            found = Coverage::cut_out;
        }
        return found;
    }

    [[nodiscard]] std::vector<std::byte> png(std::size_t channels, bool bottom_up) const {
        std::vector<std::byte> bytes(all.size() * channels);
        for (std::size_t index = 0; index < all.size(); ++index)
            std::memcpy(&bytes[index * channels], &all[index], channels);
        return samples::encode_png(
            bytes, {static_cast<int>(width), static_cast<int>(height), static_cast<int>(channels), bottom_up});
    }
};

glm::vec3 to_linear(const glm::vec3& colour) {
    return glm::pow(glm::clamp(colour, 0.0F, 1.0F), glm::vec3{screen_gamma});
}

float Finish::metalness() const {
    return mirror_metalness * reflection;
}

float Finish::roughness() const {
    // The root, because a faint highlight in the games is still a sharp one.
    return std::min(std::lerp(1.0F, mirror_roughness, std::sqrt(reflection)),
                    std::lerp(1.0F, highlight_roughness, std::sqrt(highlight)));
}

Pictures::Picture Pictures::paint(const Texture* source, int frame, Format format, const std::string& recipe,
                                  const std::function<void(Texels&)>& repaint) {
    if (source == nullptr) return {};
    const auto [known, fresh] = painted_.try_emplace(fmt::format("{} {} {}", source->id, frame, recipe));
    if (!fresh) return known->second;
    const std::string name = stem_of(*source);
    Texels texels{source, frame};
    if (texels.all.empty()) {
        document_.leave_out("textures that are empty or too large", name);
        return {};
    }
    if (source->frames > 1) document_.leave_out("the further frames of textures", name);
    repaint(texels);

    const Coverage coverage = texels.coverage();
    tinygltf::Image image;
    image.name = as_text(name + recipe.substr(0, recipe.find(' ')));
    image.mimeType = "image/png";
    image.bufferView =
        document_.add_view(texels.png(coverage == Coverage::full ? alpha : channel_count, v_runs_up(format)));
    tinygltf::Texture texture;
    texture.source = append(document_.file.images, std::move(image));
    texture.sampler = add_sampler(document_, *source, texels.clamped);
    return known->second = {append(document_.file.textures, std::move(texture)), coverage};
}

// A recipe's first word ends the picture's name.

Pictures::Picture Pictures::base(const Material& terms, Format format) {
    if (terms.iris != nullptr) {
        const Texture* const white = terms.opaque_iris ? nullptr : terms.base;
        return paint(terms.iris, 0, format, fmt::format(" iris {} {}", terms.opaque_iris, id_of(white)),
                     [&](Texels& texels) {
                         if (!terms.opaque_iris) texels.lay_over_mean_of({white, 0});
                         texels.make_opaque();
                         texels.clamped = true;
                     });
    }
    const MaskSource tint = source_of(terms.tint, terms);
    const glm::vec3 colour = tint.texture != nullptr ? glm::vec3{terms.colour} : glm::vec3{1.0F};
    const bool adds = terms.blend == Blend::additive;
    const bool see_through = terms.base_is_opacity && (terms.blend != Blend::opaque || terms.alpha_cutoff >= 0.0F);
    const std::string recipe =
        fmt::format(" {} {} {} {} {} {}", see_through, adds, tint.recipe(), colour.r, colour.g, colour.b);
    return paint(terms.base, terms.base_frame, format, recipe, [&](Texels& texels) {
        if (tint.texture != nullptr) texels.tint(colour, tint);
        if (!see_through) texels.make_opaque();
        if (adds) texels.make_brightness_opacity();
    });
}

Pictures::Picture Pictures::glow(const Material& terms, Format format) {
    const MaskSource source = source_of(terms.glow, terms);
    if (source.texture == nullptr) return base(terms, format);
    return paint(terms.base, terms.base_frame, format, "_glow " + source.recipe(), [&](Texels& texels) {
        const std::vector<std::uint8_t> mask = texels.strengths(source);
        std::array<std::uint8_t, full_byte + 1> encoded{};  // The mask scales light, and the texels are not linear.
        for (std::size_t value = 0; value < encoded.size(); ++value)
            encoded[value] = to_byte(std::pow(static_cast<float>(value) / full_byte, 1.0F / screen_gamma));
        for (std::size_t index = 0; index < mask.size(); ++index) {
            for (const std::size_t channel : {red, green, blue})
                texels.all[index][channel] = byte_product(texels.all[index][channel], encoded[mask[index]]);
        }
        texels.make_opaque();
    });
}

Pictures::Picture Pictures::normals(const Material& terms, Format format) {
    // glTF's red points right in the picture, and its green up. Odyssey's red points left, and Source's green down.
    const std::size_t reversed = format == Format::odyssey ? red : green;
    return paint(terms.normal_map, terms.normal_frame, format, " normals", [&](Texels& texels) {
        for (Texel& texel : texels.all)
            texel[reversed] = static_cast<std::uint8_t>(full_byte - texel[reversed]);
        texels.make_opaque();
    });
}

Pictures::Picture Pictures::finish(const Material& terms, const Finish& strongest, Format format) {
    const MaskSource mirror = strongest.reflection > 0.0F ? reflection_source(terms) : MaskSource{};
    const MaskSource shine = strongest.highlight > 0.0F ? source_of(terms.specular_mask, terms) : MaskSource{};
    const std::string recipe = fmt::format("_finish {} {} {} {} {}", mirror.recipe(), shine.recipe(),
                                           strongest.reflection, strongest.highlight, strongest.highlight_roughness);
    return paint(shine.texture != nullptr ? shine.texture : mirror.texture, 0, format, recipe, [&](Texels& texels) {
        const std::vector<std::uint8_t> mirrors = texels.strengths(mirror), shines = texels.strengths(shine);
        for (std::size_t index = 0; index < mirrors.size(); ++index) {
            const Finish here{strongest.reflection * static_cast<float>(mirrors[index]) / full_byte,
                              strongest.highlight * static_cast<float>(shines[index]) / full_byte,
                              strongest.highlight_roughness};
            texels.all[index] = {full_byte, to_byte(here.roughness()), to_byte(here.metalness()), full_byte};
        }
    });
}

Pictures::Picture Pictures::lightmap(const Material& terms, Format format) {
    return paint(terms.lightmap, 0, format, " lightmap", &Texels::make_opaque);
}

}  // namespace mdlrt::gltf
