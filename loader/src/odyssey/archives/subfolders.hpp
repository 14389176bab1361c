// KotOR's names have no folders, but mods and kits are often sorted into them.
#pragma once

#include "resources/folder.hpp"

#include <unordered_map>

namespace mdlrt::odyssey {

/// Finds the KotOR files below the top of a folder by their bare names: the shallowest first, then alphabetically.
/// It lists nothing, since the folder lists them by their paths.
class Subfolders final : public Store {
public:
    /// Borrows `folder`, and reads its whole tree when a KotOR name is first asked for.
    explicit Subfolders(const Folder& folder) : Store(folder.label()), folder_(folder) {}

    Result<ResourcePtr> find(std::string_view name, OpenArchives& open) const override;
    void walk(const Walk&) const override {}
    void refresh() noexcept override;

private:
    struct Index {
        std::unordered_map<std::string, std::vector<std::string>> paths;  ///< By bare name, in order.
        std::optional<Error> unreadable;
    };

    std::shared_ptr<const Index> index() const;

    const Folder& folder_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Index> index_;
};

}  // namespace mdlrt::odyssey
