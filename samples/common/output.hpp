// The one way in which the programs write a file. A command calls `check_output` before its work, so that a refusal
// comes early, and `write_outputs` after it.
#pragma once

#include "common/file_kind.hpp"
#include "common/inputs.hpp"

namespace mdlrt::samples {

struct Output {
    std::filesystem::path path;  ///< A symbolic link is followed, and stays a link.
    FileKind kind = FileKind::other;
    bool force = false;  ///< The user gave --force.
};

struct FilledOutput {
    Output output;
    std::span<const std::byte> bytes;
};

/// Fails if the output cannot be made, or would replace an input. Unless it is forced, also fails if it would replace
/// an input's companion, a text model, a read-only file or a file of another kind. Changes no file.
[[nodiscard]] Result<void> check_output(const Output& output, const Inputs& inputs);

/// Checks each output again, since more has been read by now, and then writes all or none: after a failure or an
/// interrupt the old files are as they were, with nothing beside them. A device or a pipe is written directly.
/// Call it on one thread at a time.
[[nodiscard]] Result<void> write_outputs(std::span<const FilledOutput> outputs, const Inputs& inputs);
[[nodiscard]] Result<void> write_output(const Output& output, std::span<const std::byte> bytes, const Inputs& inputs);

}  // namespace mdlrt::samples
