#include "odyssey/blob.hpp"

#include <fmt/core.h>

namespace mdlrt::odyssey {
namespace {

constexpr std::size_t longest_name = 1024;

}  // namespace

void Blob::relocate_strings(Array<Ptr32<char>>& array, const char* name) {
    for (Ptr32<char>& slot : relocate_owned(array, name)) {
        const Field field{name, &slot};
        const std::uint32_t offset = slot.word;
        const char* const text = bounded<char>(offset, 1, field);
        const void* const end = std::memchr(text, '\0', std::min(size_ - offset, longest_name + 1));
        if (end == nullptr) {
            refuse(ErrorCode::malformed, field,
                   fmt::format("the name does not end within the content, or within {} bytes", longest_name));
        }
        slot.set(checked<char>(offset, offset_of(end) - offset + 1, field));
    }
}

void Blob::refuse(ErrorCode code, Field field, std::string message) const {
    throw Error{code, {}, std::move(message), field.name, offset_of(field.address) + sizeof(FileHeader)};
}

void Blob::refuse_index(Field field, std::int64_t index, std::size_t count) const {
    refuse(ErrorCode::bad_index, field, fmt::format("index {} is out of range: there are {}", index, count));
}

void Blob::refuse_range(Field field, std::uint32_t offset, std::uint64_t end) const {
    refuse(ErrorCode::out_of_bounds, field,
           fmt::format("needs {} bytes at content offset {:#x}, and the content has {}", end - offset, offset, size_));
}

void Blob::refuse_overlap(Field field, std::uint32_t offset) const {
    refuse(ErrorCode::overlap, field,
           fmt::format("the data at content offset {:#x} is reached twice, or overlaps another record", offset));
}

void Blob::refuse_sharing(Field field) const {
    refuse(
        ErrorCode::limit_exceeded, field,
        fmt::format("past the sharing limit: records name over {} times as much data as the file has", most_sharing));
}

}  // namespace mdlrt::odyssey
