mdlrt_add_library(loader)
target_include_directories(mdlrt_loader SYSTEM PRIVATE
    ${MDLRT_FAST_FLOAT_INCLUDE_DIR} ${MDLRT_STB_INCLUDE_DIR} ${MDLRT_UTFCPP_INCLUDE_DIR})
target_link_libraries(mdlrt_loader
    PUBLIC glm::glm tl::expected
    PRIVATE fmt::fmt Threads::Threads)
if(WIN32)
    target_link_libraries(mdlrt_loader PRIVATE advapi32)  # The registry.
endif()
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    target_compile_definitions(mdlrt_loader PRIVATE _FILE_OFFSET_BITS=64)  # An archive can pass 2 GiB.
endif()

include(${PROJECT_SOURCE_DIR}/cmake/GlmSettings.cmake)
mdlrt_record_glm_settings(mdlrt_loader ${generated_headers})
