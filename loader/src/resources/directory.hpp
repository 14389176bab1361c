// With a thousand add-ons, asking each of them for each name would cost the square of their number. A directory says
// which of a mount's stores are worth asking. The archives' names are in one sorted table. The folders are merged into
// one tree, a level at a time as searches reach it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace mdlrt {

class Store;

/// Safe from several threads.
class StoreDirectory {
public:
    /// Borrows `stores`. Null if they are too few to repay the making.
    [[nodiscard]] static std::unique_ptr<StoreDirectory> of(std::span<const std::unique_ptr<Store>> stores);

    /// The numbers of the stores that may have `name`, in order.
    [[nodiscard]] std::vector<std::uint32_t> candidates(std::string_view name);
    /// Call it after refreshing the stores.
    void refresh() noexcept;

private:
    struct Node {
        std::vector<std::uint32_t> stores;      ///< Those with a file or folder of this name.
        std::vector<std::uint32_t> unreadable;  ///< Those that cannot list it, and so must be asked in order to say so.
        std::map<std::string, std::unique_ptr<Node>, std::less<>> children;
        bool is_listed = false;
    };

    void list(Node& node, std::string_view folder) const;
    void add_folders(std::string_view name, std::vector<std::uint32_t>& numbers);

    std::span<const std::unique_ptr<Store>> stores_;
    std::vector<std::uint64_t> rows_;    ///< Sorted. For each name in an archive, its hash above its store's number.
    std::vector<std::uint32_t> always_;  ///< The stores of any other kind.
    std::mutex mutex_;
    Node root_;
};

}  // namespace mdlrt
