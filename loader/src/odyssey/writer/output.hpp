// The growing bytes of an MDL's content or of an MDX.
#pragma once

#include <mdlrt/loader/odyssey/layout.hpp>
#include <mdlrt/loader/result.hpp>

#include <vector>

namespace mdlrt::odyssey::writer {

[[noreturn]] void refuse(std::string message, ErrorCode code = ErrorCode::invalid_argument);

/// Refuses text that would leave no room for its NUL.
void check_length(std::string_view what, std::string_view text, std::size_t field_size);

/// A record is reserved, filled in on the stack while what it points to is appended, and then put in its place.
class Output {
public:
    explicit Output(std::size_t limit) : limit_(limit) {}

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(bytes_.size()); }
    /// Appends zeros and returns their offset.
    std::uint32_t reserve(std::size_t bytes);

    template <class T>
    void put(std::size_t offset, const T& record) {
        std::memcpy(bytes_.data() + offset, static_cast<const void*>(&record), sizeof record);
    }

    template <class T>
    std::uint32_t append(const std::vector<T>& items) {
        return items.empty() ? 0 : append_bytes(items.data(), items.size() * sizeof(T));
    }
    std::uint32_t append_text(const std::string& text) { return append_bytes(text.c_str(), text.size() + 1); }

    /// Appends `items` as the elements of `array`.
    template <class Element, bool HasCapacity, class T>
    void fill(Array<Element, HasCapacity>& array, const std::vector<T>& items) {
        static_assert(sizeof(Element) == sizeof(T));
        array.first.word = append(items);
        for (U32& count : array.sizes)
            count = static_cast<std::uint32_t>(items.size());
    }
    void fill_texts(Array<Ptr32<char>>& array, const std::vector<std::string>& texts);

    [[nodiscard]] std::vector<std::byte> release() { return std::move(bytes_); }

private:
    std::uint32_t append_bytes(const void* first, std::size_t count);

    std::vector<std::byte> bytes_;
    std::size_t limit_;
};

}  // namespace mdlrt::odyssey::writer
