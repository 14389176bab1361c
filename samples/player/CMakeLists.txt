if(NOT TARGET mdlrt::render)
    return()
endif()

find_package(SDL2 QUIET)
find_package(imgui CONFIG QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT TARGET imgui::imgui)
    pkg_check_modules(MDLRT_IMGUI QUIET IMPORTED_TARGET imgui)
endif()
if(NOT SDL2_FOUND OR NOT (TARGET imgui::imgui OR TARGET PkgConfig::MDLRT_IMGUI))
    message(WARNING "The player is left out: it needs SDL2, and Dear ImGui as a CMake package or through pkg-config")
    return()
endif()

# Like any host, the samples bring a GL loader of their own.
mdlrt_add_glad(mdlrt_host_glad)

# All but main.cpp, so that tests can drive it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(mdlrt_viewer STATIC ${sources})
mdlrt_compile_options(mdlrt_viewer)
target_compile_definitions(mdlrt_viewer PRIVATE MDLRT_VERSION="${PROJECT_VERSION}")
# On Windows, SDL would rename whatever is called `main`.
target_compile_definitions(mdlrt_viewer PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(mdlrt_viewer
    PUBLIC mdlrt_common mdlrt::render mdlrt_host_glad SDL2::SDL2
    PRIVATE CLI11::CLI11 Threads::Threads ${CMAKE_DL_LIBS}
        $<IF:$<TARGET_EXISTS:imgui::imgui>,imgui::imgui,PkgConfig::MDLRT_IMGUI>)
# Parsing arguments takes no time, and optimising the parser takes long.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_source_files_properties(panels/records.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(mdlrt-player WIN32 main.cpp)  # A double click opens no console.
mdlrt_compile_options(mdlrt-player)
target_link_libraries(mdlrt-player PRIVATE $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> mdlrt_viewer ${manifest})
if(TARGET mdlrt_sample_assets)
    add_dependencies(mdlrt-player mdlrt_sample_assets)
endif()
