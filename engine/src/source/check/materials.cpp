#include "source/check/materials.hpp"

#include "library/findings.hpp"
#include "source/material/shading.hpp"

#include <fmt/format.h>

namespace mdlrt::source::runtime {

void check_shaders(std::span<const MaterialInfo> materials, std::vector<Finding>& findings) {
    for (const MaterialInfo& material : materials) {
        // A material with no shader has a rule of its own.
        if (material.shader_honoured || material.shader.empty()) continue;
        const bool unknown = shader_called(material.shader) == Shader::unknown;
        findings.push_back(detail::make_finding(
            unknown ? detail::Rule::unknown_shader : detail::Rule::stand_in_shader,
            fmt::format("the shader '{}' is {}", material.shader,
                        unknown ? "not one that mdlrt knows, and is drawn as VertexLitGeneric" : "drawn only roughly"),
            material.name));
        findings.back().file = material.origin;
    }
}

}  // namespace mdlrt::source::runtime
