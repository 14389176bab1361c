// The rules of `Library::check` that only Source has, but for those that bind its sequences.
#pragma once

#include <mdlrt/engine/check.hpp>
#include <mdlrt/loader/source/image.hpp>

#include <vector>

namespace mdlrt::source::runtime {

void check_model(const Image& image, std::vector<Finding>& findings);

}  // namespace mdlrt::source::runtime
