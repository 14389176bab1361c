# These borrow the player's window and canvas, which need no display.
if(TARGET mdlrt_viewer)
    mdlrt_add_suite(render mdlrt_viewer)
    set_property(TEST test_render APPEND PROPERTY ENVIRONMENT SDL_VIDEODRIVER=offscreen)
endif()
