// What every call does at the edge of the library: checks its arguments, copies structs of the caller's size, and turns
// whatever is thrown into a status and a message.
#pragma once

#include <mdlrt/loader/result.hpp>
#include <mdlrt/mdlrt.h>

#include <cmath>
#include <span>
#include <string_view>
#include <vector>

namespace mdlrt::c {

/// Thrown for a bad argument. It holds only literals, so that it can be reported when memory has run out.
struct Refusal {
    const char* subject;
    const char* fault;
    mdlrt_status status = MDLRT_ERROR_INVALID_ARGUMENT;
};

/// Records the exception that is being handled as this thread's last error.
mdlrt_status report_exception(const char* function) noexcept;

/// The whole body of each exported call.
template <class Work>
mdlrt_status call(Work&& work, const char* function = __builtin_FUNCTION()) noexcept {
    try {
        work();
        return MDLRT_OK;
    } catch (...) {
        return report_exception(function);
    }
}

/// Runs a callback of the host's. False if an exception left it.
template <class Work>
bool call_host(Work&& work) noexcept {
    try {
        work();
        return true;
    } catch (...) {
        return false;
    }
}

template <class T>
T take(Result<T> result) {
    if (!result) throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline void require(bool in_range, const char* name) {
    if (!in_range) throw Refusal{name, "is out of range"};
}

template <class T>
T& need(T* pointer, const char* name) {
    if (pointer == nullptr) throw Refusal{name, "is NULL"};
    return *pointer;
}

/// Where a new handle goes. It stays null if the call fails.
template <class Handle>
Handle*& new_handle(Handle** result, const char* name) {
    return need(result, name) = nullptr;
}

inline std::size_t index_below(std::size_t count, std::int32_t index, const char* name) {
    require(index >= 0 && static_cast<std::size_t>(index) < count, name);
    return static_cast<std::size_t>(index);
}

inline float finite(float value, const char* name) {
    if (!std::isfinite(value)) throw Refusal{name, "is not finite"};
    return value;
}

/// Flags of which only those in `known` may be set.
class Flags {
public:
    Flags(std::uint32_t bits, std::uint32_t known) : bits_(bits) { require((bits & ~known) == 0, "a flag"); }
    [[nodiscard]] bool has(std::uint32_t flags) const { return (bits_ & flags) == flags; }

private:
    std::uint32_t bits_;
};

constexpr std::uint32_t flag_if(bool condition, std::uint32_t flag) {
    return condition ? flag : 0;
}

template <class T>
T or_default(T value, T fallback) {
    return value != T{} ? value : fallback;
}

inline std::string_view view_of(mdlrt_text text, const char* name) {
    return text.size != 0 ? std::string_view{&need(text.data, name), text.size} : std::string_view{};
}

inline mdlrt_text text_of(std::string_view text) {
    return {text.data(), text.size()};
}

template <class Values>
mdlrt_array array_of(const Values& values) {
    return {values.data(), values.size(), sizeof(*values.data())};
}

/// Copies as much of a struct as both sides know of, and zeroes the rest of `to`.
void copy_struct(std::span<std::byte> to, std::span<const std::byte> from) noexcept;
/// Refuses a size that no struct of any release has.
void check_size(std::size_t size);
/// Refuses a struct that uses fields beyond the `known` bytes.
void check_unknown_fields(std::span<const std::byte> given, std::size_t known, const char* name);

/// Null gives all zeros.
template <class T>
T read_struct(const T* given, std::size_t size, const char* name) {
    T value{};
    if (given == nullptr) return value;
    check_size(size);
    const std::span bytes{reinterpret_cast<const std::byte*>(given), size};
    check_unknown_fields(bytes, sizeof value, name);
    copy_struct(std::as_writable_bytes(std::span{&value, 1}), bytes);
    if constexpr (requires { value.reserved; }) require(value.reserved == 0, "reserved");
    return value;
}

template <class T>
void write_struct(T* result, std::size_t size, const T& value, const char* name) {
    check_size(size);
    copy_struct({reinterpret_cast<std::byte*>(&need(result, name)), size}, std::as_bytes(std::span{&value, 1}));
}

/// Converts the host's array of `T` into `values`, which keep their memory from one frame to the next.
template <class T, class Value, class Convert>
std::span<const Value> read_array(const mdlrt_array& given, const char* name, std::vector<Value>& values,
                                  Convert convert) {
    values.clear();
    if (given.count == 0) return values;
    const std::byte* const first = &need(static_cast<const std::byte*>(given.data), name);
    require(given.stride != 0 && given.stride % alignof(T) == 0 && given.count <= PTRDIFF_MAX / given.stride, name);
    for (std::size_t index = 0; index < given.count; ++index) {
        const auto* const element = reinterpret_cast<const T*>(first + index * given.stride);
        values.push_back(convert(read_struct(element, given.stride, name)));
    }
    return values;
}

template <class Values, class Convert>
auto converted(const Values& values, Convert convert) {
    std::vector<decltype(convert(*values.begin()))> copies;
    copies.reserve(values.size());
    for (const auto& value : values)
        copies.push_back(convert(value));
    return copies;
}

/// Converts `values` into `copies`, which the result points to.
template <class T, class Values, class Convert>
mdlrt_array write_array(const Values& values, std::vector<T>& copies, Convert convert) {
    copies.clear();
    for (const auto& value : values)
        copies.push_back(convert(value));
    return array_of(copies);
}

}  // namespace mdlrt::c
