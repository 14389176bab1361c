#pragma once

#include <span>
#include <string_view>

namespace mdlrt::test {

struct FuzzTarget {
    std::string_view name;
    /// Aborts if the input breaks a promise.
    void (*run)(std::string_view input);
};

std::span<const FuzzTarget> fuzz_targets();

}  // namespace mdlrt::test
