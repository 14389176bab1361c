#include "odyssey/check.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/core.h>

namespace mdlrt::odyssey {

void check_model(const Model& model, const CheckOptions& /*options*/, std::vector<Finding>& findings) {
    const std::string_view stored = model.image().header().geometry.name.get();
    if (!same_name(stored, model.name()))
        findings.push_back(
            {Severity::warning,
             "name-mismatch",
             {},
             fmt::format("its header calls it '{}', and the game registers it under that name", stored)});
}

}  // namespace mdlrt::odyssey
