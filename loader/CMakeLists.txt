find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_path(MDLRT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(MDLRT_XSIMD_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED)
find_path(MDLRT_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(MDLRT_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

mdlrt_add_library(loader)
target_include_directories(mdlrt_loader SYSTEM PRIVATE
    ${MDLRT_STB_INCLUDE_DIR} ${MDLRT_XSIMD_INCLUDE_DIR} ${MDLRT_FAST_FLOAT_INCLUDE_DIR} ${MDLRT_UTFCPP_INCLUDE_DIR})
target_link_libraries(mdlrt_loader
    PUBLIC glm::glm tl::expected
    PRIVATE fmt::fmt Threads::Threads)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    target_compile_definitions(mdlrt_loader PRIVATE _FILE_OFFSET_BITS=64)  # An archive can pass 2 GiB.
endif()
