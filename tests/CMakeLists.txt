option(MDLRT_PROPERTY_TESTS "Build the property tests (needs RapidCheck)" ON)

find_package(Catch2 REQUIRED)
if(MDLRT_PROPERTY_TESTS)
    find_package(rapidcheck REQUIRED)
endif()

# Tests spend their time in the libraries, so optimising them would only slow the build. So would UBSan, whose checks
# matter in the libraries. AddressSanitizer stays, to catch a test that reads what a library has freed.
function(mdlrt_test_options target)
    mdlrt_compile_options(${target})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O0 -fno-sanitize=undefined)
    endif()
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/support/pixels/")  # These need OpenGL; see render/suite.cmake.
add_library(test_support STATIC ${support_sources})
mdlrt_test_options(test_support)
target_precompile_headers(test_support PRIVATE support/precompiled.hpp)
# The fuzz program and the tools link neither of these.
set_source_files_properties(support/main.cpp support/allocations.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PRIVATE ${MDLRT_XXHASH_INCLUDE_DIR})
if(MDLRT_SANITIZE)
    target_compile_definitions(test_support PUBLIC MDLRT_SANITIZED)
    set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)  # It is all Catch2's.
endif()
target_link_libraries(test_support PUBLIC
    mdlrt::engine mdlrt_internal mdlrt_convert mdlrt_reference fmt::fmt Threads::Threads Catch2::Catch2)

# The environment of whatever draws.
set(headless SDL_VIDEODRIVER=offscreen)
if(MDLRT_SANITIZE)
    add_library(keep_loaded MODULE support/keep_loaded.c)
    # LeakSanitizer 14 guesses the size of a loaded driver's thread-local storage from its address, and crashes when the
    # guess is wrong. So it is told to leave that storage out.
    list(APPEND headless LD_PRELOAD=$<TARGET_FILE:keep_loaded> ASAN_OPTIONS=intercept_tls_get_addr=0
        LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/mesa.supp)
endif()

# The tests in a folder that this build has a use for.
function(mdlrt_glob_tests variable folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT MDLRT_PROPERTY_TESTS)
        list(FILTER sources EXCLUDE REGEX "_property_test\\.cpp$")
    endif()
    if(MDLRT_SANITIZE STREQUAL thread)  # Runs only the tests tagged [threads], so a folder with none is left out.
        set(tagged "")
        foreach(source IN LISTS sources)
            file(STRINGS ${source} lines REGEX "\\[threads\\]")
            list(APPEND tagged ${lines})
        endforeach()
        if(NOT tagged)
            set(sources "")
        endif()
    endif()
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Further arguments go to add_executable.
function(mdlrt_add_test_program name)
    add_executable(${name} ${ARGN})
    mdlrt_test_options(${name})
    target_link_libraries(${name} PRIVATE test_support $<TARGET_NAME_IF_EXISTS:rapidcheck>)
endfunction()

function(mdlrt_run_as_test name)
    if(MDLRT_SANITIZE STREQUAL thread)
        set(only [threads])
    endif()
    add_test(NAME ${name} COMMAND ${name} ${only})
    set(seconds 300)
    if(CMAKE_CROSSCOMPILING_EMULATOR)
        set(seconds 1200)
    endif()
    set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds} ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# One program for a folder: render/ makes test_render. Further arguments are libraries.
function(mdlrt_add_suite folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    mdlrt_add_test_program(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE ${ARGN})
    mdlrt_run_as_test(test_${folder})
endfunction()

# One program for all of a library's folders: engine/*/ makes test_engine. For work on one folder there is also a
# program of that alone, such as test_engine_source, which is built only when it is asked for.
foreach(library loader engine)
    set(objects "")
    file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${library}/*)
    foreach(folder IN LISTS folders)
        mdlrt_glob_tests(sources ${folder})
        if(sources)
            string(REPLACE "/" "_" name test_${folder})
            add_library(${name}_objects OBJECT ${sources})
            mdlrt_test_options(${name}_objects)
            target_link_libraries(${name}_objects PRIVATE test_support $<TARGET_NAME_IF_EXISTS:rapidcheck>)
            target_precompile_headers(${name}_objects REUSE_FROM test_support)
            mdlrt_add_test_program(${name} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${name}_objects>)
            list(APPEND objects $<TARGET_OBJECTS:${name}_objects>)
        endif()
    endforeach()
    if(objects)
        mdlrt_add_test_program(test_${library} ${objects})
        mdlrt_run_as_test(test_${library})
    endif()
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(folder render c cli player structure)
    include(${folder}/suite.cmake OPTIONAL)
endforeach()

file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.cpp)
foreach(source IN LISTS tool_sources)
    get_filename_component(name ${source} NAME_WE)
    mdlrt_add_test_program(${name} ${source})
    if(NOT MDLRT_FUZZ)  # They serve the sanitize preset. Elsewhere they are built only when asked for.
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()

if(MDLRT_FUZZ)
    file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
    mdlrt_add_test_program(fuzz ${fuzz_sources})
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
