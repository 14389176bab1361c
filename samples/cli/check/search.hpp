// Where a checked file's textures, supermodels and companions are looked for: near it, and then in the games.
#pragma once

#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/resources.hpp>

#include <map>
#include <set>

namespace mdlrt::cli {

/// A folder that was given, or that of a file that was. KotOR's names have no folders, and mods are often sorted into
/// them, so a name is found at any depth.
class Tree {
public:
    Tree(std::string root, std::span<const std::string> files);

    const std::string& root() const { return root_; }
    /// The tree's archives are searched after its loose files. One that is damaged is passed over.
    void add_archive(const std::string& path);
    /// Null if no archive has the name.
    const ResourceProvider* archives_with(std::string_view name) const;

    /// Of the files with this lower-case name, the one whose folder has most in common with `folder`. Null if none.
    const std::string* nearest(std::string_view name, std::string_view folder) const;
    /// The file's own name may be in any case.
    bool has(std::string_view path) const;
    bool has_several(std::string_view name) const;

private:
    std::string root_;
    std::map<std::string, std::vector<std::string>, std::less<>> copies_;  ///< Paths, sorted by folder.
    Resources archives_;
    /// Listed on first use, so that a miss need not ask every archive.
    mutable std::optional<std::set<std::string, std::less<>>> archived_names_;
};

/// One provider and one library serve the whole run. Moving to another file makes the library forget only what would
/// be found elsewhere from there, so that what many models share is read once. Borrows all that it is given.
class Search final : public ResourceProvider {
public:
    Search(const ResourceProvider& games, std::vector<std::string> game_names);

    const Library& library() const { return library_; }

    /// Each of these is called before a file is checked. The first returns the resource name of `path`.
    std::string move_to_file(const Tree& tree, const std::string& path, Format format);
    void move_to_archive(const Tree* tree, std::shared_ptr<const Resources> archive, const std::string& path);
    void move_to_games();

    Result<ResourcePtr> open(std::string_view name) const override;
    std::vector<std::string> places() const override;

    /// Hears the origin of each TXI that is opened, since those are not listed as dependencies.
    std::function<void(std::string_view origin)> on_txi;

private:
    /// The library's provider, which notes the answers that the library may keep.
    struct ForLibrary final : ResourceProvider {
        explicit ForLibrary(Search& owner) : search(owner) {}
        Result<ResourcePtr> open(std::string_view name) const override;
        std::vector<std::string> places() const override { return search.places(); }

        Search& search;
    };

    /// Looks everywhere but in the games.
    Result<ResourcePtr> open_nearby(std::string_view name) const;
    /// `nearby`, or the games' copy if that is absent.
    Result<ResourcePtr> or_from_games(std::string_view name, Result<ResourcePtr> nearby) const;
    void note_choice(std::string_view name);
    void forget(std::string_view name);
    void enter(const Tree* tree, std::vector<std::string> homes, std::shared_ptr<const Resources> mounted);
    void enter_folder(std::string folder);

    const ResourceProvider& games_;
    std::vector<std::string> game_names_;
    const Tree* tree_ = nullptr;
    std::vector<std::string> homes_;  ///< An archive, or the folders that hold Source's `models` and `materials`.
    std::shared_ptr<const Resources> mounted_homes_;
    std::string folder_;
    /// What the library has asked for, with the origin of the nearby copy: empty if there was none.
    std::map<std::string, std::string> asked_;
    /// The library's choices among files of one name.
    std::map<std::string, const std::string*, std::less<>> chosen_;
    ForLibrary for_library_{*this};
    Library library_;
};

}  // namespace mdlrt::cli
