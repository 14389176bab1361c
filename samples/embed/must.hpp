// The examples' one way to meet a failure: say why, and stop. A game would carry on without the model.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <cstdio>
#include <cstdlib>

template <class T>
T must(mdlrt::Result<T> result) {
    if (!result) {
        std::fprintf(stderr, "%s\n", to_string(result.error()).c_str());
        std::exit(1);
    }
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}
