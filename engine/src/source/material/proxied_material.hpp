// All that it takes to shade a material again, once its proxies have changed its parameters.
#pragma once

#include "source/material/proxies.hpp"

namespace mdlrt::source::runtime {

struct ProxiedMaterial {
    Shader shader;
    ShaderValues values;  ///< At rest.
    Proxies proxies;
    /// By shader parameter. Only those that the material used at rest were read; the others are null.
    std::array<const Texture*, shader_parameter_count> textures;
};

}  // namespace mdlrt::source::runtime
