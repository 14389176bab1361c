/// The fields by which one Source record leads to another. Loading leaves their offsets as they are: each counts
/// from the start of the record that holds it, which the field finds from `At`, its own position in that record.
/// Call a field to follow it: `header.bones()`, `bone.name()`. What it returns is borrowed from the image.
/// Such a field means nothing anywhere else, so neither it nor its record can be copied.
#pragma once

#include <mdlrt/loader/fields.hpp>

namespace mdlrt::source {

/// The `T` that lies `offset` bytes from `base`. Checks nothing.
template <class T>
[[nodiscard]] const T* at_offset(const void* base, std::ptrdiff_t offset) noexcept {
    return reinterpret_cast<const T*>(static_cast<const std::byte*>(base) + offset);
}

/// Leads to a record, or to an array whose length is kept elsewhere. 0 is none.
template <class T, int At>
struct Offset {
    static constexpr int position = At;
    I32 offset;

    Offset() = default;
    Offset(const Offset&) = delete;
    Offset& operator=(const Offset&) = delete;

    explicit operator bool() const noexcept { return offset != 0; }
    const T* operator()() const noexcept { return *this ? at_offset<T>(this, std::ptrdiff_t{offset} - At) : nullptr; }
    std::span<const T> operator()(std::size_t count) const noexcept {
        return count != 0 && *this ? std::span{(*this)(), count} : std::span<const T>{};
    }
};

/// Leads to text that ends in a NUL. No text reads as empty.
template <int At>
struct Text : Offset<char, At> {
    std::string_view operator()() const noexcept { return *this ? Offset<char, At>::operator()() : ""; }
};

/// A count, then the offset of that many records. The offset means nothing while the count is 0.
template <class T, int At>
struct Table {
    static constexpr int position = At;
    I32 count;
    I32 offset;

    Table() = default;
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::uint32_t>(count); }
    std::span<const T> operator()() const noexcept {
        return count > 0 ? std::span{at_offset<T>(this, std::ptrdiff_t{offset} - At), size()} : std::span<const T>{};
    }
};

/// An offset, then a size in bytes that may or may not count a final NUL.
template <int At>
struct SizedText {
    static constexpr int position = At;
    Offset<char, At> start;
    I32 size;

    std::string_view operator()() const noexcept {
        const auto text = start(static_cast<std::uint32_t>(size));
        return {text.begin(), std::find(text.begin(), text.end(), '\0')};
    }
};

/// A range of records that come in more than one size, each beginning with a `T`.
template <class T>
class Records {
public:
    struct Iterator {
        const T* record;
        std::size_t stride;

        const T& operator*() const noexcept { return *record; }
        Iterator& operator++() noexcept { return record = at_offset<T>(record, stride), *this; }
        bool operator==(const Iterator&) const = default;
    };

    Records(const T* first, std::size_t count, std::size_t stride) noexcept
        : first_(first), count_(count), stride_(stride) {}

    [[nodiscard]] std::size_t size() const noexcept { return count_; }
    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] Iterator begin() const noexcept { return {first_, stride_}; }
    [[nodiscard]] Iterator end() const noexcept { return {at_offset<T>(first_, count_ * stride_), stride_}; }
    const T& operator[](std::size_t index) const noexcept { return *at_offset<T>(first_, index * stride_); }

private:
    const T* first_;
    std::size_t count_, stride_;
};

/// A `Table` whose records' size is known only at run time.
template <class T, int At>
struct RecordTable : Table<T, At> {
    Records<T> operator()(std::size_t stride) const noexcept {
        return {Table<T, At>::operator()().data(), this->size(), stride};
    }
};

}  // namespace mdlrt::source
