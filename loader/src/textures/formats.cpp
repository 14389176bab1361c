// Picks a texture's reader by the extension of its name.
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include "odyssey/textures/readers.hpp"
#include "source/materials/vtf.hpp"

namespace mdlrt {
namespace {

Result<TextureRef> read_texture(const Resource& file, std::string_view name, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<TextureRef> {
        const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
        if (same_name(extension, ".vtf")) return std::make_shared<const Texture>(source::read_vtf(file, options));
        for (const odyssey::PictureType& type : odyssey::picture_types) {
            if (same_name(extension, type.extension))
                return std::make_shared<const Texture>(odyssey::read_picture(file, type, {}, options).texture);
        }
        return fail(ErrorCode::unsupported, std::string{file.origin()},
                    "not a texture: its name must end in .tpc, .tga, .dds or .vtf");
    });
}

}  // namespace

Result<TextureRef> load_texture(const Resource& file, const LoadOptions& options) {
    return read_texture(file, file.origin(), options);
}

Result<TextureRef> load_texture(const ResourceProvider& provider, std::string_view name, const LoadOptions& options) {
    return detail::guarded(name, [&]() -> Result<TextureRef> {
        const std::optional<std::string> normal = normalise_name(name);
        if (!normal) return fail(ErrorCode::not_found, std::string{name}, "not the name of a texture");
        Result<ResourcePtr> file = provider.open(*normal);
        if (file) return read_texture(**file, *normal, options);
        if (file.error().file.empty()) file.error().file = name;
        return detail::pass_on(file);
    });
}

}  // namespace mdlrt
