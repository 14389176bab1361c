// The programs throw the libraries' `Error`s to where they can report them.
#pragma once

#include <mdlrt/loader/result.hpp>

namespace mdlrt::samples {

/// The result's value, or its error thrown.
template <class T>
T need(Result<T> result) {
    if (!result) throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace mdlrt::samples
