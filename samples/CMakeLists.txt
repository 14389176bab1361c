if(MDLRT_SANITIZE)
    add_compile_options(-O0)  # Halves the time that they take to build, and they spend their time in the libraries.
endif()

# A folder of code that the programs, and some tests, share. Its headers are included as "folder/name.hpp".
function(mdlrt_add_sample_library folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_library(mdlrt_${folder} STATIC ${sources})
    mdlrt_compile_options(mdlrt_${folder})
    target_include_directories(mdlrt_${folder} PUBLIC .)
    target_include_directories(mdlrt_${folder} SYSTEM PUBLIC ${MDLRT_STB_INCLUDE_DIR})
    target_link_libraries(mdlrt_${folder} PUBLIC fmt::fmt ${ARGN})
endfunction()

# Of the private headers, the programs use only the table of rules, since they raise some of the rules themselves.
mdlrt_add_sample_library(convert mdlrt::loader mdlrt_internal)
mdlrt_add_sample_library(reference mdlrt::engine)
if(NOT MDLRT_SAMPLES)
    return()  # The tests need only those two.
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
mdlrt_add_sample_library(common mdlrt::engine mdlrt_internal)
if(WIN32)
    target_link_libraries(mdlrt_common PRIVATE shlwapi)
    # Keeps the macros of <windows.h> from their neighbours.
    set_source_files_properties(common/arguments.cpp common/console.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    enable_language(RC)
    add_library(mdlrt_manifest OBJECT common/windows/programs.rc)
    set_source_files_properties(common/windows/programs.rc PROPERTIES
        OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/common/windows/programs.manifest)
    set(manifest mdlrt_manifest)
    target_link_options(mdlrt_manifest INTERFACE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)  # It would add a second one.
endif()

# Each folder within convert/ serves one command, and is built with it.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*/*.cpp convert/*/*.cpp)
find_package(TinyGLTF QUIET)
if(NOT TARGET TinyGLTF::TinyGLTF)
    message(WARNING "`mdlrt export` is left out: it needs TinyGLTF (Debian: libtinygltf-dev)")
    list(FILTER cli_sources EXCLUDE REGEX "/convert/gltf/[^/]*$")
endif()
add_executable(mdlrt ${cli_sources})
mdlrt_compile_options(mdlrt)
target_compile_definitions(mdlrt PRIVATE MDLRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(mdlrt PRIVATE mdlrt_common mdlrt_convert $<TARGET_NAME_IF_EXISTS:mdlrt_reference> CLI11::CLI11
    nlohmann_json::nlohmann_json Threads::Threads ${manifest})
if(TARGET TinyGLTF::TinyGLTF)
    target_compile_definitions(mdlrt PRIVATE MDLRT_HAS_TINYGLTF)
    target_link_libraries(mdlrt PRIVATE TinyGLTF::TinyGLTF)
endif()
# Parsing arguments takes no time, and optimising the parser takes long.
set_source_files_properties(cli/options/options.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

foreach(folder assets player embed)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
