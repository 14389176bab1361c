#include "source/material/materials.hpp"

#include "base/bytes.hpp"
#include "library/file_cache.hpp"
#include "source/material/description.hpp"
#include "source/material/proxied_material.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <bitset>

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
                   const LoadOptions& options, MaterialReport* report)
        : materials_(materials), cache_(cache), file_(file), options_(options), report_(report) {
        const std::size_t listed = header.material_folders.size();
        for (std::size_t folder = 0; folder < std::min(listed, most_folders); ++folder)
            folders_.push_back(header.material_folder(folder));
        if (listed > most_folders) {
            detail::warn(options.on_warning, Rule::too_many_material_folders, file,
                         fmt::format("only the first {} of its {} are searched", most_folders, listed));
        }
    }

    MeshMaterial material(std::string_view name) {
        if (report_ != nullptr) report_->materials.emplace_back().name = name;
        const Result<Vmt> vmt = find_vmt(cache_.provider(), folders_, name, options_);
        if (!vmt) return without_file(name, vmt.error());
        note_file({material_file.name, name, vmt->origin});
        MeshMaterial loaded = from_text(*vmt, name);
        if (report_ != nullptr)
            describe_text(*vmt, loaded.proxied ? &loaded.proxied->proxies : nullptr, report_->materials.back());
        return loaded;
    }

private:
    struct KnownTexture {
        const Texture* texture = nullptr;
        std::string origin;  ///< Empty if it is missing.
    };
    struct FileUse {
        std::string_view kind, name, origin, user;
    };

    MeshMaterial without_file(std::string_view name, const Error& error) {
        note_failure(material_file, name, {}, error);
        if (report_ != nullptr) {
            report_->materials.back().origin = report_->files.back().origin;
            report_->materials.back().error = error.message;
            for (const std::string_view folder : folders_) {
                std::optional<std::string> path = vmt_path(folder, name);
                if (path && error.code == ErrorCode::not_found) report_->files.back().tried.push_back(std::move(*path));
            }
        }
        MeshMaterial stand_in{neutral_material()};
        stand_in.material.missing = true;
        return stand_in;
    }

    MeshMaterial from_text(const Vmt& vmt, std::string_view name) {
        std::array<const Texture*, shader_parameter_count> textures{};
        std::bitset<shader_parameter_count> asked;
        const TextureSource open = [&](std::size_t index) {
            if (!asked[index]) textures[index] = texture(vmt, shader_parameters[index].name, name);
            asked.set(index);
            return textures[index];
        };
        const Shader shader = shader_called(vmt.shader);
        ShaderValues values{vmt};
        std::optional<Proxies> proxies;
        if (!vmt.proxies.empty()) {
            proxies.emplace(vmt, values, open);
            proxies->apply(proxies->at_rest(), values);
            materials_.any_moves |= proxies->moves();
        }

        static constexpr ExtraTerms no_terms;
        const Shaded shaded = shade(shader, values, open);
        MeshMaterial loaded{shaded.material, !values.flag("$no_draw"), shader == Shader::teeth, shaded.reflection,
                            true};
        if (shaded.extra != no_terms) loaded.own_terms = std::make_shared<ExtraTerms>(shaded.extra);
        loaded.material.extra = loaded.own_terms ? loaded.own_terms.get() : &no_terms;
        if (proxies)
            loaded.proxied =
                std::make_shared<ProxiedMaterial>(ProxiedMaterial{shader, values, std::move(*proxies), textures});
        return loaded;
    }

    const Texture* texture(const Vmt& vmt, std::string_view parameter, std::string_view material) {
        const std::string name = vmt.texture(parameter);
        if (name.empty()) return parameter == "$envmap" ? keep(cache_.supplied_texture("env_cubemap")) : nullptr;
        const auto [entry, fresh] = textures_.try_emplace(name);
        KnownTexture& known = entry->second;
        if (fresh) known = load(name, material);
        if (report_ != nullptr)
            report_->materials.back().textures.push_back(
                {std::string{parameter}, name, known.origin, known.texture != nullptr});
        return known.texture;
    }

    KnownTexture load(const std::string& name, std::string_view material) {
        Result<TextureRef> found = cache_.supplied_texture(name);
        if (*found == nullptr) {
            found = cache_.shared<Texture>(name, options_.on_warning, [&](const LoadOptions& options) {
                return load_texture(cache_.provider(), name, options).map([&](TextureRef loaded) {
                    return cache_.count_pixels(std::move(loaded));
                });
            });
        }
        if (found)
            note_file({texture_file.name, name,
                       (*found)->origin.empty() ? "the host" : std::string_view{(*found)->origin}, material});
        else
            note_failure(texture_file, name, material, found.error());
        return {found ? keep(std::move(*found)) : nullptr, report_ != nullptr ? report_->files.back().origin : ""};
    }

    const Texture* keep(TextureRef texture) { return materials_.textures.emplace_back(std::move(texture)).get(); }

    void note_file(const FileUse& use) const {
        if (report_ != nullptr)
            report_->files.push_back(
                {std::string{use.kind}, std::string{use.name}, std::string{use.origin}, std::string{use.user}});
    }

    void note_failure(const FileKind& kind, std::string_view name, std::string_view user, const Error& error) const {
        // A damaged file was found, so it has an origin.
        const bool missing = error.code == ErrorCode::not_found;
        note_file({kind.name, name, missing ? std::string_view{} : error.file, user});
        if (!options_.on_warning) return;
        detail::warn(options_.on_warning, missing ? kind.missing : kind.damaged, file_,
                     missing ? fmt::format("{} '{}' is missing", kind.name, name) : to_string(error), user);
    }

    Materials& materials_;
    detail::FileCache& cache_;
    const std::string& file_;
    const LoadOptions& options_;
    MaterialReport* report_;
    std::vector<std::string_view> folders_;
    std::map<std::string, KnownTexture> textures_;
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
    all.assign(list.names.size(), {neutral_material()});
    by_lod = std::move(list.by_lod);
}

Materials::Materials(detail::FileCache& cache, const Image& image, const std::string& file, const LoadOptions& options,
                     MaterialReport* report) {
    if (!image.has_geometry()) return;
    MaterialLoader loader{*this, cache, image.header(), file, options, report};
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
    for (const MeshMaterial& material : all) {
        if (material.own_terms) bytes += sizeof(ExtraTerms);
        if (material.proxied) bytes += sizeof(ProxiedMaterial) + material.proxied->proxies.bytes();
    }
    return bytes;
}

}  // namespace mdlrt::source::runtime
