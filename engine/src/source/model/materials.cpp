#include "source/model/materials.hpp"

#include "base/bytes.hpp"
#include "library/file_cache.hpp"
#include "source/model/shading.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::source::runtime {
namespace {

using detail::Rule;

/// A kind of file that a model's materials need, and the rules for one that cannot be had.
struct FileKind {
    const char* name;
    Rule missing, damaged;
};
constexpr FileKind material_file{"material", Rule::missing_material, Rule::bad_material};
constexpr FileKind texture_file{"texture", Rule::missing_texture, Rule::bad_texture};

/// Twice what the compiler allows. Every material is tried in every folder, so there has to be some limit.
constexpr std::size_t most_folders = 64;

class MaterialLoader {
public:
    MaterialLoader(Materials& materials, detail::FileCache& cache, const Header& header, const std::string& file,
                   const LoadOptions& options, const DependencyHandler& on_file)
        : materials_(materials), cache_(cache), file_(file), options_(options), on_file_(on_file) {
        const std::size_t listed = header.material_folders.size();
        for (std::size_t folder = 0; folder < std::min(listed, most_folders); ++folder)
            folders_.push_back(header.material_folder(folder));
        if (listed > most_folders) {
            detail::warn(options.on_warning, Rule::too_many_material_folders, file,
                         fmt::format("only the first {} of its {} are searched", most_folders, listed));
        }
    }

    MeshMaterial material(std::string_view name) {
        const Result<Vmt> vmt = find_vmt(cache_.provider(), folders_, name, options_);
        vmt ? note_file(material_file, name, {}, vmt->origin) : note_failure(material_file, name, {}, vmt.error());
        const auto open = [&](std::string_view parameter) { return texture(*vmt, parameter, name); };
        if (!vmt) return neutral_material();
        MeshMaterial loaded = material_of(*vmt, open);
        loaded.found = true;
        return loaded;
    }

private:
    const Texture* texture(const Vmt& vmt, std::string_view parameter, std::string_view material) {
        const std::string name = vmt.texture(parameter);
        if (name.empty()) return parameter == "$envmap" ? keep(cache_.supplied_texture("env_cubemap")) : nullptr;
        const auto [known, fresh] = textures_.try_emplace(name, nullptr);
        if (!fresh) return known->second;

        Result<TextureRef> found = cache_.supplied_texture(name);
        if (*found == nullptr) {
            found = cache_.shared<Texture>(name, options_.on_warning, [&](const LoadOptions& options) {
                return load_texture(cache_.provider(), name, options).map([&](TextureRef loaded) {
                    return cache_.count_pixels(std::move(loaded));
                });
            });
        }
        if (!found) {
            note_failure(texture_file, name, material, found.error());
            return nullptr;
        }
        const std::string_view origin = (*found)->origin;
        note_file(texture_file, name, material, origin.empty() ? "the host" : origin);
        return known->second = keep(std::move(*found));
    }

    const Texture* keep(TextureRef texture) { return materials_.textures.emplace_back(std::move(texture)).get(); }

    void note_file(const FileKind& kind, std::string_view name, std::string_view user, std::string_view origin) const {
        if (on_file_) on_file_({kind.name, std::string{name}, std::string{origin}, std::string{user}});
    }

    void note_failure(const FileKind& kind, std::string_view name, std::string_view user, const Error& error) const {
        // A damaged file was found, so it has an origin.
        const bool missing = error.code == ErrorCode::not_found;
        note_file(kind, name, user, missing ? std::string_view{} : error.file);
        if (!options_.on_warning) return;
        detail::warn(options_.on_warning, missing ? kind.missing : kind.damaged, file_,
                     missing ? fmt::format("{} '{}' is missing", kind.name, name) : to_string(error), user);
    }

    Materials& materials_;
    detail::FileCache& cache_;
    const std::string& file_;
    const LoadOptions& options_;
    const DependencyHandler& on_file_;
    std::vector<std::string_view> folders_;
    std::map<std::string, const Texture*> textures_;
};

/// Compilers also list materials that no mesh wears in any skin. Their absence is not worth a warning.
std::vector<bool> materials_in_use(const Header& header) {
    std::vector<bool> columns(header.skin_count > 0 ? header.skin_columns.get() : 0);
    for (const BodyPart& part : header.body_parts()) {
        for (const Submodel& model : part.models()) {
            for (const Mesh& mesh : model.meshes())
                columns[mesh.skin_column] = true;
        }
    }
    std::vector<bool> used(header.materials.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
        for (int family = 0; columns[column] && family < header.skin_count; ++family)
            used[header.skin(family)[column]] = true;
    }
    return used;
}

}  // namespace

MaterialList::MaterialList(const Image& image) {
    if (!image.has_geometry()) return;
    const Header& header = image.header();
    std::map<std::string, std::size_t> numbers;
    const auto number_of = [&](std::string_view name) {
        std::optional<std::string> key = normalise_name(name);
        const auto [known, fresh] = numbers.try_emplace(key ? std::move(*key) : fold_case(name), names.size());
        if (fresh) names.push_back(name);
        return known->second;
    };

    const std::vector<bool> used = materials_in_use(header);
    std::vector<std::size_t> own(used.size());
    names.reserve(std::count(used.begin(), used.end(), true));
    for (std::size_t number = 0; number < used.size(); ++number) {
        if (used[number]) own[number] = number_of(header.materials()[number].name());
    }

    by_lod.assign(image.lod_count(), own);
    const auto lists = header.index_file->replacement_lists(image.lod_count());
    const std::size_t shadow_lods = (header.flags & header_flag::has_shadow_lod) != 0 ? 1 : 0;
    for (std::size_t lod = header.root_lod; lod + shadow_lods < lists.size(); ++lod) {
        // Only the last replacement of a material that is worn gets loaded.
        std::vector<const vtx::Replacement*> last(own.size());
        for (const vtx::Replacement& replacement : lists[lod].replacements()) {
            const auto number = static_cast<std::size_t>(replacement.material.get());
            if (number < own.size() && used[number]) last[number] = &replacement;
        }
        for (std::size_t number = 0; number < last.size(); ++number) {
            if (last[number] != nullptr) by_lod[lod][number] = number_of(last[number]->name());
        }
    }
}

Materials::Materials(const Image& image) {
    MaterialList list{image};
    all.assign(list.names.size(), neutral_material());
    by_lod = std::move(list.by_lod);
}

Materials::Materials(detail::FileCache& cache, const Image& image, const std::string& file, const LoadOptions& options,
                     const DependencyHandler& on_file) {
    if (!image.has_geometry()) return;
    MaterialLoader loader{*this, cache, image.header(), file, options, on_file};
    MaterialList list{image};
    all.reserve(list.names.size());
    for (const std::string_view name : list.names)
        all.push_back(loader.material(name));
    by_lod = std::move(list.by_lod);
}

std::size_t Materials::bytes() const noexcept {
    std::size_t bytes = detail::bytes_of(all, by_lod, textures);
    for (const std::vector<std::size_t>& numbers : by_lod)
        bytes += detail::bytes_of(numbers);
    return bytes;
}

}  // namespace mdlrt::source::runtime
