// ERF, MOD and RIM: archives that hold both their names and their bytes.
#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/resref.hpp"
#include "resources/archive.hpp"
#include "resources/matching.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

struct ErfHeader {
    Chars<8> signature;
    U32 description_count, description_bytes, entry_count, descriptions, keys, resources;
};
struct ErfKey {
    ResRef resref;
    U32 id;
    U16 type, unused;
};
struct Location {
    U32 offset, size;
};
struct RimHeader {
    Chars<8> signature;
    U32 unused, entry_count, entries;
};
struct RimEntry {
    ResRef resref;
    U32 type, id;
    Location location;
};
static_assert(sizeof(ErfHeader) == 32 && sizeof(ErfKey) == 24 && sizeof(RimHeader) == 20 && sizeof(RimEntry) == 32);

class Capsule final : public Archive {
public:
    using Archive::Archive;

    Result<ResourcePtr> find(std::string_view name, OpenArchives& open) const override {
        return Archive::find(cut_resref(name), open);
    }
    bool has_fixed_names() const noexcept override { return false; }  // It also answers to longer names.

    /// `at` is where `location` lies in `file`.
    void add(const ArchiveFile& file, std::string_view name, const Location& location, std::uint64_t at) {
        if (location.size != 0) file.require(location.offset, location.size, "resource.offset", at);
        names.add(name);
        entries.push_back({location.offset, location.size});
    }
};

/// The row of the resource table that the key in row `position` means. `at` is where its id lies.
std::size_t row_of(const ArchiveFile& file, std::uint32_t id, std::size_t position, std::size_t rows,
                   std::uint64_t at) {
    // The engine keeps 14 bits, and so misreads larger archives; there the id is plainly the row.
    const std::size_t row = id == position ? position : id & 0x3FFF;
    if (row >= rows) file.refuse(ErrorCode::bad_index, "key.id", at, fmt::format("names resource {} of {}", row, rows));
    return row;
}

}  // namespace

void require_signature(const ArchiveFile& file, std::string_view expected) {
    const auto signature = file.read<Chars<8>>(0, "signature");
    if (!matches_wildcard(expected, signature.get()))
        file.refuse(ErrorCode::unsupported, "signature", 0,
                    fmt::format("\"{}\" is not a KotOR format", signature.get()));
}

StorePtr open_erf(const ArchiveFile& file, const MountOptions&) {
    require_signature(file, "??? V1.0");
    const auto header = file.read<ErfHeader>(0, "header");
    const auto keys = file.table<ErfKey>(header.keys, header.entry_count, "header.keys", offsetof(ErfHeader, keys));
    const auto locations =
        file.table<Location>(header.resources, header.entry_count, "header.resources", offsetof(ErfHeader, resources));

    auto capsule = std::make_unique<Capsule>(file, Place::archive);
    for (std::size_t position = 0; position < keys.size(); ++position) {
        const ErfKey& key = keys[position];
        const std::uint64_t at = std::uint64_t{header.keys} + position * sizeof key + offsetof(ErfKey, id);
        const std::size_t row = row_of(file, key.id, position, keys.size(), at);
        capsule->add(file, resource_name(key.resref, key.type), locations[row],
                     std::uint64_t{header.resources} + row * sizeof(Location));
    }
    capsule->names.seal();
    return capsule;
}

StorePtr open_rim(const ArchiveFile& file, const MountOptions&) {
    require_signature(file, "RIM V1.0");
    const auto header = file.read<RimHeader>(0, "header");
    const auto rows =
        file.table<RimEntry>(header.entries, header.entry_count, "header.entries", offsetof(RimHeader, entries));
    const auto row_at = [&](std::size_t row) { return std::uint64_t{header.entries} + row * sizeof(RimEntry); };

    auto capsule = std::make_unique<Capsule>(file, Place::rim);
    for (std::size_t position = 0; position < rows.size(); ++position) {
        const RimEntry& key = rows[position];
        const std::size_t row = row_of(file, key.id, position, rows.size(), row_at(position) + offsetof(RimEntry, id));
        capsule->add(file, resource_name(key.resref, key.type), rows[row].location,
                     row_at(row) + offsetof(RimEntry, location));
    }
    capsule->names.seal();
    return capsule;
}

}  // namespace mdlrt::odyssey
