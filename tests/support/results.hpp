// Unwraps results in tests, so that an unexpected one fails with its own message.
#pragma once

#include <mdlrt/loader/options.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace mdlrt::test {

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error{to_string(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// For checks that run outside a test case too.
inline void demand(bool holds, const char* promise) {
    if (!holds) throw std::logic_error{promise};
}

template <class T>
Error refusal(const Result<T>& result) {
    if (result) throw std::runtime_error{"expected a refusal, but the call succeeded"};
    return result.error();
}

/// Collects warnings. Must outlive the options that it hands out.
struct WarningLog {
    std::vector<Warning> warnings;

    WarningHandler handler() {
        return [this](const Warning& warning) { warnings.push_back(warning); };
    }
    LoadOptions options() { return {.on_warning = handler()}; }
    bool has(std::string_view rule) const {
        return std::any_of(warnings.begin(), warnings.end(), [&](const Warning& each) { return each.rule == rule; });
    }
};

}  // namespace mdlrt::test
