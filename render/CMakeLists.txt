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
