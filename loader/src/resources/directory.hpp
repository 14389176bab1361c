// With a thousand add-ons, asking each of them for each name would cost the square of their number. A directory says
// which of a mount's stores are worth asking.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace mdlrt {

class Store;

class StoreDirectory {
public:
    /// Empty if there are too few archives among `stores` to repay the making.
    [[nodiscard]] static std::unique_ptr<const StoreDirectory> of(std::span<const std::unique_ptr<Store>> stores);

    /// The numbers of the stores that may have `name`, in order.
    [[nodiscard]] std::vector<std::uint32_t> candidates(std::string_view name) const;

private:
    std::vector<std::uint64_t> rows_;    ///< Sorted. For each name, its hash above its store's number.
    std::vector<std::uint32_t> always_;  ///< The stores whose names are not fixed.
};

}  // namespace mdlrt
