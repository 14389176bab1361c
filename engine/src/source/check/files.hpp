// The files other than models that Source has a check for.
#pragma once

#include "library/check/file_check.hpp"

namespace mdlrt::source::runtime {

std::span<const detail::CheckedKind> checked_kinds() noexcept;

}  // namespace mdlrt::source::runtime
