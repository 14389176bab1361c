// chitin.key holds the names, and the BIFs that it lists hold the bytes.
#include "odyssey/archives/archives.hpp"
#include "odyssey/archives/resref.hpp"
#include "resources/archive.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

struct KeyHeader {
    Chars<8> signature;
    U32 bif_count, key_count, bifs, keys;
};
struct BifName {
    U32 size, name;
    U16 name_length, drives;
};
struct KeyEntry {
    ResRef resref;
    U16 type;
    U32 id;
};
struct BifHeader {
    Chars<8> signature;
    U32 entry_count, fixed_count, entries;
};
struct BifEntry {
    U32 id, offset, size, type;
};
static_assert(sizeof(KeyHeader) == 24 && sizeof(BifName) == 12 && sizeof(KeyEntry) == 22 && sizeof(BifEntry) == 16);

// A key's id holds the number of a BIF from bit 20 up, and the row of that BIF's table in its low 14 bits.
constexpr std::uint32_t bif_shift = 20, most_bifs = 1024, most_entries = 1 << 14;

constexpr std::uint32_t bif_of(std::uint32_t id) {
    return id >> bif_shift & (most_bifs - 1);
}
constexpr std::uint32_t row_of(std::uint32_t id) {
    return id & (most_entries - 1);
}

class KeyStore final : public Store {
public:
    KeyStore(const ArchiveFile& file, const MountOptions& options) : Store(file.name()), key_(file) {
        require_signature(file, "KEY V1  ");
        const auto header = file.read<KeyHeader>(0, "header");
        find_bifs(file, header);
        std::uint64_t id_at = std::uint64_t{header.keys} + offsetof(KeyEntry, id);
        for (const KeyEntry& key :
             file.table<KeyEntry>(header.keys, header.key_count, "header.keys", offsetof(KeyHeader, keys))) {
            if (bif_of(key.id) >= bifs_.size()) {
                file.refuse(ErrorCode::bad_index, "key.id", id_at,
                            fmt::format("names BIF {} of {}", bif_of(key.id), bifs_.size()));
            }
            names_.add(resource_name(key.resref, key.type));
            ids_.push_back(key.id);
            id_at += sizeof key;
        }
        names_.seal();
        tables_.resize(bifs_.size());
        warn_of_missing(bifs_, label(), options);
    }

    Result<ResourcePtr> find(std::string_view name, OpenArchives& open) const override {
        const std::string key = cut_resref(name);
        const std::optional<std::size_t> number = names_.find(key);
        if (!number) return nullptr;
        const Part& bif = bifs_[bif_of(ids_[*number])];
        Result<std::shared_ptr<const ArchiveFile>> file = bif.file(open);
        if (!file) return detail::pass_on(file);
        const BifEntry entry = entry_of(**file, ids_[*number], key);
        return open_entry(bif.name() + ':' + key, Place::key, {}, {&bif, entry.offset, entry.size}, open);
    }

    void walk(const Walk& walk) const override { names_.visit(walk.visit); }
    bool is_stale() const override { return key_.is_stale() || any_is_stale(bifs_); }

private:
    void find_bifs(const ArchiveFile& file, const KeyHeader& header) {
        if (header.bif_count > most_bifs) {
            file.refuse(ErrorCode::malformed, "header.bif_count", offsetof(KeyHeader, bif_count),
                        fmt::format("{} BIFs, but a key can name only {}", header.bif_count.get(), most_bifs));
        }
        const Folder install{file.path().parent_path()};
        std::uint64_t name_at = std::uint64_t{header.bifs} + offsetof(BifName, name);
        for (const auto& bif :
             file.table<BifName>(header.bifs, header.bif_count, "header.bifs", offsetof(KeyHeader, bifs))) {
            file.require(bif.name, 1, "bif.name", name_at);
            const std::string name{ArchiveCursor{file, bif.name, file.size()}.name("bif.name")};
            bifs_.emplace_back(name, install.locate(normalise_name(name).value_or("")));
            name_at += sizeof bif;
        }
    }

    /// A BIF's table is read on first use, so a damaged BIF costs only its own entries.
    BifEntry entry_of(const ArchiveFile& bif, std::uint32_t id, std::string_view name) const {
        const std::lock_guard lock{mutex_};
        std::vector<BifEntry>& table = tables_[bif_of(id)];
        if (table.empty()) {
            require_signature(bif, "BIFFV1  ");
            const auto header = bif.read<BifHeader>(0, "header");
            const std::uint32_t reachable = std::min(header.entry_count.get(), most_entries);
            table = bif.table<BifEntry>(header.entries, reachable, "header.entries", offsetof(BifHeader, entries));
        }
        if (row_of(id) >= table.size()) {
            bif.refuse(ErrorCode::bad_index, "header.entry_count", offsetof(BifHeader, entry_count),
                       fmt::format("its count of entries is {}, but the key says {} is number {}", table.size(), name,
                                   row_of(id)));
        }
        return table[row_of(id)];
    }

    Part key_;
    NameIndex names_;
    std::vector<std::uint32_t> ids_;
    std::deque<Part> bifs_;
    mutable std::mutex mutex_;
    mutable std::vector<std::vector<BifEntry>> tables_;
};

}  // namespace

StorePtr open_key(const ArchiveFile& file, const MountOptions& options) {
    return std::make_unique<KeyStore>(file, options);
}

}  // namespace mdlrt::odyssey
