#include "support/files.hpp"

#include <mdlrt/loader/source/material.hpp>

#include <cmath>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    mdlrt::test::MemoryFiles files;
    files.add("materials/a.vmt", std::string_view{reinterpret_cast<const char*>(data), size});
    files.add("b", "UnlitGeneric { $basetexture b $color \"[1 0 0]\" }");
    const auto vmt = mdlrt::source::find_vmt(files, {}, "a");
    if (!vmt) return 0;
    for (const auto& [name, value] : vmt->parameters) {
        (void)vmt->texture(name);
        for (const float number : {vmt->number(name), vmt->vector(name).z, vmt->uv_transform(name)[2].x}) {
            if (!std::isfinite(number)) std::abort();
        }
    }
    return 0;
}
