// Follows the links of one resident file, and throws an `Error` that names the field when one leads astray.
#pragma once

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/loader/result.hpp>
#include <mdlrt/loader/source/layout.hpp>

namespace mdlrt::source {

/// How many times over a file's records may use its bytes, or its models their vertices.
inline constexpr std::uint64_t sharing_allowance = 4;

class FileChecker {
public:
    /// No table may begin in the first `header_size` bytes.
    FileChecker(std::string_view origin, std::span<const std::byte> file, std::size_t header_size) noexcept
        : origin_(origin), file_(file), header_size_(header_size), budget_(sharing_allowance * file.size()) {}

    [[noreturn]] void refuse(ErrorCode code, const void* at, const char* field, std::string message) const;

    /// The records of a table, for walking.
    template <class T, int At>
    std::span<const T> table(const Table<T, At>& link, const char* field) {
        claim(&link, target(&link, At, link.offset), count(link.count, field), sizeof(T), field);
        return link();
    }
    template <class T, int At>
    Records<T> table(const RecordTable<T, At>& link, std::size_t stride, const char* field) {
        claim(&link, target(&link, At, link.offset), count(link.count, field), stride, field);
        return link(stride);
    }
    /// `length` records that must be there.
    template <class T, int At>
    std::span<const T> array(const Offset<T, At>& link, std::uint64_t length, const char* field) {
        if (length != 0 && !link) refuse(ErrorCode::out_of_bounds, &link, field, "has entries but no offset");
        claim(&link, target(&link, At, link.offset), length, sizeof(T), field);
        return link(static_cast<std::size_t>(length));
    }
    /// `length` records that may be absent. Any number of others may share them, so they must not be walked.
    template <class T, int At>
    void optional(const Offset<T, At>& link, std::uint64_t length, const char* field) const {
        if (link) range(&link, target(&link, At, link.offset), length, sizeof(T), field);
    }
    /// `length` records at an offset from the start of the file.
    void claim(const void* link, std::int64_t start, std::uint64_t length, std::size_t stride, const char* field) {
        range(link, start, length, stride, field);
        if (!budget_.try_spend(length * stride)) refuse_sharing(link, field);
    }

    template <int At>
    [[nodiscard]] bool is_text(const Text<At>& link) const noexcept {
        return is_text_at(target(&link, At, link.offset));
    }
    template <int At>
    void text(const Text<At>& link, const char* field) const {
        if (link && !is_text(link)) refuse_text(&link, target(&link, At, link.offset), field);
    }
    template <int At>
    void text(const SizedText<At>& link, const char* field) {
        if (link.start) array(link.start, count(link.size, field), field);
    }
    void text_from_start(const I32& offset, const char* field) const {
        if (offset != 0 && !is_text_at(offset)) refuse_text(&offset, offset, field);
    }

    /// The value of a field that must not be negative.
    std::uint64_t count(const I32& value, const char* field) const {
        if (value < 0) refuse_count(value, field);
        return static_cast<std::uint32_t>(value);
    }
    /// Requires `lowest <= value < end`.
    template <class Number>
    void index(const Number& value, std::uint64_t end, const char* field, int lowest = 0) const {
        const std::int64_t number = value;
        if (number < lowest || number >= static_cast<std::int64_t>(end)) refuse_index(&value, number, end, field);
    }
    /// Requires `first + length <= end`, with neither negative.
    void subrange(const I32& first, const I32& length, std::uint64_t end, const char* field) const {
        const std::uint64_t last = count(first, field) + count(length, field);
        if (length != 0 && last > end) refuse_index(&first, static_cast<std::int64_t>(last) - 1, end, field);
    }

    [[nodiscard]] std::int64_t offset_of(const void* at) const noexcept {
        return static_cast<const std::byte*>(at) - file_.data();
    }

private:
    [[nodiscard]] std::int64_t target(const void* link, int position, std::int32_t offset) const noexcept {
        return offset_of(link) - position + offset;
    }
    void range(const void* link, std::int64_t start, std::uint64_t length, std::size_t stride,
               const char* field) const {
        // The first test of `length` keeps the product from wrapping.
        if (length != 0 && (start < static_cast<std::int64_t>(header_size_) || length > file_.size() ||
                            static_cast<std::uint64_t>(start) + length * stride > file_.size()))
            refuse_range(link, start, length, stride, field);
    }
    [[nodiscard]] bool is_text_at(std::int64_t start) const noexcept {
        if (static_cast<std::uint64_t>(start) >= file_.size()) return false;
        const auto rest = file_.subspan(static_cast<std::size_t>(start));
        return std::memchr(rest.data(), 0, std::min(rest.size(), max_name_length + 1)) != nullptr;
    }

    [[noreturn]] void refuse_range(const void* link, std::int64_t start, std::uint64_t length, std::size_t stride,
                                   const char* field) const;
    [[noreturn]] void refuse_text(const void* link, std::int64_t start, const char* field) const;
    [[noreturn]] void refuse_count(const I32& value, const char* field) const;
    [[noreturn]] void refuse_index(const void* at, std::int64_t value, std::uint64_t end, const char* field) const;
    [[noreturn]] void refuse_sharing(const void* link, const char* field) const;

    std::string_view origin_;
    std::span<const std::byte> file_;
    std::size_t header_size_;
    detail::Budget budget_;  ///< Bytes of tables that may still be claimed, which keeps every walk linear.
};

}  // namespace mdlrt::source
