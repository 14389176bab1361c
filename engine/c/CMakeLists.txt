# mdlrt::c, the shared library libmdlrt. It sees only the public headers of the loader and the engine.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(mdlrt_c SHARED ${sources})
add_library(mdlrt::c ALIAS mdlrt_c)
mdlrt_compile_options(mdlrt_c)
set_target_properties(mdlrt_c PROPERTIES
    OUTPUT_NAME mdlrt PDB_NAME mdlrt_c EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    DEFINE_SYMBOL MDLRT_BUILDING_C WINDOWS_EXPORT_ALL_SYMBOLS OFF CXX_VISIBILITY_PRESET hidden
    INTERFACE_COMPILE_FEATURES "")  # Its hosts need no C++20.
target_include_directories(mdlrt_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(mdlrt_c PRIVATE $<BUILD_INTERFACE:mdlrt::engine>)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT MDLRT_INSTALL)
    set_target_properties(mdlrt_c PROPERTIES EXCLUDE_FROM_ALL ON)  # A host builds it only by linking to it.
endif()

# The C++ libraries inside it stay private, and call one another directly. A DLL exports only what is marked.
if(APPLE)
    target_link_options(mdlrt_c PRIVATE LINKER:-exported_symbol,_mdlrt_*)
elseif(MINGW)
    target_link_options(mdlrt_c PRIVATE $<$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>:-static>)  # Needs no DLL of mingw's.
elseif(NOT WIN32)
    target_link_options(mdlrt_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_target_properties(mdlrt_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(MDLRT_INSTALL)
    include(GNUInstallDirs)
    file(RELATIVE_PATH headers_from_pc_file ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(mdlrt.pc.in mdlrt.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mdlrt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
