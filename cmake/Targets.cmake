# How every target of ours is compiled. Flags are private, so none reaches a host that embeds us.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_CXX_EXTENSIONS OFF)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    enable_testing()
endif()

# Where CMAKE_UNITY_BUILD is on, as in our presets, a target is three translation units: one for each format and one for
# the rest. Most of the time that a file takes to compile goes on headers that its neighbours share. The formats are
# kept apart because they use the same names. Within a unit, even names that are private to a file must differ.
function(mdlrt_group_by_format target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${path})
        set(group shared)
        if(path MATCHES "[/_](odyssey|source)[/_.]")
            set(group ${CMAKE_MATCH_1})
        endif()
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

function(mdlrt_compile_options target)
    mdlrt_group_by_format(${target})
    target_compile_features(${target} PUBLIC cxx_std_20)
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX)  # A unity build spreads <windows.h> to its neighbours.
    endif()
    if(MSVC)
        # Sources are UTF-8, as fmt insists, and a unity build passes the usual limit on an object's sections.
        target_compile_options(${target} PRIVATE /utf-8 /bigobj /EHsc)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
        return()
    endif()
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Wold-style-cast
        -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers -fno-math-errno
        $<$<BOOL:${MDLRT_WERROR}>:-Werror>)
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage)  # Takes each included .cpp for a header.
    endif()
    if(MDLRT_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${MDLRT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PRIVATE -fsanitize=${MDLRT_SANITIZE})
    endif()
endfunction()

# One of the three libraries: everything under src/, with include/ as its public face.
function(mdlrt_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
    add_library(mdlrt_${name} ${sources})
    add_library(mdlrt::${name} ALIAS mdlrt_${name})
    set_target_properties(mdlrt_${name} PROPERTIES
        EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON)
    target_include_directories(mdlrt_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
    target_link_libraries(mdlrt_${name} PRIVATE $<BUILD_INTERFACE:mdlrt_internal>)
    if(BUILD_SHARED_LIBS)
        set_target_properties(mdlrt_${name} PROPERTIES CXX_VISIBILITY_PRESET default)  # Whatever a host's own is.
    endif()
    mdlrt_compile_options(mdlrt_${name})
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # Lets position-independent code inline its own functions, as clang does by default.
        target_compile_options(mdlrt_${name} PRIVATE -fno-semantic-interposition)
        # A large unit otherwise uses up its allowance for inlining, and is left calling small functions in hot loops.
        target_compile_options(mdlrt_${name} PRIVATE --param=inline-unit-growth=100)
        # It would copy a draw item with `rep movs`, which takes longer to start than memcpy takes to finish.
        if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
            target_compile_options(mdlrt_${name} PRIVATE -mstringop-strategy=libcall)
        endif()
    endif()
    if(MDLRT_FUZZ)
        target_compile_options(mdlrt_${name} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
endfunction()
