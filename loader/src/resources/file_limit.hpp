// The one test of `Limits::file_bytes` against a file's size.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <fmt/format.h>

namespace mdlrt {

/// Throws if `bytes` is past `limit`.
inline void require_file_bytes(std::uint64_t bytes, std::size_t limit) {
    if (bytes <= limit) return;
    throw Error{
        ErrorCode::limit_exceeded, {}, fmt::format("{} bytes is past the file_bytes limit of {}", bytes, limit)};
}

}  // namespace mdlrt
