find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_path(MDLRT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

mdlrt_add_library(engine)
target_include_directories(mdlrt_engine SYSTEM PRIVATE ${MDLRT_XSIMD_INCLUDE_DIR} ${MDLRT_XXHASH_INCLUDE_DIR})
target_link_libraries(mdlrt_engine PUBLIC mdlrt::loader PRIVATE fmt::fmt Threads::Threads)
