// The one place that knows every kind of install and archive.
#include "odyssey/archives/archives.hpp"
#include "source/archives/archives.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

namespace mdlrt {
namespace {

namespace fs = std::filesystem;

constexpr std::optional<Mount> (*install_formats[])(const Folder&, const MountOptions&) = {
    odyssey::open_install,
    source::open_install,
};

struct ArchiveFormat {
    std::string_view signature;
    StorePtr (*open)(const ArchiveFile&, const MountOptions&);
};

constexpr ArchiveFormat archive_formats[] = {
    {"KEY ", odyssey::open_key}, {"ERF ", odyssey::open_erf},
    {"MOD ", odyssey::open_erf}, {"HAK ", odyssey::open_erf},
    {"SAV ", odyssey::open_erf}, {"RIM ", odyssey::open_rim},
    {"GMAD", source::open_gma},  {"\x34\x12\xAA\x55", source::open_vpk},
};

std::string why_unknown(std::string_view signature, const fs::path& path) {
    const std::string name = fold_case(path_to_utf8(path.filename()));
    if (signature == "BIFF") return "a BIF holds no names: mount the install, or its chitin.key";
    if (source::index_of_vpk_part(name)) return "one part of a VPK: mount " + *source::index_of_vpk_part(name);
    if (signature.starts_with('\x5D')) return "compressed with LZMA, as old Workshop downloads are: unpack it first";
    return "not a KEY, ERF, MOD, RIM, VPK or GMA archive";
}

}  // namespace

Result<StorePtr> open_archive(const fs::path& path, const MountOptions& options) {
    Result<ArchiveFile> opened = ArchiveFile::open(path);
    if (!opened) return detail::pass_on(opened);
    const ArchiveFile& file = *opened;
    const auto signature = file.read<Chars<4>>(0, "signature");
    for (const ArchiveFormat& format : archive_formats)
        if (signature.get() == format.signature) return format.open(file, options);
    file.refuse(ErrorCode::unsupported, "signature", 0, why_unknown(signature.get(), path));
}

void add_optional_archive(Mount& mount, const fs::path& path, const MountOptions& options) {
    Result<StorePtr> archive = detail::guarded({}, [&] { return open_archive(path, options); });
    if (archive) return mount.stores.push_back(std::move(*archive));
    mount.watch(path);
    archive.error().file.clear();
    detail::warn(options.on_warning, detail::Rule::damaged_archive, path_to_utf8(path),
                 "left out: " + to_string(archive.error()));
}

Result<Mount> open_mount(const fs::path& path, const MountOptions& options) {
    Mount mount;
    std::error_code failed;
    const bool names_game = same_name(path_to_utf8(path.filename()), "gameinfo.txt") && fs::exists(path, failed);
    if (!names_game && !fs::is_directory(path, failed)) {
        Result<StorePtr> archive = open_archive(source::resolve_vpk(path).value_or(path), options);
        if (!archive) return detail::pass_on(archive);
        mount.stores.push_back(std::move(*archive));
        return mount;
    }
    const fs::path root = names_game ? path.parent_path() : path;
    require_readable(root);

    auto folder = std::make_unique<Folder>(root);
    Folder& tree = *folder;
    if (options.loose_only) {
        mount.stores.push_back(std::move(folder));
        return mount;
    }
    for (const auto open_install : install_formats)
        if (std::optional<Mount> install = open_install(tree, options)) return std::move(*install);
    mount.stores.push_back(std::move(folder));
    odyssey::add_subfolders_of(tree, mount);
    source::add_archives_in(tree, mount, options);
    tree.refresh();  // As promised, what a folder holds is fixed by the first search and not by the mount.
    return mount;
}

Result<std::vector<InstalledGame>> find_games(const GameSearchOptions& options) {
    return detail::guarded({}, [&]() -> Result<std::vector<InstalledGame>> {
        const Steam steam{options.steam_root.empty() ? usual_steam_roots() : std::vector{options.steam_root},
                          options.on_warning};
        std::vector<InstalledGame> games = odyssey::find_installs(steam, options);
        for (InstalledGame& game : source::find_installs(steam, options))
            games.push_back(std::move(game));
        return games;
    });
}

}  // namespace mdlrt
