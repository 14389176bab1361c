#include "base/state_stream.hpp"

#include <fmt/format.h>

#include <utility>

namespace mdlrt::detail {

std::size_t StateStream::length(std::size_t length, std::size_t most) {
    auto stored = static_cast<std::uint32_t>(length);
    transfer(stored);
    // A count that the remaining bytes cannot hold is refused before anything is allocated for it.
    require(stored <= most && stored <= size_ - at_, "a list is too long");
    return stored;
}

void StateStream::index(std::size_t& value, std::size_t count) {
    auto stored = static_cast<std::uint32_t>(value);
    transfer(stored);
    require(stored < count || stored == 0, "an index is out of its table");
    value = stored;
}

std::string_view StateStream::text(std::string_view text) {
    const std::size_t size = length(text.size(), SIZE_MAX);
    if (restoring()) return {reinterpret_cast<const char*>(restored_) + std::exchange(at_, at_ + size), size};
    if (size != 0) raw(const_cast<char*>(text.data()), size);
    return text;
}

void StateStream::make_room(std::size_t bytes) {
    if (restoring()) refuse(ErrorCode::truncated, "it ends early");
    saved_->resize(std::max(2 * at_, at_ + bytes));
    size_ = saved_->size();
}

void StateStream::refuse(ErrorCode code, const char* fault) const {
    throw Error{code, {}, fmt::format("the saved state is damaged: {}", fault), "state", at_};
}

}  // namespace mdlrt::detail
