# These borrow the player's window and canvas, which need no display.
if(TARGET mdlrt_viewer)
    mdlrt_add_suite(render mdlrt_viewer)
    target_compile_definitions(test_render PRIVATE CATCH_CONFIG_EXTERNAL_INTERFACES)
    set_property(TEST test_render APPEND PROPERTY ENVIRONMENT ${headless})
endif()
