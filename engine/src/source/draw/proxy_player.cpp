#include "source/draw/proxy_player.hpp"

#include "base/numbers.hpp"
#include "source/material/proxied_material.hpp"

#include <mdlrt/loader/names.hpp>

#include <algorithm>

namespace mdlrt::source::runtime {

ProxyPlayer::ProxyPlayer(const Materials& materials) : materials_(materials), playing_(materials.all.size()) {}

void ProxyPlayer::set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value) {
    if (value && !detail::is_finite(*value)) return;
    const auto known = std::find_if(game_values_.begin(), game_values_.end(),
                                    [&](const GameValue& each) { return same_name(each.proxy, proxy); });
    if (known == game_values_.end() ? !value : known->value == value) return;
    if (!value)
        game_values_.erase(known);
    else if (known == game_values_.end())
        game_values_.push_back({fold_case(proxy), *value});
    else
        known->value = *value;

    for (std::size_t material = 0; material < playing_.size(); ++material) {
        if (!playing_[material]) continue;
        playing_[material]->seconds.reset();
        // An unknown proxy has no value at rest to write over its last.
        const auto at_rest = materials_.all[material].proxied->proxies.at_rest();
        if (!value) playing_[material]->variables.assign(at_rest.begin(), at_rest.end());
    }
}

const MeshMaterial& ProxyPlayer::play(std::size_t material, double seconds, std::uint64_t seed, DrawList& list) {
    const MeshMaterial& rest = materials_.all[material];
    if (!rest.proxied) return rest;
    const Proxies& proxies = rest.proxied->proxies;
    if (!proxies.moves() && game_values_.empty()) return rest;

    std::unique_ptr<Playing>& playing = playing_[material];
    if (!playing) {
        playing = std::make_unique<Playing>(Playing{.variables = {proxies.at_rest().begin(), proxies.at_rest().end()},
                                                    .worn = rest,
                                                    .terms = {std::make_shared<ExtraTerms>()}});
    }
    if (playing->seconds != seconds) {
        playing->seconds = seconds;
        proxies.run({seconds, seed, game_values_}, playing->variables);
        playing->at_rest = !proxies.shows_change(playing->variables);
        if (!playing->at_rest) playing->reshade(rest);
    }
    list.sources.push_back(playing->terms[playing->current_terms]);
    return playing->at_rest ? rest : playing->worn;
}

void ProxyPlayer::Playing::reshade(const MeshMaterial& rest) {
    const ProxiedMaterial& proxied = *rest.proxied;
    ShaderValues values = proxied.values;
    proxied.proxies.apply(variables, values);
    const Shaded shaded = shade(proxied.shader, values, [&](std::size_t index) { return proxied.textures[index]; });
    worn.material = shaded.material;
    worn.material.extra = shaded.extra == *rest.material.extra ? rest.material.extra : hold(shaded.extra);
    worn.reflection = shaded.reflection;
    worn.visible = !values.flag("$no_draw");
}

const ExtraTerms* ProxyPlayer::Playing::hold(const ExtraTerms& wanted) {
    if (*terms[current_terms] == wanted) return terms[current_terms].get();
    const auto unheld = [](const std::shared_ptr<ExtraTerms>& each) { return each.use_count() == 1; };
    current_terms = static_cast<std::size_t>(std::find_if(terms.begin(), terms.end(), unheld) - terms.begin());
    if (current_terms == terms.size()) terms.push_back(std::make_shared<ExtraTerms>());
    // Reading the count orders nothing. Dropping a reference does: it comes after another thread's reads and its drop.
    std::shared_ptr<ExtraTerms>{terms[current_terms]}.reset();
    *terms[current_terms] = wanted;
    return terms[current_terms].get();
}

}  // namespace mdlrt::source::runtime
