// What a mount is made of. Everything here reports a fault by throwing an Error.
#pragma once

#include <mdlrt/loader/resources.hpp>

namespace mdlrt {

using NameVisitor = std::function<void(std::string_view name)>;

/// One folder or archive in the search order. Names are normalised. Safe from several threads.
class Store {
public:
    explicit Store(std::string label) : label_(std::move(label)) {}
    virtual ~Store() = default;

    /// Null if there is no such name. Throws `not_found` if the name is listed but its bytes are gone.
    [[nodiscard]] virtual ResourcePtr find(std::string_view name) const = 0;
    /// Visits each name once. A store that must walk the disk stops after about `effort` entries.
    virtual void visit_names(const NameVisitor& visit, std::size_t effort) const = 0;
    virtual void refresh() noexcept {}

    [[nodiscard]] const std::string& label() const noexcept { return label_; }

private:
    std::string label_;
};

struct Mount {
    std::vector<std::unique_ptr<Store>> stores;  ///< In search order.
    int kotor_version = 0;
};

/// Works out what `path` is. This is where the formats are registered.
[[nodiscard]] Mount open_mount(const std::filesystem::path& path, const MountOptions& options);

}  // namespace mdlrt
