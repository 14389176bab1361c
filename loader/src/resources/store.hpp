// What a mount is made of. A damaged archive or an unreadable folder is a thrown `Error`; an absent file is a value.
#pragma once

#include "resources/directory.hpp"

#include <mdlrt/loader/resources.hpp>

#include <limits>

namespace mdlrt {

class Folder;
class OpenArchives;

using NameVisitor = std::function<void(std::string_view name)>;

struct Walk {
    NameVisitor visit;  ///< Is given each name once.
    /// Hears of each folder that a store passes over, where it can go on. May be empty.
    ErrorHandler on_unreadable;
    /// A store that must walk the disk stops after about this many entries.
    std::size_t effort = std::numeric_limits<std::size_t>::max();
};

/// One folder or archive in the search order. Names are normalised. Safe from several threads.
class Store {
public:
    explicit Store(std::string label) : label_(std::move(label)) {}
    virtual ~Store() = default;

    /// Null if there is no such name. Fails with `not_found` if the bytes cannot be had but another copy will do.
    [[nodiscard]] virtual Result<ResourcePtr> find(std::string_view name, OpenArchives& open) const = 0;
    virtual void walk(const Walk& walk) const = 0;
    /// Whether it finds just the names that a walk gives, and always will.
    [[nodiscard]] virtual bool has_fixed_names() const noexcept { return false; }
    [[nodiscard]] virtual const Folder* as_folder() const noexcept { return nullptr; }
    /// Forgets what it has read of folders.
    virtual void refresh() noexcept {}
    /// Whether its index no longer fits its files.
    [[nodiscard]] virtual bool is_stale() const { return false; }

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
    std::optional<Error> module_error;          ///< Refuses the mount, unless an earlier one has the module.
    std::unique_ptr<StoreDirectory> directory;  ///< May be null.

    /// A folder of add-ons, or an archive that was left out: a change to one would change `stores`.
    struct Watched {
        std::filesystem::path path;
        bool existed = false;
        std::optional<std::filesystem::file_time_type> written;
    };
    std::vector<Watched> watched;

    /// Call it before reading `path`.
    void watch(const std::filesystem::path& path);
    /// Whether mounting again could give other stores.
    [[nodiscard]] bool is_stale() const;
};

/// Works out what `path` is. See formats.cpp, where the formats are registered.
[[nodiscard]] Result<Mount> open_mount(const std::filesystem::path& path, const MountOptions& options);
/// An archive of any format, known by its signature.
[[nodiscard]] Result<StorePtr> open_archive(const std::filesystem::path& path, const MountOptions& options);
/// Adds an archive that the install can do without: one that is damaged is left out, with a warning.
void add_optional_archive(Mount& mount, const std::filesystem::path& path, const MountOptions& options);

}  // namespace mdlrt
