add_test(NAME test_structure COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/test_structure.py)

# The public headers must compile, with no warning, for a host that has no exceptions and no RTTI.
add_library(any_host OBJECT ${CMAKE_CURRENT_LIST_DIR}/any_host.cpp)
mdlrt_test_options(any_host)
set_target_properties(any_host PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(any_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/any_host)
target_link_libraries(any_host PRIVATE mdlrt::engine $<TARGET_NAME_IF_EXISTS:mdlrt::render>)
if(NOT MSVC)
    target_compile_options(any_host PRIVATE -fno-exceptions -fno-rtti -Wmissing-field-initializers)
endif()

# What does not depend on the compiler is checked once, so the sanitizer and cross builds skip it.
if(MDLRT_SANITIZE OR CMAKE_CROSSCOMPILING)
    set(once OFF)
else()
    set(once ON)
endif()

set(public "")
set(third_party "")
foreach(library loader engine render)
    if(NOT TARGET mdlrt::${library})
        continue()
    endif()
    set(root ${PROJECT_SOURCE_DIR}/${library}/include)
    file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
    foreach(header IN LISTS public_headers)
        string(APPEND public "#include <${header}>\n")
        file(STRINGS ${root}/${header} includes REGEX "^#include <[^>]+>$")
        list(APPEND third_party ${includes})
        if(once)
            file(CONFIGURE OUTPUT any_host/alone/${header}.cpp CONTENT "#include <${header}>\n")
            target_sources(any_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/any_host/alone/${header}.cpp)
        endif()
    endforeach()
endforeach()
list(FILTER third_party EXCLUDE REGEX "<mdlrt/")
list(REMOVE_DUPLICATES third_party)
list(JOIN third_party "\n" third_party)
file(CONFIGURE OUTPUT any_host/public_headers.hpp CONTENT "${public}")
file(CONFIGURE OUTPUT any_host/third_party_headers.hpp CONTENT "${third_party}\n")

# Builds `agrees` in glm_host, and then expects `target` to fail with `message`.
function(mdlrt_test_glm_host way target message)
    set(name test_glm_${way}_${target})
    add_test(NAME ${name} COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/glm_host ${CMAKE_CURRENT_BINARY_DIR}/${name}
        --build-generator ${CMAKE_GENERATOR} --build-target agrees --build-target ${target}
        --build-options -DWAY=${way} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DMDLRT_GLAD=OFF -DMDLRT_SIMD=OFF
            "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" -DMDLRT_STB_INCLUDE_DIR=${MDLRT_STB_INCLUDE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 PASS_REGULAR_EXPRESSION "/${target}\\.dir.*error.*${message}")
endfunction()

if(once AND NOT MSVC)
    foreach(way nowhere flags directory target)
        mdlrt_test_glm_host(${way} differs "GLM_FORCE_QUAT_DATA_WXYZ must be")
    endforeach()
    mdlrt_test_glm_host(nowhere aligned "with GLM_FORCE_DEFAULT_ALIGNED_GENTYPES")
endif()
