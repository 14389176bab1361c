/// A search order over game installs, folders and archives, which finds files by name in any letter case.
///
/// `Resources` owns its indexes. A `Resource` that it opened stays readable after an unmount, and after the
/// `Resources` is gone. Every call is safe from any thread. A failed call changes nothing.
#pragma once

#include <mdlrt/loader/provider.hpp>

#include <cstdint>
#include <string>

namespace mdlrt {

/// Names one `mount`. Never reused by its `Resources`.
enum class MountId : std::uint64_t {};

struct MountOptions {
    /// KotOR: the module to mount with an install, such as "danm13". Other kinds of mount ignore it.
    std::string module;
    /// Hears of the parts of an install that are missing or damaged, and so left out. Not kept after the call.
    WarningHandler on_warning;
    /// Takes a folder as loose files even if it holds a game install, and finds them only by their paths.
    bool loose_only = false;
};

using ErrorHandler = std::function<void(const Error&)>;

/// One place where a resource is stored.
struct ResourceCopy {
    std::string origin;  ///< As `Resource::origin`.
    std::uint64_t size = 0;
    Place place = Place::folder;
    std::string fault;  ///< Why this copy cannot be read, such as a missing archive part; otherwise empty.
};

struct ListedResource {
    std::string name;
    std::vector<ResourceCopy> copies;  ///< In search order, so the first without a fault wins. Never empty.
};

class MDLRT_API Resources final : public ResourceProvider {
public:
    /// How many archive files it keeps open between reads. A `Resource` holds its own for as long as it lives.
    static constexpr std::size_t most_open_archives = 16;

    Resources();
    Resources(Resources&&) noexcept;  ///< Leaves its source fit only to be assigned to or destroyed.
    Resources& operator=(Resources&&) noexcept;
    ~Resources() override;

    /// Adds an install of either engine, a folder or an archive, to be searched after the earlier mounts.
    /// Reads the indexes of archives and nothing else: a folder is listed when a search first enters it.
    /// A relative `path` stays relative to the working directory.
    [[nodiscard]] Result<MountId> mount(const std::filesystem::path& path, const MountOptions& options = {});
    /// False if `id` is not mounted.
    bool unmount(MountId id) noexcept;
    /// Forgets what the folders held, so that files added or removed since are noticed, and repeats each mount whose
    /// archives or add-ons have changed. Until then, reading from a changed archive fails and says so.
    /// A mount that cannot be repeated, as while an archive is half written, stays as it is.
    void refresh() noexcept;

    /// Accepts any spelling of a name. One that climbs out of its root with `..` is not found.
    [[nodiscard]] Result<ResourcePtr> open(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string> places() const override;

    /// The resources that match `pattern`, sorted by name. With `*` or `?` (which match slashes too) the pattern
    /// must match the whole name; otherwise any part of it. Case is ignored. Walks every mounted folder, and fails
    /// if one cannot be read.
    [[nodiscard]] Result<std::vector<ListedResource>> list(std::string_view pattern = {}) const;
    /// The same, but it tells `on_unreadable` of each such folder and goes on.
    [[nodiscard]] Result<std::vector<ListedResource>> list(std::string_view pattern,
                                                           const ErrorHandler& on_unreadable) const;
    /// Up to five names like `name`, nearest first, with the same extension (".mdl" if it has none).
    /// Looks at only the first few thousand entries of a folder tree, so it is quick whatever is mounted.
    [[nodiscard]] std::vector<std::string> suggest(std::string_view name) const;

    /// 1 or 2 for the first mounted KotOR install that shows which game it is; otherwise 0.
    [[nodiscard]] int kotor_version() const noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace mdlrt
