#include "boundary.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

static_assert(MDLRT_C_VERSION == 10000 * MDLRT_VERSION_MAJOR + 100 * MDLRT_VERSION_MINOR + MDLRT_VERSION_PATCH);

namespace mdlrt::c {
namespace {

constexpr std::size_t longest_message = 2048;
/// No struct will grow to this, so a size beyond it is a mistake.
constexpr std::size_t longest_struct = 4096;
constexpr std::size_t narrowest_field = sizeof(std::int32_t);

// Not a string: it must be written when memory has run out, and needs no destructor when the library is unloaded.
thread_local char last_error[longest_message + 1];

mdlrt_status status_of(ErrorCode code) {
    switch (code) {
    case ErrorCode::not_found: return MDLRT_ERROR_NOT_FOUND;
    case ErrorCode::io: return MDLRT_ERROR_IO;
    case ErrorCode::unsupported: return MDLRT_ERROR_UNSUPPORTED;
    case ErrorCode::mismatch: return MDLRT_ERROR_MISMATCH;
    case ErrorCode::limit_exceeded: return MDLRT_ERROR_LIMIT_EXCEEDED;
    case ErrorCode::out_of_memory: return MDLRT_ERROR_OUT_OF_MEMORY;
    case ErrorCode::invalid_argument: return MDLRT_ERROR_INVALID_ARGUMENT;
    case ErrorCode::truncated:
    case ErrorCode::out_of_bounds:
    case ErrorCode::bad_index:
    case ErrorCode::cycle:
    case ErrorCode::overlap:
    case ErrorCode::syntax:
    case ErrorCode::malformed: break;
    }
    return MDLRT_ERROR_DAMAGED;
}

mdlrt_status report(const char* function, const Refusal& refusal) noexcept {
    std::snprintf(last_error, sizeof last_error, "%s: %s %s", function, refusal.subject, refusal.fault);
    return refusal.status;
}

mdlrt_status report(const Error& error) {
    const std::string message = to_string(error);
    constexpr unsigned kind_bits = 0xC0, continuation = 0x80;  // A long message is cut between UTF-8 characters.
    std::size_t length = std::min(message.size(), longest_message);
    while (length > 0 && (static_cast<unsigned char>(message[length]) & kind_bits) == continuation)
        --length;
    last_error[message.copy(last_error, length)] = '\0';
    return status_of(error.code);
}

}  // namespace

mdlrt_status report_exception(const char* function) noexcept {
    try {  // To put an error into words needs memory too.
        try {
            throw;
        } catch (const Refusal& refusal) {
            return report(function, refusal);
        } catch (const Error& error) {
            return report(error);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& exception) {  // The standard library's, as for a path that is not UTF-8.
            return report({ErrorCode::invalid_argument, function, exception.what()});
        }
    } catch (...) {
        return report(function, {"memory", "has run out", MDLRT_ERROR_OUT_OF_MEMORY});
    }
}

void copy_struct(std::span<std::byte> to, std::span<const std::byte> from) noexcept {
    const std::size_t shared = std::min(to.size(), from.size());
    std::memcpy(to.data(), from.data(), shared);
    std::memset(to.data() + shared, 0, to.size() - shared);
}

void check_size(std::size_t size) {
    require(size % narrowest_field == 0 && size <= longest_struct, "size");
}

void check_unknown_fields(std::span<const std::byte> given, std::size_t known, const char* name) {
    const auto unknown = given.subspan(std::min(known, given.size()));
    if (std::any_of(unknown.begin(), unknown.end(), [](std::byte byte) { return byte != std::byte{0}; }))
        throw Refusal{name, "uses a field of a later release", MDLRT_ERROR_UNSUPPORTED};
}

}  // namespace mdlrt::c

std::int32_t mdlrt_version() {
    return MDLRT_C_VERSION;
}

const char* mdlrt_last_error() {
    return mdlrt::c::last_error;
}
