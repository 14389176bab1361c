// Inside the libraries, a parser that meets a damaged file throws an `Error`, and `guarded` is where that stops.
// A file that is merely absent is no such fault: it is always reported as a value.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <new>

namespace mdlrt::detail {

/// Runs `work`, which returns a `Result`, and turns whatever it throws into an error about `file`.
template <class Work>
auto guarded(std::string_view file, Work&& work) -> decltype(work()) {
    try {
        return work();
    } catch (Error& error) {
        if (error.file.empty()) error.file = file;
        return tl::unexpected<Error>{std::move(error)};
    } catch (const std::bad_alloc&) {
        return fail(ErrorCode::out_of_memory, std::string{file}, "out of memory");
    } catch (const std::exception& exception) {
        return fail(ErrorCode::io, std::string{file}, exception.what());
    }
}

/// Whether `result` failed only because there is no such file.
template <class T>
bool is_miss(const Result<T>& result) noexcept {
    return !result && result.error().code == ErrorCode::not_found;
}

/// Hands the error of a failed `result` on as a `Result` of any other type, without throwing.
template <class T>
tl::unexpected<Error> pass_on(Result<T>& result) {
    return tl::unexpected<Error>{std::move(result.error())};
}

/// The value of `result`, or its error thrown for an enclosing `guarded`.
template <class T>
T take(Result<T> result) {
    if (!result) throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace mdlrt::detail
