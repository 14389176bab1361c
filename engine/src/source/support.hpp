// Source's entry in the table of formats.
#pragma once

#include "library/formats.hpp"

namespace mdlrt::source::runtime {

detail::Loaded<std::shared_ptr<mdlrt::Model>> load_model(const detail::LoadRequest& request);

extern const detail::PartReaders part_readers;

}  // namespace mdlrt::source::runtime
