#include "resources/directory.hpp"

#include "resources/store.hpp"

#include <algorithm>

namespace mdlrt {
namespace {

constexpr std::ptrdiff_t fewest_archives = 32;
constexpr int store_bits = 32;

std::uint64_t first_row_of(std::string_view name) noexcept {
    return std::uint64_t{std::hash<std::string_view>{}(name)} << store_bits;
}

}  // namespace

std::unique_ptr<const StoreDirectory> StoreDirectory::of(std::span<const StorePtr> stores) {
    const auto is_fixed = [](const StorePtr& store) { return store->has_fixed_names(); };
    if (std::count_if(stores.begin(), stores.end(), is_fixed) < fewest_archives) return nullptr;
    auto made = std::make_unique<StoreDirectory>();
    for (std::uint32_t number = 0; number < stores.size(); ++number) {
        if (is_fixed(stores[number]))
            stores[number]->walk({[&](std::string_view name) { made->rows_.push_back(first_row_of(name) | number); }});
        else
            made->always_.push_back(number);
    }
    std::sort(made->rows_.begin(), made->rows_.end());
    return made;
}

std::vector<std::uint32_t> StoreDirectory::candidates(std::string_view name) const {
    std::vector<std::uint32_t> numbers = always_;
    const std::uint64_t first = first_row_of(name);
    for (auto row = std::lower_bound(rows_.begin(), rows_.end(), first);
         row != rows_.end() && *row >> store_bits == first >> store_bits; ++row)
        numbers.push_back(static_cast<std::uint32_t>(*row));
    std::inplace_merge(numbers.begin(), numbers.begin() + std::ssize(always_), numbers.end());
    return numbers;
}

}  // namespace mdlrt
