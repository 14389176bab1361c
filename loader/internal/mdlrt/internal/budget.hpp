// Records may share their tables, so a small file can describe a great deal of work. A budget keeps it linear.
#pragma once

#include <mdlrt/loader/result.hpp>

namespace mdlrt::detail {

class Budget {
public:
    /// `excess` is the message, and must outlive the budget.
    Budget(std::uint64_t units, const char* excess) noexcept : left_(units), excess_(excess) {}

    void spend(std::uint64_t units) {
        if (units > left_) throw Error{ErrorCode::limit_exceeded, {}, excess_};
        left_ -= units;
    }

private:
    std::uint64_t left_;
    const char* excess_;
};

}  // namespace mdlrt::detail
