// Reads from a file that is not resident. These throw an `Error` that names it.
#pragma once

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/provider.hpp>

#include <fmt/format.h>

namespace mdlrt::source {

[[noreturn]] inline void refuse(ErrorCode code, const Resource& file, const char* field, std::uint64_t offset,
                                std::string message) {
    throw Error{code, std::string{file.origin()}, std::move(message), field, offset};
}

template <class Record>
void require_header(const Resource& file) {
    if (file.size() >= sizeof(Record)) return;
    refuse(ErrorCode::truncated, file, "header", 0,
           fmt::format("truncated: it needs {} bytes, and the file has {}", sizeof(Record), file.size()));
}

template <class Record>
void read_header(const Resource& file, Record& header) {
    require_header<Record>(file);
    detail::take(file.read(0, std::as_writable_bytes(std::span{&header, 1})));
}

inline std::string describe_checksums(std::int32_t found, std::int32_t wanted) {
    return fmt::format("its checksum is {} and the .mdl's is {}: they were not compiled together", found, wanted);
}

/// For a companion that does not begin as `kind` does: "a .vtx". Says what it is instead, if that is known.
inline std::string describe_impostor(const Resource& file, std::string_view kind) {
    const Result<Signature> signature = identify(file);
    return fmt::format("not {} file{}", kind, signature ? "" : fmt::format(" ({})", signature.error().message));
}

}  // namespace mdlrt::source
