#include "common/inputs.hpp"

#include "common/model_paths.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::samples {
namespace {

namespace fs = std::filesystem;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return fs::equivalent(a, b, absent);
}

std::span<const std::string_view> companion_extensions(const fs::path& input) {
    static constexpr std::string_view of_texture[]{".txi"};
    const std::string extension = fold_case(path_to_utf8(input.extension()));
    if (extension == ".mdl") return companion_endings;
    if (extension == ".tga" || extension == ".tpc" || extension == ".dds") return of_texture;
    return {};
}

/// The entries of NAME_000.vpk have their origin in NAME_dir.vpk. Any other file stands for itself.
fs::path index_of_archive(const fs::path& file) {
    const std::string name = path_to_utf8(file.filename());
    const std::size_t suffix = name.rfind('_');
    if (suffix == std::string::npos || !fold_case(name).ends_with(".vpk")) return file;
    return file.parent_path() / path_from_utf8(name.substr(0, suffix) + "_dir.vpk");
}

}  // namespace

void Inputs::add(std::string_view origin) {
    const std::lock_guard lock{mutex_};
    origins_.emplace(origin);
}

bool Inputs::holds(const fs::path& file) const {
    const fs::path index = index_of_archive(file);
    const std::lock_guard lock{mutex_};
    return std::any_of(origins_.begin(), origins_.end(), [&](std::string_view origin) {
        const fs::path whole = path_from_utf8(origin), archive = path_from_utf8(origin.substr(0, origin.rfind(':')));
        return same_file(whole, file) || same_file(archive, file) || same_file(archive, index);
    });
}

std::optional<std::string> Inputs::owner_of(const fs::path& file) const {
    const std::lock_guard lock{mutex_};
    for (const std::string& origin : origins_) {
        const fs::path input = path_from_utf8(origin);
        for (const std::string_view extension : companion_extensions(input)) {
            fs::path companion = fs::path{input}.replace_extension(extension);
            if (same_name(path_to_utf8(companion.filename()), path_to_utf8(file.filename())))
                companion.replace_filename(file.filename());  // A companion may be spelt in any letter case.
            if (same_file(companion, file)) return origin;
        }
    }
    return {};
}

Result<ResourcePtr> RecordingProvider::open(std::string_view name) const {
    Result<ResourcePtr> file = files_.open(name);
    if (file) inputs_.add((*file)->origin());
    return file;
}

}  // namespace mdlrt::samples
