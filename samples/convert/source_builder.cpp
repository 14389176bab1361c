#include "convert/source_builder.hpp"

#include <cmath>
#include <stdexcept>

namespace mdlrt::convert {

std::byte* FileBuilder::add_bytes(std::size_t size) {
    // The spare byte gives even an empty piece an address of its own.
    Bytes& piece = pieces_.emplace_back((size + alignment_ - 1) / alignment_ * alignment_ + 1);
    offsets_[piece.data()] = size_;
    size_ += piece.size() - 1;
    return piece.data();
}

std::byte* FileBuilder::add(const Bytes& bytes) {
    std::byte* const start = add_bytes(bytes.size());
    std::copy(bytes.begin(), bytes.end(), start);
    return start;
}

std::int32_t FileBuilder::offset_of(const void* record) const {
    const auto* const address = static_cast<const std::byte*>(record);
    const auto piece = std::prev(offsets_.upper_bound(address));
    return static_cast<std::int32_t>(piece->second + (address - piece->first));
}

Bytes FileBuilder::finish() {
    alignment_ = 1;
    for (const PendingText& pending : texts_) {
        char* const start = add<char>(pending.value.size() + 1).data();
        pending.value.copy(start, pending.value.size());
        *pending.offset = offset_of(start) - pending.base;
    }
    Bytes file;
    for (const Bytes& piece : pieces_)
        file.insert(file.end(), piece.begin(), piece.end() - 1);
    return file;
}

std::int16_t quantise(float value, float step) {
    const float steps = std::round(value / step);
    if (!(std::abs(steps) <= INT16_MAX)) throw std::runtime_error{"a value is too large for its 16-bit scale"};
    return static_cast<std::int16_t>(steps);
}

}  // namespace mdlrt::convert
