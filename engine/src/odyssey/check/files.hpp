// The files other than models that Odyssey has a check for.
#pragma once

#include "library/check/file_check.hpp"

namespace mdlrt::odyssey::runtime {

std::span<const detail::CheckedKind> checked_kinds() noexcept;

}  // namespace mdlrt::odyssey::runtime
