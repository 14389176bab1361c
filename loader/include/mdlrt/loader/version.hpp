/// Which release these headers are. A program written against one release works with the later ones.
#pragma once

#define MDLRT_VERSION_MAJOR 0
#define MDLRT_VERSION_MINOR 2
#define MDLRT_VERSION_PATCH 0

/// For use in `#if`.
#define MDLRT_VERSION_AT_LEAST(major, minor)                                                                           \
    (MDLRT_VERSION_MAJOR > (major) || (MDLRT_VERSION_MAJOR == (major) && MDLRT_VERSION_MINOR >= (minor)))
