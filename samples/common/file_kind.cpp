#include "common/file_kind.hpp"

#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/layout.hpp>

#include <array>
#include <cstring>

namespace mdlrt::samples {
namespace {

/// Things that mark a kind of file. Those that a kind does not need are empty.
struct Marks {
    Recognised file;
    std::array<std::string_view, 9> any_of;
};

constexpr Marks signatures[] = {
    {{FileKind::png, "a PNG picture"}, {"\x89PNG"}},
    {{FileKind::walkmesh, "a walkmesh"}, {"BWM "}},
    {{FileKind::gltf, "a glTF model"}, {"glTF"}},
    {{FileKind::source_model, "a Source model"}, {"IDST"}},
    {{FileKind::other, "part of a Source model"}, {"IDSV", "IDAG"}},
    {{FileKind::other, "a texture"}, {std::string_view{"VTF\0", 4}, "DDS "}},
    {{FileKind::game_archive, "a game's archive"},
     {"KEY V", "BIFFV", "ERF V", "MOD V", "HAK V", "SAV V", "RIM V", "GMAD", "\x34\x12\xAA\x55"}},
    {{FileKind::other, "a game's data"}, {"2DA V", "TLK V", "LIP V", "VBSP"}},
    {{FileKind::other, "a picture or a sound"}, {"\xFF\xD8\xFF\xE0", "\xFF\xD8\xFF\xE1", "GIF8", "8BPS", "RIFF"}},
    {{FileKind::other, "an archive"}, {"PK\x03\x04", "7z\xBC\xAF", "Rar!"}},
    {{FileKind::other, "a 3D scene"}, {"BLENDER", "Kaydara FBX"}},
    {{FileKind::other, "macOS's record of another file's attributes"}, {std::string_view{"\0\5\x16\7", 4}}},
    {{FileKind::other, "a document"}, {"%PDF"}},
    {{FileKind::other, "a program"}, {"\177ELF"}},
};

constexpr Marks extensions[] = {
    {{FileKind::mdx, "a model's vertex data"}, {".mdx"}},
    {{FileKind::text_model, "a text model"}, {".ascii"}},
    {{FileKind::walkmesh, "a walkmesh"}, {".wok", ".pwk", ".dwk"}},
    {{FileKind::gltf, "a glTF model"}, {".gltf"}},
    {{FileKind::other, "part of a Source model"}, {".vvd", ".vtx", ".phy", ".ani"}},
    {{FileKind::other, "a texture"}, {".tga", ".tpc", ".dds", ".vtf"}},
    {{FileKind::other, "a material"}, {".txi", ".vmt"}},
    {{FileKind::other, "part of an area"}, {".lyt", ".vis"}},
    {{FileKind::other, "a game's data"}, {".2da", ".lip"}},
    {{FileKind::game_archive, "a game's archive"}, {".vpk"}},
    {{FileKind::other, "a KotOR blueprint"}, {".utc", ".utd", ".ute", ".uti", ".utm", ".utp", ".uts", ".utt", ".utw"}},
    {{FileKind::other, "a game's data"}, {".are", ".git", ".ifo", ".dlg", ".gui", ".jrl", ".pth", ".ssf", ".pcf"}},
    {{FileKind::other, "the source of a Source model"}, {".smd", ".dmx", ".vta", ".qc", ".qci"}},
    {{FileKind::other, "a 3D scene"}, {".obj", ".fbx", ".dae", ".3ds", ".max", ".gmax", ".blend"}},
    {{FileKind::other, "a picture or a sound"}, {".bmp", ".jpg", ".jpeg", ".tif", ".xcf", ".wav", ".mp3", ".ogg"}},
    {{FileKind::other, "a script"}, {".nss", ".ncs", ".lua", ".nut", ".bat", ".sh", ".py"}},
    {{FileKind::other, "a program"}, {".exe", ".dll"}},
    {{FileKind::other, "a document"}, {".txt", ".md", ".rtf", ".ini", ".cfg"}},
};

/// Enough to get past the comments at the top of a text model.
constexpr std::uint64_t bytes_examined = 1 << 20;

template <class Matches>
Recognised first_match(std::span<const Marks> table, Matches matches) {
    for (const Marks& marks : table) {
        for (const std::string_view mark : marks.any_of)
            if (!mark.empty() && matches(mark)) return marks.file;
    }
    return {};
}

bool is_odyssey_model(std::string_view start, std::uint64_t size, std::string_view extension) {
    struct {
        odyssey::FileHeader file;
        U32 stamp;
    } header{};
    if (start.size() < sizeof header) return false;
    std::memcpy(&header, start.data(), sizeof header);
    if (header.file.zero != 0 || header.file.content_size == 0) return false;
    // A damaged model may have lost any one of these.
    return extension == ".mdl" || header.file.content_size + sizeof header.file == size ||
           header.stamp == odyssey::stamp::k1 || header.stamp == odyssey::stamp::k2;
}

/// Loading clears the two function addresses that open the model header, and marks the geometry type as loaded.
bool is_blob(std::string_view start) {
    constexpr std::size_t cleared_bytes = 8, type_offset = 0x4C;
    constexpr char loaded_model = '\x82';
    return start.size() > type_offset && start.find_first_not_of('\0') >= cleared_bytes &&
           start[type_offset] == loaded_model;
}

bool is_text_model(std::string_view start) {
    std::string text = fold_case(start);
    std::erase(text, '\0');  // So that UTF-16 is found too.
    return text.find("newmodel") != std::string::npos || text.find("beginmodelgeom") != std::string::npos;
}

}  // namespace

Recognised recognise(const std::filesystem::path& path) {
    constexpr Recognised unreadable{FileKind::other, "a file that cannot be read"};
    const Result<ResourcePtr> file = open_file(path);
    if (!file) return unreadable;
    const std::uint64_t size = (*file)->size();
    if (size == 0) return {};
    std::string start(static_cast<std::size_t>(std::min(size, bytes_examined)), '\0');
    if (!(*file)->read(0, std::as_writable_bytes(std::span{start}))) return unreadable;
    const std::string extension = fold_case(path_to_utf8(path.extension()));

    const Recognised signed_as =
        first_match(signatures, [&](std::string_view mark) { return start.starts_with(mark); });
    if (signed_as.kind != FileKind::unrecognised) return signed_as;
    if (!identify(**file)) return {FileKind::other, "another engine's model"};
    if (is_odyssey_model(start, size, extension)) return {FileKind::odyssey_model, "an Odyssey model"};
    // Vertex data can begin with any bytes, those of a blob among them.
    if (extension != ".mdx" && is_blob(start)) return {FileKind::blob, "a model's relocated image"};
    if (is_text_model(start)) return {FileKind::text_model, "a text model"};
    return first_match(extensions, [&](std::string_view mark) { return mark == extension; });
}

Result<void> require_model(const std::filesystem::path& path) {
    // The loader has better words for an unreadable file, and for another engine's model.
    if (!open_file(path).and_then([](const ResourcePtr& file) { return identify(*file); })) return {};
    const Recognised found = recognise(path);
    constexpr FileKind may_load[]{FileKind::odyssey_model, FileKind::text_model, FileKind::source_model,
                                  FileKind::unrecognised};
    if (std::find(std::begin(may_load), std::end(may_load), found.kind) != std::end(may_load)) return {};
    const char* const advice =
        found.kind == FileKind::game_archive ? "; give it to --game, and name a model in it" : "";
    return fail(ErrorCode::unsupported, path_to_utf8(path),
                "this is " + std::string{found.description} + ", not a model" + advice);
}

}  // namespace mdlrt::samples
