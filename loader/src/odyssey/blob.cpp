#include "odyssey/blob.hpp"

#include <mdlrt/internal/guarded.hpp>

#include <fmt/format.h>

#include <cassert>

namespace mdlrt::odyssey {
namespace {

constexpr std::size_t longest_name = 1024;
/// How far the copy runs ahead of the walk: little enough to stay in the second-level cache.
constexpr std::size_t stretch = std::size_t{192} << 10;

}  // namespace

void Blob::relocate_strings(Array<Ptr32<char>>& array, const char* name) {
    for (Ptr32<char>& slot : relocate_owned(array, name)) {
        const Field field{name, &slot};
        const std::uint32_t offset = slot.word;
        bounded<char>(offset, 1, field);
        const std::size_t room = std::min(size_ - offset, longest_name + 1);
        const void* const end = std::memchr(bounded<char>(offset, room, field), '\0', room);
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

void Blob::reach(Field field, std::uint32_t offset, std::uint64_t end) {
    if (end > size_) {
        refuse(
            ErrorCode::out_of_bounds, field,
            fmt::format("needs {} bytes at content offset {:#x}, and the content has {}", end - offset, offset, size_));
    }
    fill_to(std::min(static_cast<std::size_t>(end) + stretch, size_));
}

void Blob::fill_to(std::size_t end) {
    assert(filled_ <= end && end <= size_);
    detail::take(mdl_.read(sizeof(FileHeader) + filled_, {base_ + filled_, end - filled_}));
    filled_ = end;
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
