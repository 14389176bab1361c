# A program that is linked statically cannot load an ELF library, and the library has no [threads] test of its own.
if(NOT TARGET mdlrt::c OR (CMAKE_EXE_LINKER_FLAGS MATCHES "-static( |$)" AND NOT WIN32) OR MDLRT_SANITIZE STREQUAL thread)
    return()
endif()

mdlrt_add_suite(c mdlrt::c)
if(WIN32)
    add_custom_command(TARGET test_c POST_BUILD COMMAND_EXPAND_LISTS
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:test_c> $<TARGET_FILE_DIR:test_c>)
endif()

if(NOT TARGET embed_c_host OR NOT TARGET mdlrt_sample_assets)
    return()
endif()
set(samples ${PROJECT_BINARY_DIR}/share/mdlrt/samples)
add_test(NAME embed_c_host COMMAND embed_c_host ${samples} warden walk)

# A sanitizer owns operator new, and its library cannot be loaded by Python or by a program built without it.
if(MDLRT_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_executable(test_c_starved ${CMAKE_CURRENT_LIST_DIR}/starved/main.cpp)
target_link_libraries(test_c_starved PRIVATE mdlrt::c)
set_target_properties(test_c_starved PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME test_c_starved_odyssey COMMAND test_c_starved ${samples} warden walk)
add_test(NAME test_c_starved_source COMMAND test_c_starved ${samples} models/owl.mdl idle)

if(MDLRT_INSTALL)
    add_test(NAME test_c_library COMMAND ${CMAKE_COMMAND} -E env
        LIBRARY=$<TARGET_FILE:mdlrt_c> EXAMPLE=$<TARGET_FILE:embed_c_host> SAMPLES=${samples} BUILD=${PROJECT_BINARY_DIR}
        CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} NM=${CMAKE_NM}
        CMAKE_GENERATOR=${CMAKE_GENERATOR} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/test_library.py)
endif()
