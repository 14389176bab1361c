#include "source/check/files.hpp"

#include "source/check/materials.hpp"
#include "source/material/shading.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/source/material.hpp>
#include <mdlrt/loader/texture.hpp>

namespace mdlrt::source::runtime {
namespace {

void check_vtf(detail::FileCheck& check) {
    detail::take(load_texture(check.file, check.options));
}

void check_vmt(detail::FileCheck& check) {
    const Vmt vmt = detail::take(load_vmt(check.file, check.others, check.options));
    for (const char* const parameter : {"$basetexture", "$basetexture2", "$bumpmap", "$bumpmap2", "$normalmap",
                                        "$detail", "$envmap", "$envmapmask", "$selfillummask", "$phongexponenttexture",
                                        "$lightwarptexture", "$iris", "$ambientoccltexture", "$corneatexture"})
        check.need("texture", vmt.texture(parameter), {""});

    // No model wears it, so how well we would draw it does not matter. An unknown shader may be a misspelt one.
    MaterialInfo material;
    material.shader = vmt.shader;
    material.shader_honoured = shader_called(vmt.shader) != Shader::unknown;
    check_shaders({&material, 1}, check.findings);
}

}  // namespace

std::span<const detail::CheckedKind> checked_kinds() noexcept {
    static constexpr detail::CheckedKind kinds[]{
        {".vtf", check_vtf, detail::Rule::bad_texture},
        {".vmt", check_vmt, detail::Rule::bad_material},
    };
    return kinds;
}

}  // namespace mdlrt::source::runtime
