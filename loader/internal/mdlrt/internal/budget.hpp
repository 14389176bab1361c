// Records may share their tables, so a small file can describe a great deal of work. A budget keeps it linear.
#pragma once

#include <mdlrt/loader/result.hpp>

namespace mdlrt::detail {

class Budget {
public:
    /// `excess` is the message that `spend` throws, and must outlive the budget.
    Budget(std::uint64_t units, const char* excess = "it describes too much work") noexcept
        : left_(units), excess_(excess) {}

    void spend(std::uint64_t units) {
        if (!try_spend(units)) throw Error{ErrorCode::limit_exceeded, {}, excess_};
    }

    /// For a caller that words its own refusal, with a field or a line. False, spending nothing, if too little is left.
    [[nodiscard]] bool try_spend(std::uint64_t units) noexcept {
        if (units > left_) [[unlikely]]
            return false;
        left_ -= units;
        return true;
    }

private:
    std::uint64_t left_;
    const char* excess_;
};

}  // namespace mdlrt::detail
