#include "resources/steam.hpp"

#include "resources/folder.hpp"
#include "resources/matching.hpp"
#include "text/scan.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/key_values.hpp>

#include <fmt/format.h>

#include <charconv>

namespace mdlrt {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_libraries = 256;
constexpr std::size_t largest_record = std::size_t{4} << 20;

/// Unlike a game's KeyValues, Steam's put a backslash before each backslash and quotation mark. One before the last
/// mark of a line is kept: it ends a path that someone typed.
std::string without_escapes(std::string_view record) {
    std::string plain;
    for (std::size_t at = 0; at < record.size(); ++at) {
        const std::string_view rest = record.substr(at);
        const std::size_t after = rest.starts_with("\\\"") ? rest.find_first_not_of(" \t", 2) : std::string_view::npos;
        const bool is_quote = after != std::string_view::npos && rest.substr(after, 1).find_first_of("\r\n}") != 0;
        plain += is_quote ? '\'' : rest.front();
        if (is_quote || rest.starts_with("\\\\")) ++at;
    }
    return plain;
}

/// The first block of the record at `name` below `folder`; empty if it cannot be read.
source::KeyValues read_record(const fs::path& folder, std::string_view name, const WarningHandler& on_warning) {
    const std::optional<fs::path> path = find_path(folder, name);
    if (!path) return {};
    Result<source::KeyValues> roots =
        open_file(*path)
            .and_then([](const ResourcePtr& file) { return file->read_all(largest_record); })
            .and_then([&](const std::vector<std::byte>& bytes) {
                const std::string_view record{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
                return source::parse_key_values(without_escapes(record), path_to_utf8(*path), on_warning);
            });
    if (!roots) {
        detail::warn(on_warning, detail::Rule::missing_game_folder, path_to_utf8(*path),
                     "cannot be read, so what it lists is left out: " + roots.error().message);
        return {};
    }
    for (source::KeyValues& root : roots->children)
        if (root.is_block) return std::move(root);
    return {};
}

/// The folders that a Steam at `root` lists as its libraries.
std::vector<fs::path> listed_libraries(const fs::path& root, const WarningHandler& on_warning) {
    std::vector<fs::path> listed;
    for (const char* const name : {"config/libraryfolders.vdf", "steamapps/libraryfolders.vdf"}) {
        for (const source::KeyValues& library : read_record(root, name, on_warning).children) {
            // Until 2021 a library's number was followed by its path, and not by a block.
            const fs::path path = typed_path(text::trimmed(library.text("path", library.value)));
            if (!path.is_absolute() || listed.size() == most_libraries) continue;
            listed.push_back(find_path(path).value_or(path));
        }
        if (!listed.empty()) break;
    }
    return listed;
}

bool lies_in(fs::path inner, const fs::path& outer) {
    std::error_code unreadable;
    for (inner = fs::canonical(inner, unreadable); inner.has_relative_path(); inner = inner.parent_path())
        if (fs::equivalent(inner, outer, unreadable)) return true;
    return false;
}

}  // namespace

std::uint32_t steam_app_id(std::string_view written) noexcept {
    const std::string_view digits = text::trimmed(written);
    std::uint32_t id = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), id);
    return fault == std::errc{} && end == digits.data() + digits.size() ? id : 0;
}

Steam::Steam(const std::vector<fs::path>& roots, WarningHandler on_warning) : on_warning_(std::move(on_warning)) {
    std::vector<fs::path> read;
    for (const fs::path& root : roots) {
        if (!add_once(read, root)) continue;
        add_library(root);
        for (const fs::path& library : listed_libraries(root, on_warning_))
            add_library(library);
    }
}

Steam Steam::around(const fs::path& folder, WarningHandler on_warning) {
    std::vector<fs::path> roots;
    std::error_code unreadable;
    // A link may lead into a library, or out of one.
    for (fs::path above : {fs::absolute(folder, unreadable).lexically_normal(), fs::canonical(folder, unreadable)}) {
        while (above.has_relative_path() && !same_name(path_to_utf8(above.filename()), "steamapps"))
            above = above.parent_path();
        if (above.has_relative_path()) roots.push_back(above.parent_path());
    }
    for (fs::path& root : usual_steam_roots())
        roots.push_back(std::move(root));
    return {roots, std::move(on_warning)};
}

void Steam::add_library(const fs::path& root) {
    if (const std::optional<fs::path> library = find_path(root, "steamapps")) add_once(libraries_, *library);
}

std::optional<SteamApp> Steam::app_in(const fs::path& library, std::uint32_t id) const {
    const source::KeyValues manifest = read_record(library, fmt::format("appmanifest_{}.acf", id), on_warning_);
    const std::string_view installed = text::trimmed(manifest.text("installdir"));
    if (normalise_name(installed).value_or("").empty()) return std::nullopt;
    const std::optional<fs::path> folder = find_path(library, "common/" + std::string{installed});
    if (!folder) return std::nullopt;
    const std::string_view name = text::trimmed(manifest.text("name"));
    return SteamApp{id, name.empty() ? path_to_utf8(folder->filename()) : std::string{name}, *folder};
}

std::optional<SteamApp> Steam::app(std::uint32_t id) const {
    for (const fs::path& library : libraries_)
        if (std::optional<SteamApp> found = app_in(library, id)) return found;
    return std::nullopt;
}

std::vector<SteamApp> Steam::apps() const {
    constexpr std::string_view prefix = "appmanifest_";
    std::vector<SteamApp> found;
    for (const fs::path& library : libraries_) {
        const Listing listing{{library}};
        if (listing.fault()) {
            detail::warn(on_warning_, detail::Rule::missing_game_folder, listing.fault()->file,
                         listing.fault()->message);
        }
        for (const Listing::Entry& entry : listing.entries()) {
            if (!matches_wildcard("appmanifest_*.acf", entry.name) || !listing.is_preferred(entry)) continue;
            const std::uint32_t id =
                steam_app_id(entry.name.substr(prefix.size(), entry.name.rfind('.') - prefix.size()));
            if (std::optional<SteamApp> each = id != 0 ? app_in(library, id) : std::nullopt)
                found.push_back(std::move(*each));
        }
    }
    return found;
}

std::vector<fs::path> Steam::workshops(std::uint32_t id, const fs::path& game) const {
    for (const fs::path& library : libraries_) {
        const std::optional<SteamApp> installed = app_in(library, id);
        if (!installed || !lies_in(game, installed->folder)) continue;
        const std::string content = fmt::format("workshop/content/{}", id);
        std::vector<fs::path> folders{find_path(library, content).value_or(library / content)};
        for (const fs::path& other : libraries_)
            if (const std::optional<fs::path> found = find_path(other, content)) add_once(folders, *found);
        return folders;
    }
    return {};
}

}  // namespace mdlrt
