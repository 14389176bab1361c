// An instance's state on its way to or from bytes. Whatever has state has one `transfer(StateStream&)`, which names
// its values in order and serves both directions, so that saving and restoring cannot drift apart.
//
// The order is a stored format, which docs/saved-state.md describes: changing it takes a new version and a migration.
// Restored bytes may be anything, NaN included, so `transfer` must `require` whatever later code takes on trust.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/result.hpp>

#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace mdlrt::detail {

/// Lies in memory as it is stored. A `std::size_t` has no fixed width, and goes through `StateStream::index`.
template <class T>
concept StoredNumber = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::int32_t> ||
    std::same_as<T, std::uint8_t> || std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t> ||
    std::same_as<T, glm::vec2> || std::same_as<T, glm::vec3> || std::same_as<T, glm::dvec2>;

static_assert(std::endian::native == std::endian::little);

class StateStream {
public:
    /// Saves over `bytes`, whose memory it reuses.
    explicit StateStream(std::vector<std::byte>& bytes) noexcept : saved_(&bytes), size_(bytes.size()) {}
    /// Restores from `bytes`. Each call then throws an `Error` if they end early or hold an impossible value.
    explicit StateStream(std::span<const std::byte> bytes) noexcept : restored_(bytes.data()), size_(bytes.size()) {}

    [[nodiscard]] bool restoring() const noexcept { return saved_ == nullptr; }
    /// How many bytes have been transferred.
    [[nodiscard]] std::size_t position() const noexcept { return at_; }

    /// Numbers, flags, rotations, transforms, text, things with a `transfer`, and optionals of these.
    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

    /// As many values as the model gives the instance, after their count.
    template <class Values>
    void array(Values& values) {
        count(std::size(values));
        elements(std::span{values});
    }

    /// Up to `most` values, after their count.
    template <class Value>
    void list(std::vector<Value>& values, std::size_t most) {
        values.resize(length(values.size(), most));
        elements(std::span{values});
    }

    /// A count that the model fixes.
    void count(std::size_t expected) { require(length(expected, expected) == expected, "a count is not the model's"); }
    /// Saves `length`, or returns the saved one, which is at most `most`. Each of its values must take a byte or more.
    std::size_t length(std::size_t length, std::size_t most);
    /// Saves `text`, or returns the saved one, which lies in the restored bytes.
    std::string_view text(std::string_view text);
    /// Below `count`, or 0.
    void index(std::size_t& value, std::size_t count);

    /// An enumerator, up to `last`.
    template <class Enum>
    void choice(Enum& value, Enum last) {
        auto number = static_cast<std::uint8_t>(value);
        transfer(number);
        require(number <= static_cast<std::uint8_t>(last), "a choice is unknown");
        value = static_cast<Enum>(number);
    }

    template <StoredNumber Number>
    void within(Number& value, std::type_identity_t<Number> low, std::type_identity_t<Number> high) {
        transfer(value);
        require(value >= low && value <= high, "a number is out of its range");
    }

    /// Refuses the bytes being restored unless `holds`.
    void require(bool holds, const char* fault) const {
        if (!holds && restoring()) refuse(ErrorCode::malformed, fault);
    }

private:
    [[noreturn]] void refuse(ErrorCode code, const char* fault) const;
    void make_room(std::size_t bytes);

    void raw(void* values, std::size_t bytes) {
        if (bytes > size_ - at_) make_room(bytes);
        if (restoring())
            std::memcpy(values, restored_ + at_, bytes);
        else
            std::memcpy(saved_->data() + at_, values, bytes);
        at_ += bytes;
    }

    template <class Value, std::size_t Extent>
    void elements(std::span<Value, Extent> values) {
        constexpr bool as_stored = sizeof(Transform) == 8 * sizeof(float) && offsetof(glm::quat, x) == 0;
        if constexpr (StoredNumber<Value> || (std::same_as<Value, Transform> && as_stored)) {
            if (!values.empty()) raw(values.data(), values.size_bytes());
        } else {
            for (Value& value : values)
                transfer(value);
        }
    }

    template <StoredNumber Number>
    void transfer(Number& value) {
        raw(&value, sizeof value);
    }
    void transfer(bool& value) { choice(value, true); }
    void transfer(glm::quat& value) { (*this)(value.x, value.y, value.z, value.w); }
    void transfer(Transform& value) { (*this)(value.position, value.scale, value.orientation); }
    void transfer(std::string& value) {
        if (const std::string_view stored = text(value); restoring()) value = stored;
    }

    template <class Value>
    void transfer(std::optional<Value>& value) {
        bool present = value.has_value();
        transfer(present);
        if (present)
            transfer(value ? *value : value.emplace());
        else
            value.reset();
    }

    template <class Value>
    auto transfer(Value& value) -> decltype(value.transfer(*this)) {
        value.transfer(*this);
    }

    std::vector<std::byte>* saved_ = nullptr;
    const std::byte* restored_ = nullptr;
    std::size_t size_;
    std::size_t at_ = 0;
};

}  // namespace mdlrt::detail
