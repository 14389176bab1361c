# The installed package. Each library is a component with an export file of its own, so that a host that asks for only
# the loader and the engine needs nothing of the renderer. Every path in it is relative, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mdlrt)
if(APPLE)
    set(origin @loader_path)
else()
    set(origin $ORIGIN)
endif()

foreach(library loader engine render)
    if(TARGET mdlrt_${library})
        set_target_properties(mdlrt_${library} PROPERTIES INSTALL_RPATH ${origin})
        install(TARGETS mdlrt_${library} EXPORT mdlrt-${library} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(DIRECTORY ${library}/include/ TYPE INCLUDE)
        install(EXPORT mdlrt-${library} NAMESPACE mdlrt:: DESTINATION ${package_folder})
    endif()
endforeach()
install(DIRECTORY ${generated_headers}/ TYPE INCLUDE)

file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program mdlrt mdlrt-player)
    if(TARGET ${program})
        set_target_properties(${program} PROPERTIES INSTALL_RPATH ${origin}/${libraries_from_programs})
        install(TARGETS ${program})
    endif()
endforeach()

# The player looks for these at ../share from its own folder, in the build tree and the package alike.
if(TARGET mdlrt_sample_assets)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/mdlrt DESTINATION share)
endif()
install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

get_target_property(library_type mdlrt_loader TYPE)
configure_package_config_file(cmake/mdlrtConfig.cmake.in ${PROJECT_BINARY_DIR}/package/mdlrtConfig.cmake
    INSTALL_DESTINATION ${package_folder} NO_CHECK_REQUIRED_COMPONENTS_MACRO NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/mdlrtConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_PACKAGE_FILE_NAME mdlrt-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
    set(CPACK_STRIP_FILES ON)
    include(CPack)
endif()
