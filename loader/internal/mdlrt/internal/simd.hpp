// Sixteen bytes at a time: SSE2 or NEON through xsimd, and plain loops on other processors or with MDLRT_NO_SIMD.
//
// The first half of this file gives the same types and calls in both ways, and other files use nothing else of xsimd.
// Vectors have + - * / & | ^ and comparisons, which give masks; those of integers have << and >> too.
// `Float4(x)` fills every lane. Braces take a list of all the lanes, so never write `Float4{x}`.
#pragma once

#include <glm/ext/quaternion_float.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(MDLRT_NO_SIMD)
#elif defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define MDLRT_SIMD_ARCH sse2
#elif defined(__aarch64__)
#define MDLRT_SIMD_ARCH neon64
#endif

#ifdef MDLRT_SIMD_ARCH
#include <xsimd/xsimd.hpp>
#endif

// For a step of a hot loop that the compiler would otherwise call, passing its vectors through memory.
#ifdef _MSC_VER
#define MDLRT_ALWAYS_INLINE __forceinline
#else
#define MDLRT_ALWAYS_INLINE [[gnu::always_inline]] inline
#endif

namespace mdlrt::simd {

inline constexpr std::size_t vector_bytes = 16;

#ifdef MDLRT_SIMD_ARCH

using Arch = xsimd::MDLRT_SIMD_ARCH;

template <class Lane>
using Vector = xsimd::batch<Lane, Arch>;
template <class Lane>
using Mask = xsimd::batch_bool<Lane, Arch>;

using xsimd::abs, xsimd::acos, xsimd::sqrt, xsimd::to_float;
using xsimd::all, xsimd::any, xsimd::select;
using xsimd::zip_hi, xsimd::zip_lo;

/// `b` where either is NaN. xsimd's own answer depends on its version and on the processor.
template <class Lane>
inline Vector<Lane> max(Vector<Lane> a, Vector<Lane> b) noexcept {
    if constexpr (std::is_integral_v<Lane>) return xsimd::max(a, b);
#if XSIMD_WITH_SSE2
    if constexpr (std::is_same_v<Lane, float>) return _mm_max_ps(a, b);
#endif
    return select(a > b, a, b);
}

/// Likewise.
inline Vector<float> min(Vector<float> a, Vector<float> b) noexcept {
#if XSIMD_WITH_SSE2
    return _mm_min_ps(a, b);
#else
    return select(a < b, a, b);
#endif
}

/// `a - b`, or 0 where `b` is the greater.
inline Vector<std::uint16_t> excess(Vector<std::uint16_t> a, Vector<std::uint16_t> b) noexcept {
    return xsimd::ssub(a, b);
}

/// Lane n of the result is the lane of `from` that the nth number names.
template <std::uint32_t... Lanes>
inline Vector<float> shuffle(Vector<float> from) noexcept {
#if XSIMD_VERSION_MAJOR >= 13
    constexpr xsimd::batch_constant<std::uint32_t, Arch, Lanes...> order{};
#else
    constexpr xsimd::batch_constant<Vector<std::uint32_t>, Lanes...> order{};
#endif
    // As integers, since SSE2 can then shuffle without first copying.
    return std::bit_cast<Vector<float>>(xsimd::swizzle(std::bit_cast<Vector<std::uint32_t>>(from), order));
}

#else

template <class Lane>
struct Mask {
    std::uint32_t bits;  ///< One for each lane.

    friend Mask operator&(Mask a, Mask b) noexcept { return {a.bits & b.bits}; }
    friend Mask operator|(Mask a, Mask b) noexcept { return {a.bits | b.bits}; }
};

template <class Lane>
struct Vector {
    static constexpr std::size_t size = vector_bytes / sizeof(Lane);
    Lane data[size];

    Vector() = default;
    Vector(Lane every) noexcept { std::fill_n(data, size, every); }
    template <class... Rest, class = std::enable_if_t<sizeof...(Rest) + 1 == size>>
    Vector(Lane first, Rest... rest) noexcept : data{first, rest...} {}

    /// Lane n is `of_lane(n)`.
    template <class OfLane>
    static Vector from(OfLane of_lane) noexcept {
        Vector result;
        for (std::size_t lane = 0; lane < size; ++lane)
            result.data[lane] = static_cast<Lane>(of_lane(lane));
        return result;
    }
    template <class OfLane>
    static Mask<Lane> where(OfLane of_lane) noexcept {
        Mask<Lane> mask{0};
        for (std::size_t lane = 0; lane < size; ++lane)
            mask.bits |= static_cast<std::uint32_t>(of_lane(lane)) << lane;
        return mask;
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MDLRT_ARITHMETIC(OP)                                                                                           \
    friend Vector operator OP(Vector a, Vector b) noexcept {                                                           \
        return from([&](std::size_t lane) { return a.data[lane] OP b.data[lane]; });                                   \
    }                                                                                                                  \
    Vector& operator OP##=(Vector b) noexcept {                                                                        \
        return *this = *this OP b;                                                                                     \
    }
#define MDLRT_BITWISE(OP)                                                                                              \
    friend Vector operator OP(Vector a, Vector b) noexcept {                                                           \
        using Halves = std::array<std::uint64_t, 2>;                                                                   \
        const auto left = std::bit_cast<Halves>(a), right = std::bit_cast<Halves>(b);                                  \
        return std::bit_cast<Vector>(Halves{left[0] OP right[0], left[1] OP right[1]});                                \
    }                                                                                                                  \
    Vector& operator OP##=(Vector b) noexcept {                                                                        \
        return *this = *this OP b;                                                                                     \
    }
#define MDLRT_SHIFT(OP)                                                                                                \
    friend Vector operator OP(Vector a, int bits) noexcept {                                                           \
        return from([&](std::size_t lane) { return a.data[lane] OP bits; });                                           \
    }
#define MDLRT_COMPARISON(OP)                                                                                           \
    friend Mask<Lane> operator OP(Vector a, Vector b) noexcept {                                                       \
        return where([&](std::size_t lane) { return a.data[lane] OP b.data[lane]; });                                  \
    }
    // NOLINTEND(bugprone-macro-parentheses)
    // clang-format off
    MDLRT_ARITHMETIC(+) MDLRT_ARITHMETIC(-) MDLRT_ARITHMETIC(*) MDLRT_ARITHMETIC(/)
    MDLRT_BITWISE(&) MDLRT_BITWISE(|) MDLRT_BITWISE(^)
    MDLRT_SHIFT(<<) MDLRT_SHIFT(>>)
    MDLRT_COMPARISON(==) MDLRT_COMPARISON(!=)
    MDLRT_COMPARISON(<) MDLRT_COMPARISON(<=) MDLRT_COMPARISON(>) MDLRT_COMPARISON(>=)
#undef MDLRT_ARITHMETIC
#undef MDLRT_BITWISE
#undef MDLRT_SHIFT
#undef MDLRT_COMPARISON

    Vector operator-() const noexcept { return from([&](std::size_t lane) { return -data[lane]; }); }
    // clang-format on

    static Vector load_unaligned(const Lane* at) noexcept {
        Vector result;
        std::memcpy(result.data, at, vector_bytes);
        return result;
    }
    static Vector load_aligned(const Lane* at) noexcept {
        return load_unaligned(at);
    }
    void store_unaligned(Lane* at) const noexcept {
        std::memcpy(at, data, vector_bytes);
    }
    void store_aligned(Lane* at) const noexcept {
        store_unaligned(at);
    }
};

inline Vector<float> abs(Vector<float> a) noexcept {
    return Vector<float>::from([&](std::size_t lane) { return std::abs(a.data[lane]); });
}

inline Vector<float> acos(Vector<float> a) noexcept {
    return Vector<float>::from([&](std::size_t lane) { return std::acos(a.data[lane]); });
}

inline Vector<float> sqrt(Vector<float> a) noexcept {
    return Vector<float>::from([&](std::size_t lane) { return std::sqrt(a.data[lane]); });
}

inline Vector<float> to_float(Vector<std::int32_t> a) noexcept {
    return Vector<float>::from([&](std::size_t lane) { return a.data[lane]; });
}

template <class Lane>
bool all(Mask<Lane> mask) noexcept {
    return mask.bits == (1U << Vector<Lane>::size) - 1;
}

template <class Lane>
bool any(Mask<Lane> mask) noexcept {
    return mask.bits != 0;
}

template <class Lane>
Vector<Lane> select(Mask<Lane> mask, Vector<Lane> yes, Vector<Lane> no) noexcept {
    return Vector<Lane>::from([&](std::size_t lane) { return ((mask.bits >> lane & 1U) != 0 ? yes : no).data[lane]; });
}

inline Vector<float> zip_lo(Vector<float> a, Vector<float> b) noexcept {
    return {a.data[0], b.data[0], a.data[1], b.data[1]};
}

inline Vector<float> zip_hi(Vector<float> a, Vector<float> b) noexcept {
    return {a.data[2], b.data[2], a.data[3], b.data[3]};
}

template <class Lane>
Vector<Lane> max(Vector<Lane> a, Vector<Lane> b) noexcept {
    return select(a > b, a, b);
}

inline Vector<float> min(Vector<float> a, Vector<float> b) noexcept {
    return select(a < b, a, b);
}

inline Vector<std::uint16_t> excess(Vector<std::uint16_t> a, Vector<std::uint16_t> b) noexcept {
    return max(a, b) - b;
}

template <std::uint32_t... Lanes>
Vector<float> shuffle(Vector<float> from) noexcept {
    return {from.data[Lanes]...};
}

#endif

// The second half is written once, on the first. `std::bit_cast` reads one kind of vector as another.

using Float4 = Vector<float>;
using Int4 = Vector<std::int32_t>;
using Mask4 = Mask<float>;

inline Float4 load(const float* at) noexcept {
    return Float4::load_unaligned(at);
}

inline void store(Float4 vector, float* at) noexcept {
    vector.store_unaligned(at);
}

inline Float4 load_aligned(const float* at) noexcept {
    assert(reinterpret_cast<std::uintptr_t>(at) % vector_bytes == 0);
    return Float4::load_aligned(at);
}

inline void store_aligned(Float4 vector, float* at) noexcept {
    assert(reinterpret_cast<std::uintptr_t>(at) % vector_bytes == 0);
    vector.store_aligned(at);
}

/// From any address, even one that is not aligned for a lane.
template <class Lane>
inline Vector<Lane> load_bytes(const void* bytes) noexcept {
    Vector<Lane> vector;
    std::memcpy(&vector.data, bytes, vector_bytes);
    return vector;
}

template <class Lane>
inline std::array<Lane, Vector<Lane>::size> lanes_of(Vector<Lane> vector) noexcept {
    std::array<Lane, Vector<Lane>::size> lanes;
    vector.store_unaligned(lanes.data());
    return lanes;
}

/// NaN gives `low`.
inline Float4 clamp(Float4 value, float low, float high) noexcept {
    return simd::min(simd::max(value, Float4(low)), Float4(high));
}

/// Only the sign of each lane. `^` with it negates another vector where this one is negative.
inline Float4 sign_bits(Float4 vector) noexcept {
    return vector & Float4(-0.0F);
}

// One direction or one rotation across the lanes, as x, y, z, w.

inline constexpr bool glm_stores_w_first = offsetof(glm::quat, w) == 0;

inline Float4 load(const glm::quat& rotation) noexcept {
    const Float4 stored = load(reinterpret_cast<const float*>(&rotation));
    return glm_stores_w_first ? shuffle<1, 2, 3, 0>(stored) : stored;
}

inline void store(Float4 rotation, glm::quat& into) noexcept {
    store(glm_stores_w_first ? shuffle<3, 0, 1, 2>(rotation) : rotation, reinterpret_cast<float*>(&into));
}

/// The fourth lane is 0 if that of either is.
inline Float4 cross(Float4 a, Float4 b) noexcept {
    return shuffle<1, 2, 0, 3>(a * shuffle<1, 2, 0, 3>(b) - shuffle<1, 2, 0, 3>(a) * b);
}

/// Turns `vector` by a unit quaternion, and keeps its fourth lane.
inline Float4 rotate(Float4 by, Float4 vector) noexcept {
    const Float4 across = cross(by, vector) * Float4{2.0F, 2.0F, 2.0F, 0.0F};
    return vector + shuffle<3, 3, 3, 3>(by) * across + cross(by, across);
}

/// The product of two quaternions: `b` turns first.
inline Float4 multiply(Float4 a, Float4 b) noexcept {
    // Of each component's four terms, two are added in x, y and z, and subtracted in w.
    const Float4 mixed =
        shuffle<0, 1, 2, 0>(a) * shuffle<3, 3, 3, 0>(b) + shuffle<1, 2, 0, 1>(a) * shuffle<2, 0, 1, 1>(b);
    const Float4 rest = shuffle<3, 3, 3, 3>(a) * b - shuffle<2, 0, 1, 2>(a) * shuffle<1, 2, 0, 2>(b);
    return rest + (mixed ^ Float4{0.0F, 0.0F, 0.0F, -0.0F});
}

/// Four things of four components, one thing in each lane.
struct Float4x4 {
    Float4 x, y, z, w;
};

/// Changes between a thing in each lane and a thing in each vector.
inline Float4x4 transpose(const Float4x4& in) noexcept {
    const Float4 low_xz = zip_lo(in.x, in.z), high_xz = zip_hi(in.x, in.z);
    const Float4 low_yw = zip_lo(in.y, in.w), high_yw = zip_hi(in.y, in.w);
    return {zip_lo(low_xz, low_yw), zip_hi(low_xz, low_yw), zip_lo(high_xz, high_yw), zip_hi(high_xz, high_yw)};
}

inline Float4x4 select(Mask4 mask, const Float4x4& yes, const Float4x4& no) noexcept {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z), select(mask, yes.w, no.w)};
}

inline Float4 dot(const Float4x4& a, const Float4x4& b) noexcept {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

inline Float4x4 operator*(const Float4x4& a, Float4 factor) noexcept {
    return {a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}

inline Float4x4 operator+(const Float4x4& a, const Float4x4& b) noexcept {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

/// Four products of quaternions.
inline Float4x4 multiply(const Float4x4& a, const Float4x4& b) noexcept {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

}  // namespace mdlrt::simd
