// Odyssey's entry in the table of formats.
#pragma once

#include "library/formats.hpp"

namespace mdlrt::odyssey::runtime {

detail::FormatSupport format_support() noexcept;

}  // namespace mdlrt::odyssey::runtime
