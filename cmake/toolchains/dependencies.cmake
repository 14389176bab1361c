# For CMAKE_PROJECT_INCLUDE in a cross build on Debian, which has our dependencies only for the host. Their headers
# suit any target. They are linked into a folder of their own, since the rest of /usr/include does not.
set(headers ${PROJECT_BINARY_DIR}/dependencies/include)
file(MAKE_DIRECTORY ${headers})
foreach(name catch2 fast_float fmt glm stb tl utf8cpp xsimd xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
set(MDLRT_STB_INCLUDE_DIR ${headers}/stb CACHE PATH "")
set(MDLRT_UTFCPP_INCLUDE_DIR ${headers}/utf8cpp CACHE PATH "")
foreach(library FAST_FLOAT XSIMD XXHASH)
    set(MDLRT_${library}_INCLUDE_DIR ${headers} CACHE PATH "")
endforeach()

# An empty file here makes find_package succeed, with the targets defined below.
foreach(package catch2 fmt glm tl-expected)
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake "")
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()
foreach(target Catch2::Catch2 glm::glm tl::expected)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${headers})
endforeach()

# fmt alone has a compiled part. It is made once, since as headers alone it would be compiled into every file.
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
add_library(cross_fmt STATIC ${PROJECT_BINARY_DIR}/dependencies/fmt.cpp)
add_library(fmt::fmt ALIAS cross_fmt)
target_include_directories(cross_fmt SYSTEM PUBLIC ${headers})
