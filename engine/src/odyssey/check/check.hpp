// The rules of `Library::check` that only Odyssey has.
#pragma once

#include "odyssey/model/node_table.hpp"

#include <mdlrt/engine/check.hpp>
#include <mdlrt/engine/odyssey/model.hpp>

namespace mdlrt::odyssey {

void check_model(const Model& model, const runtime::NodeTable& nodes, const CheckOptions& options,
                 std::vector<Finding>& findings);

}  // namespace mdlrt::odyssey
