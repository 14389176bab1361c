mdlrt_add_library(engine)
target_include_directories(mdlrt_engine SYSTEM PRIVATE ${MDLRT_XXHASH_INCLUDE_DIR})
target_link_libraries(mdlrt_engine PUBLIC mdlrt::loader PRIVATE fmt::fmt Threads::Threads)
