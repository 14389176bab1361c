/// The field types of the layout structs. Real files put anything at any address, so each is a wrapper over
/// little-endian bytes with an alignment of 1, read by value. Views borrow from the image they came from.
#pragma once

#include <mdlrt/loader/glm.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace mdlrt {

static_assert(std::endian::native == std::endian::little, "Models are used in place, and they are little-endian");

template <class T>
struct Unaligned {
    unsigned char bytes[sizeof(T)];

    [[nodiscard]] T get() const noexcept {
        T value;
        std::memcpy(&value, bytes, sizeof value);
        return value;
    }
    operator T() const noexcept { return get(); }
    Unaligned& operator=(T value) noexcept {
        std::memcpy(bytes, &value, sizeof value);
        return *this;
    }
};

using U8 = std::uint8_t;
using I16 = Unaligned<std::int16_t>;
using U16 = Unaligned<std::uint16_t>;
using I32 = Unaligned<std::int32_t>;
using U32 = Unaligned<std::uint32_t>;
using F32 = Unaligned<float>;
using Vec2 = Unaligned<glm::vec2>;
using Vec3 = Unaligned<glm::vec3>;
static_assert(sizeof(Vec3) == 12 && alignof(Vec3) == 1);

struct QuatWxyz {
    F32 w, x, y, z;

    [[nodiscard]] glm::quat get() const noexcept { return {w.get(), glm::vec3{x.get(), y.get(), z.get()}}; }
    void set(const glm::quat& q) noexcept { w = q.w, x = q.x, y = q.y, z = q.z; }
};

struct QuatXyzw {
    F32 x, y, z, w;

    [[nodiscard]] glm::quat get() const noexcept { return {w.get(), glm::vec3{x.get(), y.get(), z.get()}}; }
    void set(const glm::quat& q) noexcept { x = q.x, y = q.y, z = q.z, w = q.w; }
};

/// Text that ends at its first NUL, or fills the field.
template <std::size_t Size>
struct Chars {
    char bytes[Size];

    [[nodiscard]] std::string_view get() const noexcept { return {bytes, std::find(bytes, bytes + Size, '\0')}; }
    /// Cuts `text` to the field and pads it with NULs.
    void set(std::string_view text) noexcept { std::fill(bytes + text.copy(bytes, Size), bytes + Size, '\0'); }
};

/// A four-byte slot: an offset on disk, an address once loaded.
/// The address's high half is taken from the slot's own (it is 0 in an arena below 4 GiB), so a slot means
/// nothing outside its blob and cannot be copied.
template <class T>
struct Ptr32 {
    U32 word;

    Ptr32() = default;
    Ptr32(const Ptr32&) = delete;
    Ptr32& operator=(const Ptr32&) = delete;

    [[nodiscard]] const T* get() const noexcept {
        const std::uintptr_t window = reinterpret_cast<std::uintptr_t>(this) & ~std::uintptr_t{0xFFFFFFFF};
        return word == 0 ? nullptr : reinterpret_cast<const T*>(window | word);
    }
    /// `target` is null, or lies in this slot's arena.
    void set(const T* target) noexcept { word = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(target)); }

    explicit operator bool() const noexcept { return word != 0; }
    const T* operator->() const noexcept { return get(); }
    const T& operator*() const noexcept { return *get(); }
};

/// One attribute of interleaved vertex rows. Empty where the rows lack it.
template <class T>
struct Strided {
    const std::byte* first = nullptr;
    std::uint32_t stride = 0;
    std::uint32_t count = 0;

    [[nodiscard]] bool empty() const noexcept { return count == 0; }
    [[nodiscard]] std::size_t size() const noexcept { return count; }
    T operator[](std::size_t row) const noexcept {
        T value;
        std::memcpy(&value, first + row * stride, sizeof value);
        return value;
    }
};

}  // namespace mdlrt
