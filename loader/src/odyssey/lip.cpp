#include <mdlrt/loader/odyssey/lip.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

#include <cmath>

namespace mdlrt::odyssey {
namespace {

struct LipHeader {
    Chars<8> signature;
    F32 length;
    U32 key_count;
};

struct LipEntry {
    F32 time;
    U8 shape;
};
static_assert(sizeof(LipHeader) == 16 && sizeof(LipEntry) == 5);

std::span<const LipEntry> entries_of(std::span<const std::byte> file) {
    const auto* header = reinterpret_cast<const LipHeader*>(file.data());
    if (file.size() < sizeof *header || header->signature.get() != "LIP V1.0")
        throw Error{ErrorCode::unsupported, {}, "not a LIP V1.0 file", "header.signature", 0};
    if (!std::isfinite(header->length.get()) || header->length < 0)
        throw Error{ErrorCode::malformed, {}, "not a length of time", "header.length", offsetof(LipHeader, length)};
    const std::size_t room = (file.size() - sizeof *header) / sizeof(LipEntry);
    if (header->key_count > room) {
        throw Error{ErrorCode::truncated,
                    {},
                    fmt::format("truncated: the count of keys is {}, with room for {}", header->key_count.get(), room),
                    "header.key_count",
                    offsetof(LipHeader, key_count)};
    }
    return {reinterpret_cast<const LipEntry*>(header + 1), header->key_count.get()};
}

}  // namespace

Result<LipTrack> load_lip(const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<LipTrack> {
        const std::vector<std::byte> bytes = detail::take(file.read_all(options.limits.file_bytes));
        const std::span<const LipEntry> entries = entries_of(bytes);
        LipTrack track{reinterpret_cast<const LipHeader*>(bytes.data())->length};
        for (const LipEntry& entry : entries) {
            if (std::isfinite(entry.time.get()) && entry.time >= 0 && entry.shape < lip_shape_count)
                track.keys.push_back({entry.time, entry.shape});
        }
        if (track.keys.size() < entries.size()) {
            detail::warn(options.on_warning, detail::Rule::lip_key, file.origin(),
                         fmt::format("keys with an impossible time or shape are skipped ({} in all)",
                                     entries.size() - track.keys.size()));
        }
        std::stable_sort(track.keys.begin(), track.keys.end(), [](LipKey a, LipKey b) { return a.time < b.time; });
        return track;
    });
}

}  // namespace mdlrt::odyssey
