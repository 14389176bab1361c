// From a name to a texture: its TXI, then the best of its picture files, or the numbered series that the TXI asks for.
#include "odyssey/textures/readers.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

using namespace textures;

/// Null if there is no such file. Any other failure is thrown.
ResourcePtr open_if_present(const ResourceProvider& provider, const std::string& name) {
    Result<ResourcePtr> file = provider.open(name);
    if (detail::is_miss(file)) return nullptr;
    return detail::take(std::move(file));
}

/// A TXI that cannot be read costs the texture its effects, not its picture.
Txi separate_txi(const ResourceProvider& provider, const std::string& name, const LoadOptions& options) {
    const std::string file_name = name + ".txi";
    Result<Txi> txi = detail::guarded(file_name, [&]() -> Result<Txi> {
        const ResourcePtr file = open_if_present(provider, file_name);
        if (!file) return Txi{};
        return parse_txi(mdlrt::text::read(*file, options.limits), file->origin(), options.on_warning);
    });
    if (!txi) detail::warn(options.on_warning, detail::Rule::unreadable_txi, file_name, txi.error().message);
    return txi.value_or(Txi{});
}

/// The file is null if there is none.
std::pair<ResourcePtr, const PictureType*> best_picture_file(const ResourceProvider& provider,
                                                             const std::string& name) {
    ResourcePtr best;
    const PictureType* best_type = nullptr;
    for (const PictureType& type : picture_types) {
        ResourcePtr file = open_if_present(provider, name + std::string{type.extension});
        if (!file || (best && file->place() <= best->place())) continue;
        best = std::move(file);
        best_type = &type;
    }
    return {std::move(best), best_type};
}

std::optional<Picture> find_picture(const ResourceProvider& provider, const std::string& name, const Txi& txi,
                                    const LoadOptions& options) {
    const auto [file, type] = best_picture_file(provider, name);
    if (!file) return {};
    return read_picture(*file, *type, txi, options);
}

void append_frame(Texture& series, const Texture& next, const Limits& limits) {
    if (next.width != series.width || next.height != series.height || next.faces != series.faces)
        throw Error{ErrorCode::mismatch, next.origin, fmt::format("its size is not that of {}", series.origin)};
    series.frames += next.frames;
    check_size(series, limits);
    series.pixels.insert(series.pixels.end(), next.pixels.begin(), next.pixels.end());
}

/// The numbered files of a `filerange`, up to the first that is missing.
std::optional<Texture> find_series(const ResourceProvider& provider, const std::string& name, const Txi& txi,
                                   const LoadOptions& options) {
    std::optional<Texture> series;
    for (int index = 0; index < txi.file_range; ++index) {
        std::optional<Picture> part = find_picture(provider, fmt::format("{}{}", name, index), {}, options);
        if (!part) part = find_picture(provider, fmt::format("{}{:02}", name, index), {}, options);
        if (!part) {
            detail::warn(options.on_warning, detail::Rule::missing_texture, name + ".txi",
                         fmt::format("filerange asks for {} files, and {}{} is missing", txi.file_range, name, index));
            break;
        }
        Texture next = editable(std::move(part->texture), options.limits);
        if (series)
            append_frame(*series, next, options.limits);
        else
            series = std::move(next);
    }
    if (series && txi.cube && series->frames == cube_faces && series->faces == 1 && series->width == series->height)
        series = orient_cube(std::move(*series), options.limits);
    return series;
}

/// A generated texture at rest: mid-grey, which as a height map is flat. Its size would make no difference.
Texture generated_at_rest(const std::string& name, const Txi& txi) {
    constexpr std::byte half{128};
    constexpr std::byte full{255};
    Texture texture;
    texture.origin = name + ".txi";
    texture.width = texture.height = 1;
    texture.bottom_up = true;
    texture.pixels = {half, half, txi.bump == Txi::Bump::normal_map ? full : half, full};
    return texture;
}

}  // namespace

bool names_texture(std::string_view name) noexcept {
    return !name.empty() && !same_name(name, "null");
}

Txi find_txi(const ResourceProvider& provider, std::string_view name, const Limits& limits) {
    const auto read = [&]() -> Result<Txi> {
        const std::string stem = normalise_name(name).value_or("");
        const Txi separate = separate_txi(provider, stem, {limits});
        const auto [file, type] = best_picture_file(provider, stem);
        if (!file || type->read != read_tpc) return separate;
        TextureFile stored{*file, limits};
        return read_tpc_txi(stored, separate, limits);
    };
    return detail::guarded(name, read).value_or(Txi{});
}

Result<FoundTexture> find_texture(const ResourceProvider& provider, std::string_view name, const LoadOptions& options) {
    return detail::guarded(name, [&]() -> Result<FoundTexture> {
        const std::string stem = normalise_name(name).value_or("");
        if (!names_texture(stem)) return fail(ErrorCode::not_found, std::string{name}, "not the name of a texture");

        Txi txi = separate_txi(provider, stem, options);
        std::optional<Picture> picture = find_picture(provider, stem, txi, options);
        if (picture) txi = picture->txi;
        if (std::optional<Texture> series = find_series(provider, stem, txi, options))
            picture = Picture{std::move(*series), txi};
        if (!picture && txi.procedure == Txi::Procedure::generated)
            picture = Picture{generated_at_rest(stem, txi), txi};
        if (!picture) return fail(ErrorCode::not_found, std::string{name}, "no TPC, DDS or TGA has this name");

        set_sampling(picture->texture, txi);
        convert_height_map(*picture, options.limits);
        return FoundTexture{std::make_shared<const Texture>(std::move(picture->texture)), std::move(txi)};
    });
}

}  // namespace mdlrt::odyssey
