/// What every load accepts. Plain values: the defaults are sound, and a call keeps no reference to them.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <cstddef>

namespace mdlrt {

/// Input past one of these is refused with `ErrorCode::limit_exceeded` and the limit's name.
struct Limits {
    std::size_t file_bytes = std::size_t{256} << 20;  ///< A model or texture, not an archive.
    int tree_depth = 256;
    int chain_depth = 32;  ///< Supermodels, includes and references.
    int texture_side = 16384;
    int particles = 65536;  ///< Alive in one instance; further births are dropped.
};

struct LoadOptions {
    Limits limits;
    WarningHandler on_warning;
    int root_lod = 0;  ///< Source: the finest level of detail whose vertices are kept.

    void warn(const Warning& warning) const {
        if (on_warning) on_warning(warning);
    }
};

}  // namespace mdlrt
