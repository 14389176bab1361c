if(NOT MDLRT_RENDER)
    return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

# --mx keeps the entry points in a struct rather than in globals. The names left over are changed, so that a host's own
# glad cannot clash with ours.
mdlrt_add_glad(mdlrt_glad --mx)
target_compile_definitions(mdlrt_glad PUBLIC
    GladGLContext=MdlrtGlContext
    gladLoadGLContext=mdlrt_load_gl
    gladLoadGLContextUserPtr=mdlrt_load_gl_with)

mdlrt_add_library(render)
target_link_libraries(mdlrt_render PUBLIC mdlrt::engine PRIVATE $<BUILD_INTERFACE:mdlrt_glad>)

# Each NAME.glsl becomes the string NAME_glsl in shaders.hpp. That is done while configuring, so that tools which read
# the sources need no build first.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(strings "")
foreach(shader IN LISTS shaders)
    cmake_path(GET shader STEM name)
    file(READ ${shader} text)
    string(APPEND strings "inline constexpr const char* ${name}_glsl = R\"glsl(${text})glsl\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/shaders.hpp @ONLY
    CONTENT "#pragma once\nnamespace mdlrt::detail::render {\n@strings@}\n")
target_include_directories(mdlrt_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
