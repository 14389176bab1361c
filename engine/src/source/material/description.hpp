// What a material's text says, and how much of it is drawn, for `describe_materials`.
#pragma once

#include "source/material/proxies.hpp"

#include <mdlrt/engine/material_info.hpp>

namespace mdlrt::source::runtime {

/// Fills in all but the name and the textures. `proxies` is null if the material has none.
void describe_text(const Vmt& vmt, const Proxies* proxies, MaterialInfo& info);

}  // namespace mdlrt::source::runtime
