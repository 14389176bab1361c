#include "odyssey/writer/output.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey::writer {

void refuse(std::string message, ErrorCode code) {
    throw Error{code, {}, std::move(message)};
}

void check_length(std::string_view what, std::string_view text, std::size_t field_size) {
    if (text.size() < field_size) return;
    refuse(fmt::format("the {} '{}' has {} characters; the format holds {}", what, text.substr(0, 64), text.size(),
                       field_size - 1));
}

std::uint32_t Output::reserve(std::size_t bytes) {
    const std::uint32_t offset = size();
    const std::size_t limit = std::min<std::size_t>(limit_, 0x7FFFFFFF);
    if (bytes > limit - offset)
        refuse(fmt::format("the model would pass the limit file_bytes ({})", limit), ErrorCode::limit_exceeded);
    bytes_.resize(offset + bytes);
    return offset;
}

std::uint32_t Output::append_bytes(const void* first, std::size_t count) {
    const std::uint32_t offset = reserve(count);
    std::memcpy(bytes_.data() + offset, first, count);
    return offset;
}

void Output::fill_texts(Array<Ptr32<char>>& array, const std::vector<std::string>& texts) {
    fill(array, std::vector<std::uint32_t>(texts.size()));
    for (std::size_t i = 0; i < texts.size(); ++i)
        put(array.first.word + 4 * i, append_text(texts[i]));
    reserve((4 - size() % 4) % 4);
}

}  // namespace mdlrt::odyssey::writer
