cmake_minimum_required(VERSION 3.25)
project(mdlrt VERSION 0.1.0 DESCRIPTION "A runtime for Odyssey and Source .mdl models" LANGUAGES C CXX)

option(MDLRT_RENDER "Build mdlrt::render (needs glad 2)" ON)
option(MDLRT_SAMPLES "Build the two programs and the sample models" ${PROJECT_IS_TOP_LEVEL})
option(MDLRT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MDLRT_WERROR "Treat compiler warnings as errors" OFF)
option(MDLRT_FUZZ "Build the libFuzzer targets (clang only)" OFF)
set(MDLRT_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(cmake/Targets.cmake)

add_subdirectory(loader)
foreach(room engine render samples tests)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${room}/CMakeLists.txt)
        add_subdirectory(${room})
    endif()
endforeach()
