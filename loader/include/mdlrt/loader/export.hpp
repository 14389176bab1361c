/// Shared libraries export all their functions, so those need no mark. A class with virtual functions does: its type
/// information must be one object on both sides of the boundary, even in a host built with `-fvisibility=hidden`.
/// Windows compares types by name, and needs nothing.
#pragma once

#if defined(_WIN32) || !defined(__GNUC__)
#define MDLRT_API
#else
#define MDLRT_API __attribute__((visibility("default")))
#endif
