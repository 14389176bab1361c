// The textures of the text models in models/, whose TXIs lie beside those.
#pragma once

#include "folder.hpp"

namespace mdlrt::samples {

void write_effect_textures(const Folder& folder);

}  // namespace mdlrt::samples
