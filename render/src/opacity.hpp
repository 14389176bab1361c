// Finds out whether a texture's alpha matters.
#pragma once

#include <mdlrt/loader/texture.hpp>

namespace mdlrt::detail::render {

/// Whether every texel of that frame's largest level has full alpha. The smaller levels are not read, since some tools
/// leave stray clear texels at their edges. Decodes nothing.
[[nodiscard]] bool is_opaque(const Texture& texture, int frame);

}  // namespace mdlrt::detail::render
