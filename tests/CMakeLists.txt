option(MDLRT_PROPERTY_TESTS "Build the property tests (needs RapidCheck)" ON)

find_package(Catch2 REQUIRED)

# Tests spend their time in the libraries, so optimising them would only slow the build.
function(mdlrt_test_options target)
    mdlrt_compile_options(${target})
    target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/support/pixels/")  # These need OpenGL; see render/suite.cmake.
add_library(test_support STATIC ${support_sources})
mdlrt_test_options(test_support)
# A fuzz target links neither of these.
set_source_files_properties(support/main.cpp support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC .)
if(MDLRT_SANITIZE)
    target_compile_definitions(test_support PUBLIC MDLRT_SANITIZED)
endif()
target_link_libraries(test_support PUBLIC mdlrt::loader mdlrt_internal fmt::fmt Threads::Threads Catch2::Catch2
    $<TARGET_NAME_IF_EXISTS:mdlrt::engine> $<TARGET_NAME_IF_EXISTS:mdlrt_convert> $<TARGET_NAME_IF_EXISTS:mdlrt_reference>)

# The environment of whatever draws.
set(headless SDL_VIDEODRIVER=offscreen)
if(MDLRT_SANITIZE)
    add_library(keep_loaded MODULE support/keep_loaded.c)
    list(APPEND headless LD_PRELOAD=$<TARGET_FILE:keep_loaded>
        LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/mesa.supp)
endif()

# One program for a folder: loader/memory/*_test.cpp makes test_loader_memory. Further arguments are libraries.
function(mdlrt_add_suite folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT MDLRT_PROPERTY_TESTS)
        list(FILTER sources EXCLUDE REGEX "_property_test\\.cpp$")
    endif()
    if(NOT sources)
        return()
    endif()
    string(REPLACE "/" "_" name test_${folder})
    add_executable(${name} ${sources})
    mdlrt_test_options(${name})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    if(MDLRT_PROPERTY_TESTS)
        find_package(rapidcheck REQUIRED)
        target_link_libraries(${name} PRIVATE rapidcheck)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} loader/* engine/*)
foreach(folder IN LISTS folders)
    mdlrt_add_suite(${folder})
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(folder render cli player structure)
    include(${folder}/suite.cmake OPTIONAL)
endforeach()

file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.cpp)
foreach(source IN LISTS tool_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    mdlrt_test_options(${name})
    target_link_libraries(${name} PRIVATE test_support)
endforeach()

if(MDLRT_FUZZ)
    file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
    add_executable(fuzz ${fuzz_sources})
    mdlrt_test_options(fuzz)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz PRIVATE test_support)
endif()
