#include "source/file_checker.hpp"

#include <fmt/format.h>

namespace mdlrt::source {

void FileChecker::refuse(ErrorCode code, const void* at, const char* field, std::string message) const {
    throw Error{code, std::string{origin_}, std::move(message), field, static_cast<std::uint64_t>(offset_of(at))};
}

void FileChecker::refuse_range(const void* link, std::int64_t start, std::uint64_t length, std::size_t stride,
                               const char* field) const {
    const bool in_header = start >= 0 && start < static_cast<std::int64_t>(header_size_);
    refuse(in_header ? ErrorCode::overlap : ErrorCode::out_of_bounds, link, field,
           fmt::format("{} x {} bytes at {:#x} {}", length, stride, start,
                       in_header ? "overlap the header" : fmt::format("leave the file's {} bytes", file_.size())));
}

void FileChecker::refuse_text(const void* link, std::int64_t start, const char* field) const {
    if (start >= 0 && static_cast<std::uint64_t>(start) + max_name_length < file_.size()) {
        refuse(ErrorCode::limit_exceeded, link, field,
               fmt::format("the text at {:#x} is past the max_name_length of {}", start, max_name_length));
    }
    refuse(ErrorCode::out_of_bounds, link, field,
           fmt::format("the text at {:#x} leaves the file's {} bytes", start, file_.size()));
}

void FileChecker::refuse_count(const I32& value, const char* field) const {
    refuse(ErrorCode::malformed, &value, field, fmt::format("{} is negative", value.get()));
}

void FileChecker::refuse_index(const void* at, std::int64_t value, std::uint64_t end, const char* field) const {
    refuse(ErrorCode::bad_index, at, field, fmt::format("{} is out of range: it must be below {}", value, end));
}

void FileChecker::refuse_sharing(const void* link, const char* field) const {
    refuse(ErrorCode::limit_exceeded, link, field,
           fmt::format("shared tables add up to more than {} times the file", sharing_allowance));
}

}  // namespace mdlrt::source
