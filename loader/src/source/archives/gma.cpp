// A Garry's Mod add-on: a list of names and sizes, then the files back to back.
#include "resources/archive.hpp"
#include "source/archives/archives.hpp"

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

struct GmaHeader {
    Chars<4> signature;
    U8 version;
    Unaligned<std::uint64_t> steam_id, time;
};
struct GmaEntry {
    Unaligned<std::uint64_t> size;
    U32 crc;
};
static_assert(sizeof(GmaHeader) == 21 && sizeof(GmaEntry) == 12);

}  // namespace

StorePtr open_gma(const ArchiveFile& file, const MountOptions&) {
    ArchiveCursor cursor{file, 0, file.size()};
    const int version = cursor.take<GmaHeader>("header").version;
    if (version < 1 || version > 3) {
        file.refuse(ErrorCode::unsupported, "header.version", offsetof(GmaHeader, version),
                    fmt::format("GMA version {} is not 1, 2 or 3", version));
    }
    for (bool more = version >= 2; more;)
        more = cursor.skip_text("header.required_content");
    for (const char* field : {"header.title", "header.description", "header.author"})
        cursor.skip_text(field);
    cursor.skip(sizeof(I32), "header.addon_version");

    auto archive = std::make_unique<Archive>(file, Place::archive);
    std::uint64_t content_size = 0;
    while (cursor.take<U32>("entry.number") != 0) {
        archive->names.add(cursor.name("entry.name"));
        const std::uint64_t at = cursor.offset();
        const std::uint64_t size = cursor.take<GmaEntry>("entry").size;
        file.require(cursor.offset() + content_size, size, "entry.size", at);
        file.limit_entries(archive->entries.size() + 1, "entry", at);
        archive->entries.push_back({content_size, size});
        content_size += size;
    }
    file.require(cursor.offset(), content_size, "contents", cursor.offset());
    for (Archive::Entry& entry : archive->entries)
        entry.offset += cursor.offset();
    archive->names.seal();
    return archive;
}

}  // namespace mdlrt::source
