#include "odyssey/particles/sprites.hpp"

#include "library/file_cache.hpp"
#include "odyssey/model/shading.hpp"

namespace mdlrt::odyssey::particles {
namespace {

/// White, with an alpha that falls smoothly from the centre to nothing at the rim.
TextureRef soft_spot(int width, int height) {
    auto texture = std::make_shared<Texture>();
    texture->width = width;
    texture->height = height;
    texture->clamp_u = texture->clamp_v = true;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::vec2 from_centre = (glm::vec2{x, y} * 2.0F + 1.0F) / glm::vec2{width, height} - 1.0F;
            const float inside = std::max(1 - glm::dot(from_centre, from_centre), 0.0F);
            texture->pixels.insert(texture->pixels.end(), 3, std::byte{255});
            texture->pixels.push_back(static_cast<std::byte>(static_cast<int>(inside * inside * 255)));
        }
    }
    return texture;
}

}  // namespace

runtime::SharedTexture fallback_sprite(detail::FileCache& files, Render render) {
    constexpr int side = 32;
    const bool line = render == Render::linked;
    const auto make = [&]() -> Result<runtime::SharedTexture> {
        return std::make_shared<const FoundTexture>(FoundTexture{files.count_pixels(soft_spot(side, line ? 1 : side))});
    };
    return files.shared<FoundTexture>(line ? "<soft line>" : "<soft dot>", make).value_or(nullptr);
}

Material sprite_material(const Style& style, QuadSet set, const FoundTexture* texture, double seconds) noexcept {
    Material material;
    if (texture != nullptr) {
        material.base = texture->texture.get();
        material.base_frame = runtime::frame_at(*texture, seconds);
    }
    material.shading = Shading::unlit;
    material.blend = set == QuadSet::neighbours ? Blend::additive : style.blend;
    material.alpha_cutoff = material.blend == Blend::opaque ? runtime::punch_through_cutoff : 0;
    material.base_is_opacity = true;
    material.two_sided = style.two_sided;
    material.depth_write = false;
    material.fog = material.blend != Blend::additive;
    return material;
}

}  // namespace mdlrt::odyssey::particles
