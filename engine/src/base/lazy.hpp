// A part of a shared model that is built when first needed, so that linking stays cheap.
#pragma once

#include <atomic>
#include <memory>

namespace mdlrt::detail {

/// Takes no lock: if two threads build the value at once, the first to finish wins.
template <class T>
class Lazy {
public:
    Lazy() = default;
    Lazy(const Lazy&) = delete;
    Lazy& operator=(const Lazy&) = delete;
    ~Lazy() { delete value_.load(); }

    /// `build` returns a `T`. If it throws, the next call tries again.
    template <class Build>
    const T& get(Build build) const {
        const T* value = peek();
        if (value != nullptr) return *value;
        std::unique_ptr<const T> built{new T(build())};
        return value_.compare_exchange_strong(value, built.get()) ? *built.release() : *value;
    }

    /// Null until it is built.
    const T* peek() const noexcept { return value_.load(std::memory_order_acquire); }

private:
    mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace mdlrt::detail
