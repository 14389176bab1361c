// Runs the proxies of one instance's materials. An instance has one only if it needs it.
#pragma once

#include "source/material/materials.hpp"
#include "source/material/proxies.hpp"

#include <mdlrt/engine/draw_list.hpp>

namespace mdlrt::source::runtime {

class ProxyPlayer {
public:
    /// Borrows `materials`.
    explicit ProxyPlayer(const Materials& materials);

    /// As `Controls::set_game_value`.
    void set_game_value(std::string_view proxy, const std::optional<glm::vec3>& value);

    /// One of the materials at that time: the model's own if nothing in it has changed, and otherwise one that is valid
    /// until the next call, and whose extra terms `list` keeps alive. The proxies run once for each new time or game
    /// value, however often this is asked. Allocates nothing once warm.
    const MeshMaterial& play(std::size_t material, double seconds, std::uint64_t seed, DrawList& list);

private:
    struct Playing {
        std::vector<Variable> variables;
        std::optional<double> seconds;  ///< Of the last run; empty if a game value has changed since.
        bool at_rest = true;
        MeshMaterial worn;
        /// A list may be drawn while the next is collected, so terms are rewritten only once no list holds them.
        std::vector<std::shared_ptr<ExtraTerms>> terms;
        std::size_t current_terms = 0;

        void reshade(const MeshMaterial& rest);
        const ExtraTerms* hold(const ExtraTerms& wanted);
    };

    const Materials& materials_;
    std::vector<GameValue> game_values_;
    std::vector<std::unique_ptr<Playing>> playing_;  ///< By material; null until its proxies first run.
};

}  // namespace mdlrt::source::runtime
