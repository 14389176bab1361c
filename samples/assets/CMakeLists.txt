# The sample models are made by a program during the build, so the repository holds no binary assets.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mdlrt_make_samples ${sources})
mdlrt_compile_options(mdlrt_make_samples)
set_target_properties(mdlrt_make_samples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(mdlrt_make_samples SYSTEM PRIVATE ${MDLRT_STB_INCLUDE_DIR})
target_link_libraries(mdlrt_make_samples PRIVATE mdlrt::loader $<TARGET_NAME_IF_EXISTS:mdlrt_convert>)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    return()
endif()

set(folder ${PROJECT_BINARY_DIR}/share/mdlrt/samples)
file(GLOB text_files CONFIGURE_DEPENDS models/*)
add_custom_command(OUTPUT samples.stamp
    COMMAND mdlrt_make_samples ${folder}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/models ${folder}
    COMMAND ${CMAKE_COMMAND} -E touch samples.stamp
    DEPENDS mdlrt_make_samples ${text_files}
    COMMENT "Making the sample models")
add_custom_target(mdlrt_sample_assets ALL DEPENDS samples.stamp)
