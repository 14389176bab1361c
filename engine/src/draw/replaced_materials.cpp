#include "draw/replaced_materials.hpp"

#include <algorithm>

namespace mdlrt::detail {

void ReplacedMaterials::set(std::size_t material, const std::optional<Material>& terms) {
    const auto place = std::ranges::lower_bound(entries_, material, {}, &Entry::material);
    const bool known = place != entries_.end() && place->material == material;
    if (!terms) {
        if (known) entries_.erase(place);
        return;
    }
    Entry entry{material, *terms};
    for (const Texture* const texture :
         {terms->base, terms->lightmap, terms->normal_map, terms->environment, terms->mask, terms->iris}) {
        if (TextureRef owner = texture != nullptr ? texture->weak_from_this().lock() : nullptr)
            entry.textures.push_back(std::move(owner));
    }
    if (known)
        *place = std::move(entry);
    else
        entries_.insert(place, std::move(entry));
}

const Material* ReplacedMaterials::find(std::size_t material) const noexcept {
    const auto place = std::ranges::lower_bound(entries_, material, {}, &Entry::material);
    return place != entries_.end() && place->material == material ? &place->terms : nullptr;
}

void ReplacedMaterials::keep_alive(DrawList& list) const {
    for (const Entry& entry : entries_)
        list.sources.insert(list.sources.end(), entry.textures.begin(), entry.textures.end());
}

}  // namespace mdlrt::detail
