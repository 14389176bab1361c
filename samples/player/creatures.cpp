#include "player/creatures.hpp"

#include "common/need.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::player {

Creatures::Creatures(samples::Session& session)
    : session_(session), tables_(samples::need(odyssey::load_tables(session.provider(), session.load_options()))),
      game_(odyssey::game_of(tables_)) {
    if (tables_.appearance.columns().empty())
        throw Error{ErrorCode::not_found, "appearance.2da",
                    "not found; give a KotOR install, or a folder of its tables, with --game"};
    if (const int installed = session.files().kotor_version(); installed != 0)
        game_ = installed == 1 ? odyssey::Game::k1 : odyssey::Game::k2;
}

char Creatures::armour_letter(const std::string& armour) const {
    const char first = fold_case(armour.front());
    if (armour.size() == 1 && first >= 'a' && first <= 'z') return first;
    return odyssey::armour_letter(tables_, samples::need(tables_.base_items.find_row(armour)));
}

Instance Creatures::make(const std::string& row, const Outfit& outfit, std::uint64_t seed) const {
    const std::size_t number = samples::need(tables_.appearance.find_row(row));
    const odyssey::CreatureOptions options{.armour = outfit.armour.empty() ? 'a' : armour_letter(outfit.armour),
                                           .texture_variation = outfit.variation,
                                           .alignment = outfit.alignment,
                                           .instance = {.seed = seed}};
    Result<Instance> creature = odyssey::make_creature(session_.library(), tables_, game_, number, options);
    if (!creature && creature.error().file != tables_.appearance.origin())
        creature.error().message += fmt::format("; it is the body of row {} of appearance.2da", number);
    return samples::need(std::move(creature));
}

std::vector<std::string> Creatures::labels() const {
    std::vector<std::string> labels;
    for (std::size_t row = 0; row < tables_.appearance.row_count(); ++row)
        labels.emplace_back(tables_.appearance.cell(row, "label"));
    return labels;
}

}  // namespace mdlrt::player
