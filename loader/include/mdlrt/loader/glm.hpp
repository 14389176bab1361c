/// The GLM types of our interface. Some of GLM's macros change what those types mean without changing their names, so
/// a host and the libraries must agree on them. A host that differs gets an error here, and not wrong rotations later.
#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

// CMake writes this header. Any other build defines MDLRT_BUILT_WITH_... itself, beside the GLM macro that it sets.
#if __has_include(<mdlrt/loader/glm_settings.hpp>)
#include <mdlrt/loader/glm_settings.hpp>
#endif

// This one moves w to the front in memory.
#if defined(GLM_FORCE_QUAT_DATA_WXYZ) != defined(MDLRT_BUILT_WITH_GLM_FORCE_QUAT_DATA_WXYZ)
#error "GLM_FORCE_QUAT_DATA_WXYZ must be defined both for mdlrt's build and for the code that uses it, or for neither"
#endif

// From GLM 1.0, this one reorders the arguments of an inline constructor, of which the linker keeps only one copy.
#if GLM_VERSION_MAJOR >= 1 && defined(GLM_FORCE_QUAT_DATA_XYZW) != defined(MDLRT_BUILT_WITH_GLM_FORCE_QUAT_DATA_XYZW)
#error "GLM_FORCE_QUAT_DATA_XYZW must be defined both for mdlrt's build and for the code that uses it, or for neither"
#endif

static_assert(sizeof(glm::vec3) == 3 * sizeof(float),
              "mdlrt reads vectors in place from files, so it cannot be used with GLM_FORCE_DEFAULT_ALIGNED_GENTYPES. "
              "Name the aligned types of <glm/gtc/type_aligned.hpp> where you want them");
