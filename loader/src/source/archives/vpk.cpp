// VPK 1 and 2: a tree of extensions, folders and stems, over bytes in the same file or in numbered parts.
#include "resources/archive.hpp"
#include "resources/matching.hpp"
#include "source/archives/archives.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

struct VpkHeader {
    U32 signature, version, tree_size;
};
struct VpkEntry {
    U32 crc;
    U16 preload_size, part;
    U32 offset, size;
    U16 terminator;
};
static_assert(sizeof(VpkHeader) == 12 && sizeof(VpkEntry) == 18);

constexpr std::uint64_t version_2_header_size = 28;
constexpr std::uint16_t this_file = 0x7FFF;

class TreeReader {
public:
    TreeReader(const ArchiveFile& file, std::uint64_t begin, std::uint64_t end, Archive& archive)
        : file_(file), tree_(file, begin, end), data_at_(end), archive_(archive) {}

    void read() {
        std::string suffix;
        std::string name;
        while (read_level("tree.extension", suffix)) {
            if (!suffix.empty()) suffix.insert(0, 1, '.');
            while (read_level("tree.folder", name)) {
                if (!name.empty()) name += '/';
                const std::size_t folder_length = name.size();
                for (std::string_view stem; !(stem = tree_.name("tree.name")).empty(); name.resize(folder_length))
                    read_entry(name.append(stem).append(suffix));
            }
        }
    }

private:
    /// False at the end of a list. One space stands for no extension, or no folder.
    bool read_level(const char* field, std::string& text) {
        const std::string_view name = tree_.name(field);
        text = name == " " ? "" : name;
        return !name.empty();
    }

    void read_entry(std::string_view name) {
        const std::uint64_t at = tree_.offset();
        const auto entry = tree_.take<VpkEntry>("entry");
        if (entry.terminator != 0xFFFF)
            file_.refuse(ErrorCode::malformed, "entry.terminator", at + offsetof(VpkEntry, terminator),
                         "is not 0xffff");
        if (name.size() > max_entry_name) {
            file_.refuse(ErrorCode::limit_exceeded, "entry", at,
                         fmt::format("its path is past the limit of {} bytes", max_entry_name));
        }
        file_.limit_entries(archive_.entries.size() + 1, "entry", at);

        Archive::Entry placed{entry.offset, entry.size, static_cast<std::uint32_t>(tree_.offset()), entry.preload_size};
        tree_.skip(entry.preload_size, "entry.preload");
        if (placed.size != 0 && entry.part == this_file) {
            placed.offset += data_at_;
            file_.require(placed.offset, placed.size, "entry.offset", at + offsetof(VpkEntry, offset));
        } else if (placed.size != 0) {
            placed.part = part_for(entry.part);
        }
        archive_.names.add(name);
        archive_.entries.push_back(placed);
    }

    std::uint16_t part_for(std::uint16_t number) {
        if (number >= parts_.size()) parts_.resize(number + std::size_t{1});
        if (parts_[number] == 0) {
            std::string stem = fold_case(path_to_utf8(file_.path().stem()));
            if (stem.ends_with("_dir")) stem.resize(stem.size() - 4);
            const std::string name = fmt::format("{}_{:03}.vpk", stem, number);
            parts_[number] = static_cast<std::uint16_t>(archive_.parts.size());
            archive_.parts.emplace_back(name, find_path(file_.path().parent_path(), name));
        }
        return parts_[number];
    }

    const ArchiveFile& file_;
    ArchiveCursor tree_;
    std::uint64_t data_at_;
    Archive& archive_;
    std::vector<std::uint16_t> parts_;  ///< From the file's numbers, which can have gaps, to ours; 0 if not yet met.
};

}  // namespace

StorePtr open_vpk(const ArchiveFile& file, const MountOptions& options) {
    const auto header = file.read<VpkHeader>(0, "header");
    if (header.version != 1 && header.version != 2) {
        file.refuse(ErrorCode::unsupported, "header.version", offsetof(VpkHeader, version),
                    header.version == 0x30002 ? "this is Titanfall's format, not Source's"
                                              : fmt::format("VPK version {} is not 1 or 2", header.version.get()));
    }
    const std::uint64_t begin = header.version == 1 ? sizeof header : version_2_header_size;
    file.require(begin, header.tree_size, "header.tree_size", offsetof(VpkHeader, tree_size));

    auto archive = std::make_unique<Archive>(file, Place::archive);
    archive->names.reserve(std::uint64_t{header.tree_size} * 2);  // The tree spells each folder once; we repeat it.
    if (header.tree_size != 0) TreeReader{file, begin, begin + header.tree_size, *archive}.read();
    archive->names.seal();
    warn_of_missing(archive->parts, archive->label(), options);
    return archive;
}

std::optional<std::filesystem::path> resolve_vpk(const std::filesystem::path& path) {
    const std::string name = fold_case(path_to_utf8(path.filename()));
    if (!name.ends_with(".vpk") || name.ends_with("_dir.vpk")) return std::nullopt;
    return find_path(path.parent_path(), path_to_utf8(path.stem()) + "_dir.vpk");
}

std::optional<std::string> index_of_vpk_part(std::string_view file_name) {
    if (!matches_wildcard("*_???.vpk", file_name)) return std::nullopt;
    const std::size_t number = file_name.size() - 7;
    if (file_name.find_first_not_of("0123456789", number) != number + 3) return std::nullopt;
    return std::string{file_name.substr(0, number)} + "dir.vpk";
}

}  // namespace mdlrt::source
