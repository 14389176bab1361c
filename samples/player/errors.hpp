// The player throws the library's `Error`s to where it can report them.
#pragma once

#include <mdlrt/loader/result.hpp>

namespace mdlrt::player {

template <class T>
T or_throw(Result<T> result) {
    if (!result) throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace mdlrt::player
