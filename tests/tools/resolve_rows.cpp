// resolve_rows FOLDER: holds what rows of the games' real tables resolve to against answers that were worked out apart
// from this code. FOLDER has the tables in k1/ and k2/. Every texture counts as there.
#include "support/results.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/resources.hpp>

#include <fmt/format.h>

using namespace mdlrt;
using namespace mdlrt::odyssey;
using test::must;

namespace {

struct WorkedRow {
    Game game;
    std::size_t row;
    CreatureOptions options;
    std::string_view names;  ///< Label, body, texture, head, head texture and environment map.
};

const WorkedRow worked_rows[] = {
    {Game::k1, 22, {}, "Unique_Darth_Revan|N_DarthRevan||||CM_Baremetal"},
    {Game::k1, 38, {}, "Republic_Soldier_Mal_White|N_RepSold|N_RepSold01|comm_w_m||"},
    {Game::k1, 47, {}, "Alien_Twilek_Female_01|N_TwilekF|N_TwilekFA01|twilek_f||"},
    {Game::k1, 167, {}, "P_MAL_C_MED_01|PMBAM|PMBAM01|PMHC01||"},
    {Game::k1, 167, {.alignment = 20}, "P_MAL_C_MED_01|PMBAM|PMBAMD01|PMHC01|PMHC01D3|"},
    {Game::k1, 167, {.armour = 'j'}, "P_MAL_C_MED_01|PMBJM|PMBJ01|PMHC01||"},
    {Game::k1, 228, {}, "Alien_Hutt_02|C_Hutt|c_hutt02|||"},
    {Game::k1, 236, {}, "Droid_War_02|C_DrdWar|c_DrdWar02|||CM_Baremetal"},
    {Game::k1, 271, {}, "Alien_Wookie_Male_02|N_WookieM|N_WookieM02|||"},
    {Game::k2, 48, {}, "Twilek_Male_01_C|N_TwilekM|N_TwilekMA01|twilek_m|twilek_m01|"},
    {Game::k2, 104, {.alignment = 10}, "P_FEM_A_MED_05|PFBAM|PFBAMD01|PFHA05|PFHA05D2|"},
    {Game::k2, 365, {}, "Twilek_Male_03_F|N_TwilekM|N_TwilekMD01|twilek_m|twilek_m03|"},
    {Game::k2, 449, {'m', 2}, "Twilek_Commoner_M_01_C|PMBMM|PMBM02|twilek_m|twilek_m01|"},
    {Game::k2, 506, {}, "Onderon_Commoner_Fem_05|N_OndComF1||PFHA05|PFHA05|"},
    {Game::k2, 514, {}, "Creature_Bomabeast_Small|C_BomabeastV|C_Boma_V_D|||"},
};

Tables tables_in(const std::filesystem::path& folder) {
    Resources files;
    must(files.mount(folder));
    return must(load_tables(files));
}

bool all_agree(const std::filesystem::path& folder) {
    int checks = 0, failures = 0;
    const auto expect = [&](std::string_view found, std::string_view wanted) {
        ++checks;
        if (same_name(found, wanted)) return;
        ++failures;
        fmt::print("expected {}, found {}\n", wanted, found);
    };
    const Tables first = tables_in(folder / "k1"), second = tables_in(folder / "k2");
    for (const WorkedRow& worked : worked_rows) {
        // The game is told from the columns, so that is checked too.
        const Tables& tables = worked.game == Game::k1 ? first : second;
        const Creature made = must(resolve_creature(tables, game_of(tables), worked.row, worked.options,
                                                    [](std::string_view) { return true; }));
        expect(fmt::format("{}|{}|{}|{}|{}|{}", tables.appearance.cell(worked.row, "label"), made.body, made.texture,
                           made.head, made.head_texture, made.environment_map),
               worked.names);
    }
    const NameTest is_first_variation = [](std::string_view name) { return name.ends_with("_001"); };
    expect(must(resolve_item(first, 12, 1, is_first_variation)), "w_BlstrPstl_001");
    expect(must(resolve_item(first, 79, 1, is_first_variation)), "w_warblade_001");
    expect(must(resolve_item(first, 79, 99, is_first_variation)), "w_Shortswrd_001");
    expect(must(resolve_placeable(second, 363)), "plc_bed3");
    expect(must(resolve_door(second, 124)), "DOR_MALFF");
    fmt::print("{} of {} rows agree\n", checks - failures, checks);
    return failures == 0;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    try {
        return all_agree(argv[1]) ? 0 : 1;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
