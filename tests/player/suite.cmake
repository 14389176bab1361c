if(NOT TARGET mdlrt_sample_assets)
    return()
endif()

set(samples ${PROJECT_BINARY_DIR}/share/mdlrt/samples)

function(mdlrt_test_example name expected)
    if(TARGET embed_${name})
        add_test(NAME embed_${name} COMMAND embed_${name} ${ARGN})
        set_tests_properties(embed_${name} PROPERTIES
            TIMEOUT 120 PASS_REGULAR_EXPRESSION ${expected} FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error"
            ENVIRONMENT "${headless}")
    endif()
endfunction()

mdlrt_test_example(from_memory "warden: 0 faces\n.*: [1-9][0-9]* faces" ${samples}/warden.mdl ${samples}/warden.mdx)
mdlrt_test_example(own_renderer "[#+][#+][#+]" ${samples} warden walk)
string(JOIN ".*" recipes "bow finished after 2\\.4 s" "posed in 60 frames of 120" "the blade is 0\\.10 m from the hand"
    "11072 triangles" "walks with the texture banner" "the ground is at 2\\.0 m")
mdlrt_test_example(recipes ${recipes} ${samples} ${PROJECT_SOURCE_DIR}/samples/embed/recipes/game)
mdlrt_test_example(rewind "misses now, and hits group 1 " ${samples} models/owl hover bow)
mdlrt_test_example(gl_host "drew [1-9][0-9]+ triangles" ${samples} warden walk 2)
# The owl is 16 inches tall, and hovers. It must come to rest lying on the floor, with its joints within their limits.
mdlrt_test_example(ragdoll
    "running: from [89]\\..*fallen: from -?0\\.[0-2] to (1[01]|[0-9])\\.[0-9] in high, at 0\\.[0-9] in/s, joints [01]\\.[0-9] deg"
    ${samples} models/owl hover)

# These run the player through a POSIX shell.
if(TARGET mdlrt-player AND UNIX)
    mdlrt_add_suite(player mdlrt_viewer)
    add_dependencies(test_player mdlrt-player)
    target_compile_definitions(test_player PRIVATE PLAYER="$<TARGET_FILE:mdlrt-player>" SAMPLES="${samples}"
        STB_IMAGE_STATIC STBI_ONLY_PNG)
    set_property(TEST test_player APPEND PROPERTY ENVIRONMENT ${headless})
endif()
