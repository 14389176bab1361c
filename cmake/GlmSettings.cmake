# Records which of GLM's quaternion macros a target is compiled with, in a header below `folder`, so that
# <mdlrt/loader/glm.hpp> can hold a host to the same. A host may set them in its flags, on its directory or on glm::glm,
# even after it has added us, so the target's properties are read only when the build is generated.
function(mdlrt_record_glm_settings target folder)
    set(settings "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>;$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
    string(REGEX MATCHALL "GLM_FORCE_[A-Z_]+" found "${CMAKE_CXX_FLAGS}")
    string(APPEND settings ";${found}")
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER ${config} upper)
        string(REGEX MATCHALL "GLM_FORCE_[A-Z_]+" found "${CMAKE_CXX_FLAGS_${upper}}")
        string(APPEND settings ";$<$<CONFIG:${config}>:${found}>")
    endforeach()

    set(content "// Written by the build.\n#pragma once\n")
    foreach(macro GLM_FORCE_QUAT_DATA_WXYZ GLM_FORCE_QUAT_DATA_XYZW)
        string(APPEND content "$<$<BOOL:$<FILTER:${settings},INCLUDE,${macro}>>:#define MDLRT_BUILT_WITH_${macro}\n>")
    endforeach()
    file(GENERATE OUTPUT ${folder}/mdlrt/loader/glm_settings.hpp CONTENT "${content}"
        CONDITION $<COMPILE_LANGUAGE:CXX> TARGET ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()
