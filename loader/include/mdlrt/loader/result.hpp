/// How the libraries report: a fault is an `Error` in a `Result`, an oddity is a `Warning` given to a callback.
/// All are plain values that own their text, for use on any thread. No call of ours prints or exits. One that returns
/// a `Result` throws nothing, and any other can throw only `std::bad_alloc`.
#pragma once

#include <mdlrt/loader/export.hpp>
#include <mdlrt/loader/version.hpp>

#include <tl/expected.hpp>

#include <cstdint>
#include <functional>
#include <new>
#include <optional>
#include <string>

namespace mdlrt {

enum class ErrorCode {
    not_found,         ///< No such file, clip, node or parameter.
    io,                ///< The system could not read or write a file.
    unsupported,       ///< Another format, platform or version; the message names it.
    truncated,         ///< The file is shorter than it says.
    out_of_bounds,     ///< An offset or count leaves the file.
    bad_index,         ///< An index leaves the table it refers to.
    cycle,             ///< A tree or a chain leads back into itself.
    overlap,           ///< Bytes that loading rewrites lie inside other checked data.
    mismatch,          ///< Files that belong together disagree, as by checksum.
    syntax,            ///< Text that cannot be read; see `line` and `column`.
    malformed,         ///< Any other impossible value.
    limit_exceeded,    ///< Past one of the `Limits`; the message names it.
    out_of_memory,     ///< The arena or the heap is full.
    invalid_argument,  ///< The caller's mistake.
};

struct Error {
    ErrorCode code = ErrorCode::malformed;
    std::string file;
    std::string message;
    std::string field;                    ///< As "node.children"; empty if the fault is the whole file's.
    std::optional<std::uint64_t> offset;  ///< Of that field, from the start of the file.
    int line = 0;                         ///< In text, from 1; otherwise 0.
    int column = 0;
};

template <class T>
using Result = tl::expected<T, Error>;

/// Something that loads or plays, but perhaps not as its author meant.
struct Warning {
    std::string rule;  ///< A stable name such as "missing-texture".
    std::string file;
    std::string message;
    std::string node;  ///< The node, bone or clip concerned, if any.
};

/// Called on the thread that met the oddity. May be empty.
using WarningHandler = std::function<void(const Warning&)>;

/// One line that is safe for a terminal: "pmhc06.mdl: node.children at 0x1a38: needs 9216 bytes, ...".
[[nodiscard]] std::string to_string(const Error& error);
[[nodiscard]] std::string to_string(const Warning& warning);

/// Makes a failed `Result` of any type.
[[nodiscard]] inline tl::unexpected<Error> fail(ErrorCode code, std::string file, std::string message) {
    return tl::unexpected<Error>{Error{code, std::move(file), std::move(message), {}, {}}};
}

}  // namespace mdlrt
