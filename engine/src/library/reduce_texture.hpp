// Lesser copies of a texture, for a library that cannot or need not hold all of it.
#pragma once

#include <mdlrt/loader/texture.hpp>

namespace mdlrt::detail {

/// All that describes `texture`, and none of its pixels.
[[nodiscard]] std::shared_ptr<Texture> without_pixels(const Texture& texture);
/// The same picture at most 128 pixels a side, or `texture` itself if that would save nothing.
[[nodiscard]] TextureRef reduced(TextureRef texture);

}  // namespace mdlrt::detail
