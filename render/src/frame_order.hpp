// The items of one or more lists, in the order that `DrawList::sort_into` would give if the lists were joined.
#pragma once

#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::detail::render {

struct ListedItem {
    const DrawItem* item;
    const DrawList* list;
};

class FrameOrder {
public:
    /// Borrows the lists, none of which may be null, until the next call.
    void start(std::span<const DrawList* const> lists);
    /// The items of the next pass that has any, or none after the last. Valid until the next call.
    std::span<const ListedItem> next_pass();

private:
    struct Sorted {
        std::vector<std::uint32_t> order;
        std::size_t taken = 0;
    };
    struct Ranked {
        std::pair<float, std::size_t> rank;
        ListedItem listed;
    };

    void sort_by_distance();

    std::span<const DrawList* const> lists_;
    std::vector<Sorted> sorted_;  ///< Never shrinks, so that it keeps its memory.
    std::vector<ListedItem> pass_;
    std::vector<Ranked> ranked_;
};

}  // namespace mdlrt::detail::render
