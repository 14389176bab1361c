#include "common/arguments.hpp"

#ifdef _WIN32
#include <mdlrt/loader/names.hpp>

#include <shlwapi.h>
#include <windows.h>

#include <memory>
#include <new>
#endif

namespace mdlrt::samples {

#ifdef _WIN32

namespace {

namespace fs = std::filesystem;

bool has_wildcard(const fs::path& path) {
    return path.native().find_first_of(L"*?") != std::wstring::npos;
}

/// FindFirstFile is of no use here: it also tries each file's short name, so that `*.mdl` takes `a.mdlbak`.
std::vector<fs::path> paths_that_fit(const fs::path& pattern) {
    if (!pattern.has_relative_path() || !has_wildcard(pattern)) return {pattern};
    std::vector<fs::path> paths;
    const fs::path name = pattern.filename();
    for (const fs::path& folder : paths_that_fit(pattern.parent_path())) {
        std::error_code unreadable;
        if (!has_wildcard(name)) {
            if (fs::exists(folder / name, unreadable)) paths.push_back(folder / name);
            continue;
        }
        for (fs::directory_iterator entry{folder / ".", unreadable}; entry != end(entry); entry.increment(unreadable)) {
            const fs::path found = entry->path().filename();
            if (PathMatchSpecW(found.c_str(), name.c_str()) != FALSE) paths.push_back(folder / found);
        }
    }
    return paths;
}

}  // namespace

// Those that `main` is given have lost whatever letters the system's code page lacks.
std::vector<std::string> utf8_arguments(int, const char* const*) {
    int count = 0;
    const std::unique_ptr<wchar_t* [], decltype(&LocalFree)> wide {
        CommandLineToArgvW(GetCommandLineW(), &count), LocalFree
    };
    if (!wide) throw std::bad_alloc{};
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index)
        arguments.push_back(path_to_utf8(wide[index]));
    return arguments;
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
    std::vector<std::string> paths;
    for (const fs::path& path : paths_that_fit(path_from_utf8(argument)))
        paths.push_back(path_to_utf8(path));
    if (paths.empty()) return {argument};
    std::sort(paths.begin(), paths.end());
    return paths;
}

#else

std::vector<std::string> utf8_arguments(int argc, const char* const* argv) {
    return {argc > 0 ? argv + 1 : argv, argv + argc};
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
    return {argument};
}

#endif

}  // namespace mdlrt::samples
