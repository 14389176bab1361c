# What the libraries need. A host that already has one of these targets, with or without a package, keeps its own.

macro(mdlrt_find target package)
    if(NOT TARGET ${target})
        find_package(${package} REQUIRED)
    endif()
endmacro()

mdlrt_find(glm::glm glm)
mdlrt_find(tl::expected tl-expected)
mdlrt_find(fmt::fmt fmt)
mdlrt_find(Threads::Threads Threads)

# These are used as headers alone, so nothing of them is left for a host to link.
find_path(MDLRT_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(MDLRT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(MDLRT_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(MDLRT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# The headers that the libraries and their tests share, which are not installed.
add_library(mdlrt_internal INTERFACE)
target_include_directories(mdlrt_internal INTERFACE ${PROJECT_SOURCE_DIR}/loader/internal)
if(MDLRT_SIMD)
    find_path(MDLRT_XSIMD_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED)
    target_include_directories(mdlrt_internal SYSTEM INTERFACE ${MDLRT_XSIMD_INCLUDE_DIR})
else()
    target_compile_definitions(mdlrt_internal INTERFACE MDLRT_NO_SIMD)
endif()
