# The fixture for pixels borrows the player's window and canvas, which need no display.
if(TARGET mdlrt_viewer)
    file(GLOB pixel_sources CONFIGURE_DEPENDS support/pixels/*.cpp)
    add_library(test_pixels STATIC ${pixel_sources})
    mdlrt_test_options(test_pixels)
    target_compile_definitions(test_pixels PRIVATE CATCH_CONFIG_EXTERNAL_INTERFACES)
    target_link_libraries(test_pixels PUBLIC test_support mdlrt_viewer)

    mdlrt_add_suite(render test_pixels)
    set_property(TEST test_render APPEND PROPERTY ENVIRONMENT ${headless})
endif()
