// What a mount is made of. A damaged archive is a thrown `Error`; an absent file is always a value.
#pragma once

#include <mdlrt/loader/resources.hpp>

namespace mdlrt {

using NameVisitor = std::function<void(std::string_view name)>;

/// One folder or archive in the search order. Names are normalised. Safe from several threads.
class Store {
public:
    explicit Store(std::string label) : label_(std::move(label)) {}
    virtual ~Store() = default;

    /// Null if there is no such name. Fails with `not_found` if the name is listed but its bytes are gone.
    [[nodiscard]] virtual Result<ResourcePtr> find(std::string_view name) const = 0;
    /// Visits each name once. A store that must walk the disk stops after about `effort` entries.
    virtual void visit_names(const NameVisitor& visit, std::size_t effort) const = 0;
    virtual void refresh() noexcept {}

    [[nodiscard]] const std::string& label() const noexcept { return label_; }

private:
    std::string label_;
};

using StorePtr = std::unique_ptr<Store>;

struct Mount {
    std::vector<StorePtr> stores;  ///< In search order.
    int kotor_version = 0;
    std::string module;  ///< The one that was asked for, in lower case, whether or not it is here.
    bool has_module = false;
    std::optional<Error> module_error;  ///< Refuses the mount, unless an earlier one has the module.
};

/// Works out what `path` is. See formats.cpp, where the formats are registered.
[[nodiscard]] Result<Mount> open_mount(const std::filesystem::path& path, const MountOptions& options);
/// An archive of any format, known by its signature.
[[nodiscard]] Result<StorePtr> open_archive(const std::filesystem::path& path, const MountOptions& options);
/// Adds an archive that the install can do without: one that is damaged is left out, with a warning.
void add_optional_archive(Mount& mount, const std::filesystem::path& path, const MountOptions& options);

}  // namespace mdlrt
