// Odyssey's entry in the table of formats.
#pragma once

#include "library/formats.hpp"

#include <mdlrt/engine/material_info.hpp>

namespace mdlrt::odyssey::runtime {

detail::FormatSupport format_support() noexcept;

extern const detail::PartReaders part_readers;
/// For `part_readers`.
std::vector<MaterialInfo> material_info(const mdlrt::Model& of);

}  // namespace mdlrt::odyssey::runtime
