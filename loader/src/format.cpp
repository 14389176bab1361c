#include <mdlrt/loader/format.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

namespace mdlrt {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
    std::string_view magic;
    std::string_view description;
};

constexpr ForeignFormat foreign_formats[] = {
    {"IDSQ", "a GoldSrc (Half-Life 1) sequence group"},
    {"TSDI", "a byte-swapped Xbox 360 or PS3 Source model"},
    {"LZMA", "a compressed console Source file"},
    {"MDLZ", "a James Bond 007: Nightfire model"},
    {"IDAG", "a Source .ani file, not a model"},
    {"IDPO", "a Quake model"},
    {"RAPO", "a Hexen II model"},
    {"MDLX", "a Warcraft III model"},
    {"MDL2", "a 3D GameStudio model"},
    {"MDL3", "a 3D GameStudio model"},
    {"MDL4", "a 3D GameStudio model"},
    {"MDL5", "a 3D GameStudio model"},
    {"MDL6", "a 3D GameStudio model"},
    {"MDL7", "a 3D GameStudio model"},
    {"version https://git-lfs", "a Git LFS placeholder for a file that was never downloaded"},
};

std::string_view studio_engine(std::int32_t version) {
    if (version >= 4 && version <= 10) return "GoldSrc (Half-Life 1)";
    if (version >= 25 && version <= 43) return "pre-release Source";
    if (version == 2531) return "Vampire: The Masquerade - Bloodlines";
    if (version == 52) return "Titanfall";
    if (version == 53) return "Titanfall 2";
    if (version >= 54 && version < 100) return "Apex Legends";
    return "an unknown engine";
}

}  // namespace

std::string_view to_string(Format format) noexcept {
    return format == Format::odyssey ? "odyssey" : "source";
}

Result<Signature> identify(const Resource& mdl) {
    return detail::guarded(mdl.origin(), [&]() -> Result<Signature> {
        if (mdl.size() == 0) throw Error{ErrorCode::truncated, {}, "the file is empty"};
        std::array<char, 32> buffer{};
        const std::string_view start{buffer.data(),
                                     static_cast<std::size_t>(std::min<std::uint64_t>(mdl.size(), buffer.size()))};
        detail::take(mdl.read(0, std::as_writable_bytes(std::span{buffer.data(), start.size()})));

        if (start.starts_with("IDST"sv)) {
            if (start.size() < 8) throw Error{ErrorCode::truncated, {}, "truncated inside the header"};
            const std::int32_t version = *reinterpret_cast<const I32*>(&buffer[4]);
            if (version >= 44 && version <= 49) return Signature{Format::source};
            throw Error{ErrorCode::unsupported,
                        {},
                        fmt::format("a version {} studio model, of {}; only Source versions 44 to 49 are supported",
                                    version, studio_engine(version))};
        }
        for (const ForeignFormat& foreign : foreign_formats) {
            if (start.starts_with(foreign.magic))
                throw Error{ErrorCode::unsupported, {}, fmt::format("not supported: this is {}", foreign.description)};
        }
        return Signature{Format::odyssey, start[0] != '\0'};
    });
}

}  // namespace mdlrt
