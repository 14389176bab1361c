#include "resources/system.hpp"

#include <cstdlib>
#include <string>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

namespace mdlrt {

#ifdef _WIN32

namespace {

/// Empty if there is no such text.
std::wstring registry_text(HKEY hive, REGSAM view, const std::wstring& key, const std::wstring& value) {
    constexpr std::size_t longest_path = 32768;
    std::wstring text(longest_path, L'\0');
    auto bytes = static_cast<DWORD>(text.size() * sizeof(wchar_t));
    HKEY opened = nullptr;
    if (RegOpenKeyExW(hive, key.c_str(), 0, KEY_QUERY_VALUE | view, &opened) != ERROR_SUCCESS) return {};
    // This call ends the text with a NUL, and expands the variables in a REG_EXPAND_SZ.
    const LONG status = RegGetValueW(opened, nullptr, value.c_str(), RRF_RT_REG_SZ, nullptr, text.data(), &bytes);
    RegCloseKey(opened);
    text.resize(status == ERROR_SUCCESS ? text.find(L'\0') : 0);
    std::erase(text, L'"');  // Some installers quote the path.
    return text;
}

}  // namespace

std::vector<std::filesystem::path> registered_paths(std::string_view key, std::string_view value) {
    const std::wstring wide_key = L"SOFTWARE\\" + std::wstring(key.begin(), key.end());
    const std::wstring wide_value(value.begin(), value.end());
    std::vector<std::filesystem::path> paths;
    for (const std::wstring& text : {registry_text(HKEY_LOCAL_MACHINE, KEY_WOW64_32KEY, wide_key, wide_value),
                                     registry_text(HKEY_LOCAL_MACHINE, KEY_WOW64_64KEY, wide_key, wide_value),
                                     registry_text(HKEY_CURRENT_USER, 0, wide_key, wide_value)}) {
        if (!text.empty()) paths.emplace_back(text);
    }
    return paths;
}

std::vector<std::filesystem::path> usual_steam_roots() {
    std::vector<std::filesystem::path> roots = registered_paths("Valve\\Steam", "InstallPath");
    for (std::filesystem::path& root : registered_paths("Valve\\Steam", "SteamPath"))
        roots.push_back(std::move(root));
    return roots;
}

#else

std::vector<std::filesystem::path> registered_paths(std::string_view, std::string_view) {
    return {};
}

std::vector<std::filesystem::path> usual_steam_roots() {
    const auto folder_in = [](const char* variable) {
        const char* const text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing of ours sets one.
        return std::filesystem::path{text != nullptr ? text : ""};
    };
    std::vector<std::filesystem::path> roots;
    if (const std::filesystem::path data = folder_in("XDG_DATA_HOME"); data.is_absolute())
        roots.push_back(data / "Steam");
    const std::filesystem::path home = folder_in("HOME");
    if (!home.is_absolute()) return roots;
    // Flatpak and Snap each give Steam a home of its own.
    for (const char* const own_home : {"", ".var/app/com.valvesoftware.Steam", "snap/steam/common"}) {
        for (const char* const root : {".local/share/Steam", ".steam/steam"})
            roots.push_back(home / own_home / root);
    }
    roots.push_back(home / ".var/app/com.valvesoftware.Steam/data/Steam");
    roots.push_back(home / "Library/Application Support/Steam");
    return roots;
}

#endif

}  // namespace mdlrt
