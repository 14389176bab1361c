# OpenGL 3.3 core loaders, generated into the build tree by glad 2 from the specification that it ships with.

find_program(MDLRT_GLAD glad REQUIRED DOC "The glad 2 generator (Debian: python3-glad; elsewhere: pip install glad2)")

# Makes an object library that provides <glad/gl.h>. Further arguments go to glad's C generator.
function(mdlrt_add_glad target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
    add_custom_command(
        OUTPUT ${folder}/src/gl.c ${folder}/include/glad/gl.h
        COMMAND ${MDLRT_GLAD} --quiet --reproducible --api gl:core=3.3
            --extensions GL_EXT_texture_compression_s3tc --out-path ${folder} c ${ARGN}
        COMMENT "Generating ${target}"
        VERBATIM)
    add_library(${target} OBJECT ${folder}/src/gl.c)
    target_include_directories(${target} SYSTEM PUBLIC ${folder}/include)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()
