#include "draw/replaced_materials.hpp"

#include <mdlrt/engine/extra_terms.hpp>

#include <algorithm>

namespace mdlrt::detail {

void ReplacedMaterials::set(std::size_t material, const std::optional<Material>& terms) {
    const auto place = std::lower_bound(entries_.begin(), entries_.end(), material);
    const bool known = place != entries_.end() && place->material == material;
    if (!terms) {
        if (known) entries_.erase(place);
        return;
    }
    Entry entry{material, *terms};
    const auto keep = [&](std::span<const Texture* const> textures) {
        for (const Texture* const texture : textures) {
            if (TextureRef owner = texture != nullptr ? texture->weak_from_this().lock() : nullptr)
                entry.borrowed.push_back(std::move(owner));
        }
    };
    keep(std::array{terms->base, terms->lightmap, terms->normal_map, terms->environment, terms->mask, terms->iris});
    if (terms->extra != nullptr) {
        auto copy = std::make_shared<const ExtraTerms>(*terms->extra);
        keep(copy->textures());
        entry.terms.extra = copy.get();
        entry.borrowed.push_back(std::move(copy));
    }
    if (known)
        *place = std::move(entry);
    else
        entries_.insert(place, std::move(entry));
}

const Material* ReplacedMaterials::find(std::size_t material) const noexcept {
    const auto place = std::lower_bound(entries_.begin(), entries_.end(), material);
    return place != entries_.end() && place->material == material ? &place->terms : nullptr;
}

void ReplacedMaterials::keep_alive(DrawList& list) const {
    for (const Entry& entry : entries_)
        list.sources.insert(list.sources.end(), entry.borrowed.begin(), entry.borrowed.end());
}

}  // namespace mdlrt::detail
