#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include "odyssey/textures/readers.hpp"
#include "source/materials/vtf.hpp"

namespace mdlrt {

Result<TextureRef> load_texture(const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<TextureRef> {
        const std::string_view origin = file.origin();
        const std::string extension = fold_case(origin.substr(std::min(origin.rfind('.'), origin.size())));
        if (extension == ".vtf") return std::make_shared<const Texture>(source::read_vtf(file, options));
        for (const odyssey::PictureType& type : odyssey::picture_types) {
            if (extension == type.extension)
                return std::make_shared<const Texture>(odyssey::read_picture(file, type, {}, options).texture);
        }
        throw Error{ErrorCode::unsupported, {}, "not a texture: its name must end in .tpc, .tga, .dds or .vtf"};
    });
}

}  // namespace mdlrt
