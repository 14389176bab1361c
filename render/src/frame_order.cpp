#include "frame_order.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace mdlrt::detail::render {

void FrameOrder::start(std::span<const DrawList* const> lists) {
    lists_ = lists;
    if (sorted_.size() < lists.size()) sorted_.resize(lists.size());
    for (std::size_t index = 0; index < lists.size(); ++index) {
        assert(lists[index] != nullptr);
        lists[index]->sort_into(sorted_[index].order);
        sorted_[index].taken = 0;
    }
}

std::span<const ListedItem> FrameOrder::next_pass() {
    std::optional<Pass> pass;
    for (std::size_t index = 0; index < lists_.size(); ++index) {
        const Sorted& sorted = sorted_[index];
        if (sorted.taken == sorted.order.size()) continue;
        const Pass next = lists_[index]->items[sorted.order[sorted.taken]].pass;
        pass = std::min(pass.value_or(next), next);
    }

    pass_.clear();
    for (std::size_t index = 0; index < lists_.size(); ++index) {
        const DrawList& list = *lists_[index];
        Sorted& sorted = sorted_[index];
        const auto rest = std::span{sorted.order}.subspan(sorted.taken);
        const auto end = std::partition_point(rest.begin(), rest.end(),
                                              [&](std::uint32_t item) { return list.items[item].pass == pass; });
        for (const std::uint32_t item : std::span{rest.begin(), end})
            pass_.push_back({&list.items[item], &list});
        sorted.taken += end - rest.begin();
    }
    if (pass == Pass::translucent && lists_.size() > 1) sort_by_distance();
    return pass_;
}

/// Farthest first. The place in the joined lists breaks ties, since a stable sort would allocate.
void FrameOrder::sort_by_distance() {
    ranked_.clear();
    for (const ListedItem& listed : pass_) {
        const float distance = listed.item->distance;
        ranked_.push_back({{std::isfinite(distance) ? -distance : 0.0F, ranked_.size()}, listed});
    }
    std::sort(ranked_.begin(), ranked_.end(), [](const Ranked& a, const Ranked& b) { return a.rank < b.rank; });
    std::transform(ranked_.begin(), ranked_.end(), pass_.begin(), [](const Ranked& each) { return each.listed; });
}

}  // namespace mdlrt::detail::render
