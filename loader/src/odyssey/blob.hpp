// A model's content while it is being relocated: the rules for following an offset, each with its check.
// A fault throws an `Error` that names the field and its place in the file.
#pragma once

#include "odyssey/claims.hpp"

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/loader/odyssey/layout.hpp>
#include <mdlrt/loader/provider.hpp>

#include <span>

namespace mdlrt::odyssey {

/// A word in the blob, to blame.
struct Field {
    const char* name;
    const void* address;
};

class Blob {
public:
    /// Shared data is checked once for each record that shares it, so the total is capped to keep the work linear.
    static constexpr std::uint64_t most_sharing = 32;

    /// `content` is filled from `mdl` just ahead of the walk, which so finds it in the cache.
    Blob(std::span<std::byte> content, const Resource& mdl, std::byte* scratch)
        : base_(content.data()), size_(content.size()), mdl_(mdl), claims_(scratch, content.size()),
          budget_(most_sharing * content.size()) {}

    /// Copies whatever the walk has not needed.
    void fill_rest() { fill_to(size_); }

    std::uint32_t offset_of(const void* address) const {
        return static_cast<std::uint32_t>(static_cast<const std::byte*>(address) - base_);
    }

    /// Records that hold no offset and no index: any bytes will do, so they only have to be there.
    template <class T>
    T* bounded(std::uint32_t offset, std::uint64_t count, Field field) {
        const std::uint64_t end = offset + count * sizeof(T);
        if (end > filled_) [[unlikely]]
            reach(field, offset, end);
        return reinterpret_cast<T*>(base_ + offset);
    }

    /// Records that the caller goes on to check. `count` is not 0.
    template <class T>
    const T* checked(std::uint32_t offset, std::uint64_t count, Field field) {
        const T* const first = claimed<T>(offset, count, field, Claims::Use::read);
        if (!budget_.try_spend(count * sizeof(T))) refuse_sharing(field);
        return first;
    }

    /// Records that the caller goes on to rewrite. `count` is not 0.
    template <class T>
    T* owned(std::uint32_t offset, std::uint64_t count, Field field) {
        return claimed<T>(offset, count, field, Claims::Use::write);
    }

    /// As `owned`, for a record that is `bounded` already, but says false in place of refusing.
    bool try_to_own(std::uint32_t offset, std::size_t size) {
        return claims_.claim(offset, offset + static_cast<std::uint32_t>(size), Claims::Use::write);
    }

    // The engine's array rule, for the same three kinds of record: an empty array is null whatever its offset.
    template <class T, bool HasCapacity>
    void relocate_bounded(Array<T, HasCapacity>& array, const char* name) {
        if (array.empty()) return array.first.set(nullptr);
        relocate_bounded(array.first, array.size(), name);
    }

    template <class T>
    std::span<const T> relocate_checked(Array<T>& array, const char* name) {
        const std::size_t count = array.size();
        const T* const first = count == 0 ? nullptr : checked<T>(array.first.word, count, {name, &array});
        array.first.set(first);
        return {first, count};
    }

    template <class T>
    std::span<T> relocate_owned(Array<T>& array, const char* name) {
        const std::size_t count = array.size();
        T* const first = count == 0 ? nullptr : owned<T>(array.first.word, count, {name, &array});
        array.first.set(first);
        return {first, count};
    }

    /// A pointer to `count` records whose count lies elsewhere.
    template <class T>
    void relocate_bounded(Ptr32<T>& slot, std::uint64_t count, const char* name) {
        // The registry goes on writing to the header while other threads read.
        if (slot.word < sizeof(ModelHeader) && count != 0) [[unlikely]]
            refuse_overlap({name, &slot}, slot.word);
        slot.set(bounded<T>(slot.word, count, {name, &slot}));
    }

    void relocate_strings(Array<Ptr32<char>>& array, const char* name);

    [[noreturn]] void refuse(ErrorCode code, Field field, std::string message) const;
    [[noreturn]] void refuse_index(Field field, std::int64_t index, std::size_t count) const;

    [[noreturn]] void refuse_overlap(Field field, std::uint32_t offset) const;

private:
    template <class T>
    T* claimed(std::uint32_t offset, std::uint64_t count, Field field, Claims::Use use) {
        T* const first = bounded<T>(offset, count, field);
        if (!claims_.claim(offset, static_cast<std::uint32_t>(offset + count * sizeof(T)), use)) [[unlikely]]
            refuse_overlap(field, offset);
        return first;
    }

    void reach(Field field, std::uint32_t offset, std::uint64_t end);
    void fill_to(std::size_t end);
    [[noreturn]] void refuse_sharing(Field field) const;

    std::byte* base_;
    std::size_t size_;
    std::size_t filled_ = 0;
    const Resource& mdl_;
    Claims claims_;
    detail::Budget budget_;  ///< Bytes that may still be checked.
};

}  // namespace mdlrt::odyssey
