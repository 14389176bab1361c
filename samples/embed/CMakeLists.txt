# Three short hosts, each of one idea. They use nothing but the installed headers.
function(mdlrt_add_example name)
    add_executable(embed_${name} ${name}.cpp)
    mdlrt_compile_options(embed_${name})
    target_link_libraries(embed_${name} PRIVATE ${ARGN})
    set_target_properties(embed_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/embed)
endfunction()

mdlrt_add_example(from_memory mdlrt::loader)
mdlrt_add_example(own_renderer mdlrt::engine)
if(TARGET mdlrt_host_glad)
    find_package(SDL2 REQUIRED)
    mdlrt_add_example(gl_host mdlrt::render mdlrt_host_glad SDL2::SDL2 $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main>)
endif()
