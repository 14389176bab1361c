# A host that has no C++, and none of the packages that mdlrt is built with.
cmake_minimum_required(VERSION 3.25)
project(c_host LANGUAGES C)

set(CMAKE_DISABLE_FIND_PACKAGE_glm ON)
find_package(mdlrt 0.2 REQUIRED COMPONENTS c)
add_executable(c_host ../../../samples/embed/c_host.c)
target_link_libraries(c_host PRIVATE mdlrt::c)
