# For CMAKE_PROJECT_INCLUDE in a cross build on Debian, which has our dependencies only for the host. Their headers
# suit any target. They are linked into a folder of their own, since the rest of /usr/include does not.
set(headers ${PROJECT_BINARY_DIR}/dependencies/include)
file(MAKE_DIRECTORY ${headers})
foreach(name CLI catch2 fast_float fmt glm nlohmann stb tiny_gltf.h tl utf8cpp xsimd xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
set(MDLRT_STB_INCLUDE_DIR ${headers}/stb CACHE PATH "")
set(MDLRT_UTFCPP_INCLUDE_DIR ${headers}/utf8cpp CACHE PATH "")
foreach(library FAST_FLOAT XSIMD XXHASH)
    set(MDLRT_${library}_INCLUDE_DIR ${headers} CACHE PATH "")
endforeach()

# Makes find_package(PACKAGE) succeed, and give `target`. Further arguments are the sources of its compiled part.
function(mdlrt_provide package target)
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}Config.cmake "")
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}ConfigVersion.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${headers})
    if(ARGN)
        add_library(cross_${package} STATIC EXCLUDE_FROM_ALL ${ARGN})
        set_target_properties(cross_${package} PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON)
        target_include_directories(cross_${package} SYSTEM PRIVATE ${headers} ${headers}/stb)
        target_link_libraries(${target} INTERFACE cross_${package})
    endif()
endfunction()

mdlrt_provide(Catch2 Catch2::Catch2)
mdlrt_provide(CLI11 CLI11::CLI11)
mdlrt_provide(glm glm::glm)
mdlrt_provide(nlohmann_json nlohmann_json::nlohmann_json)
mdlrt_provide(tl-expected tl::expected)

# As headers alone, this part of fmt would be compiled into every file.
file(CONFIGURE OUTPUT dependencies/fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
FMT_BEGIN_NAMESPACE
namespace detail {
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
}
FMT_END_NAMESPACE
]])
mdlrt_provide(fmt fmt::fmt ${PROJECT_BINARY_DIR}/dependencies/fmt.cpp)

file(CONFIGURE OUTPUT dependencies/tiny_gltf.cpp CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
]])
mdlrt_provide(TinyGLTF TinyGLTF::TinyGLTF ${PROJECT_BINARY_DIR}/dependencies/tiny_gltf.cpp)

# The player needs Dear ImGui's source in MDLRT_IMGUI_SOURCE_DIR, and an SDL2 that was built for the target.
if(MDLRT_IMGUI_SOURCE_DIR)
    find_package(SDL2 REQUIRED)
    set(imgui_sources imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/imgui_impl_opengl3.cpp
        backends/imgui_impl_sdl.cpp misc/cpp/imgui_stdlib.cpp)
    list(TRANSFORM imgui_sources PREPEND ${MDLRT_IMGUI_SOURCE_DIR}/)
    mdlrt_provide(imgui imgui::imgui ${imgui_sources})
    target_include_directories(cross_imgui SYSTEM PUBLIC ${MDLRT_IMGUI_SOURCE_DIR} ${MDLRT_IMGUI_SOURCE_DIR}/misc/cpp)
    target_link_libraries(cross_imgui PRIVATE SDL2::SDL2)
else()
    set(CMAKE_DISABLE_FIND_PACKAGE_SDL2 ON)
endif()
set(CMAKE_DISABLE_FIND_PACKAGE_Bullet ON)
