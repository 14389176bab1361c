// Odyssey's entry in the table of formats.
#pragma once

#include "library/formats.hpp"

namespace mdlrt::odyssey::runtime {

detail::FormatSupport format_support() noexcept;

extern const detail::PartReaders part_readers;

}  // namespace mdlrt::odyssey::runtime
