#include "resources/directory.hpp"

#include "resources/folder.hpp"

#include <algorithm>

namespace mdlrt {
namespace {

constexpr std::size_t fewest_stores = 32;
constexpr int store_bits = 32;

std::uint64_t first_row_of(std::string_view name) noexcept {
    return std::uint64_t{std::hash<std::string_view>{}(name)} << store_bits;
}

}  // namespace

std::unique_ptr<StoreDirectory> StoreDirectory::of(std::span<const StorePtr> stores) {
    if (stores.size() < fewest_stores) return nullptr;
    auto made = std::make_unique<StoreDirectory>();
    made->stores_ = stores;
    for (std::uint32_t number = 0; number < stores.size(); ++number) {
        if (stores[number]->has_fixed_names())
            stores[number]->walk({[&](std::string_view name) { made->rows_.push_back(first_row_of(name) | number); }});
        else
            (stores[number]->as_folder() != nullptr ? made->root_.stores : made->always_).push_back(number);
    }
    std::sort(made->rows_.begin(), made->rows_.end());
    return made;
}

std::vector<std::uint32_t> StoreDirectory::candidates(std::string_view name) {
    std::vector<std::uint32_t> numbers = always_;
    const std::uint64_t first = first_row_of(name);
    for (auto row = std::lower_bound(rows_.begin(), rows_.end(), first);
         row != rows_.end() && *row >> store_bits == first >> store_bits; ++row)
        numbers.push_back(static_cast<std::uint32_t>(*row));
    add_folders(name, numbers);
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}

void StoreDirectory::refresh() noexcept {
    const std::lock_guard lock{mutex_};
    root_ = Node{std::move(root_.stores)};
}

void StoreDirectory::list(Node& node, std::string_view folder) const {
    if (node.is_listed) return;
    for (const std::uint32_t number : node.stores) {
        try {
            for (FolderEntry& entry : stores_[number]->as_folder()->entries(folder)) {
                if (!entry.is_folder) entry.name.resize(answered_name(entry.name).size());
                std::unique_ptr<Node>& child = node.children[entry.name];
                if (!child) child = std::make_unique<Node>();
                if (child->stores.empty() || child->stores.back() != number) child->stores.push_back(number);
            }
        } catch (const Error&) {
            node.unreadable.push_back(number);
        }
    }
    node.is_listed = true;
}

void StoreDirectory::add_folders(std::string_view name, std::vector<std::uint32_t>& numbers) {
    name = answered_name(name);
    const std::lock_guard lock{mutex_};
    Node* node = &root_;
    for (std::size_t at = 0; at < name.size();) {
        list(*node, name.substr(0, at));
        numbers.insert(numbers.end(), node->unreadable.begin(), node->unreadable.end());
        const std::string_view part = name.substr(at, name.find('/', at) - at);
        const auto child = node->children.find(part);
        if (child == node->children.end()) return;
        node = child->second.get();
        at += part.size() + 1;
    }
    numbers.insert(numbers.end(), node->stores.begin(), node->stores.end());
}

}  // namespace mdlrt
