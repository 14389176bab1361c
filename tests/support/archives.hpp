// Writers for each archive format, and helpers for reading a mount back.
#pragma once

#include "support/files.hpp"

#include <mdlrt/loader/resources.hpp>

namespace mdlrt::test {

struct ArchivedFile {
    std::string name;
    std::string contents;
    std::uint16_t part = 0x7FFF;  ///< VPK: the numbered part, by default the index's own file.
    std::uint16_t preload = 0;    ///< VPK: how many of the bytes lie in the tree.
};
using ArchivedFiles = std::vector<ArchivedFile>;

/// The Odyssey writers know the extensions tga, txt, mdl, txi, lyt, tpc and mdx.
Bytes make_erf(const ArchivedFiles& files, std::string_view signature = "ERF V1.0");
Bytes make_rim(const ArchivedFiles& files);
Bytes make_bif(const ArchivedFiles& files);
/// Pairs each BIF's name, as the key spells it, with its files.
Bytes make_key(const std::vector<std::pair<std::string, ArchivedFiles>>& bifs);

Bytes make_vpk(const ArchivedFiles& files, int version = 2);
Bytes make_vpk_part(const ArchivedFiles& files, std::uint16_t part);
Bytes make_gma(const ArchivedFiles& files, int version = 3);

/// The whole of a resource. Throws if it cannot be read.
std::string text_of(const ResourceProvider& files, std::string_view name);
/// Where each copy of `name` is, in search order: in lower case, relative to `root`, without the entry's name.
std::vector<std::string> origins_of(const Resources& files, std::string_view name, const std::filesystem::path& root);
/// Mounts `path` if it can, and reads every entry of up to a megabyte. Returns how many were read.
std::size_t mount_and_read_all(const std::filesystem::path& path);

}  // namespace mdlrt::test
