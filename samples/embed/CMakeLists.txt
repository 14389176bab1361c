# Short hosts, each of one idea. They use nothing but the installed headers.
function(mdlrt_add_example name)
    add_executable(embed_${name} ${name}.cpp)
    mdlrt_compile_options(embed_${name})
    target_link_libraries(embed_${name} PRIVATE ${ARGN})
    set_target_properties(embed_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/embed)
endfunction()

mdlrt_add_example(from_memory mdlrt::loader)
mdlrt_add_example(own_renderer mdlrt::engine)
mdlrt_add_example(rewind mdlrt::engine)
if(TARGET mdlrt_host_glad)
    find_package(SDL2 REQUIRED)
    mdlrt_add_example(gl_host mdlrt::render mdlrt_host_glad SDL2::SDL2 $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main>)
endif()

if(TARGET mdlrt::c)
    add_executable(embed_c_host c_host.c)
    target_link_libraries(embed_c_host PRIVATE mdlrt::c)
    set_target_properties(embed_c_host PROPERTIES C_STANDARD 99 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/embed)
    if(MDLRT_SANITIZE)  # The library leaves the sanitizers' C++ runtime to the program.
        set_target_properties(embed_c_host PROPERTIES LINKER_LANGUAGE CXX LINK_OPTIONS -fsanitize=${MDLRT_SANITIZE})
    endif()
endif()
