#pragma once

#include <mdlrt/loader/texture.hpp>

namespace mdlrt::source {

/// Versions 7.0 to 7.5. Of a volume, only the first slice is kept. Faults are thrown.
Texture read_vtf(const Resource& resource, const LoadOptions& options);

}  // namespace mdlrt::source
