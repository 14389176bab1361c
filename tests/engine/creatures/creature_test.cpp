// Rows of the games' tables, as names and as instances.
#include "support/catch.hpp"
#include "support/scene.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::CreatureOptions;
using odyssey::Game;

namespace {

struct Cast : Scene {
    Cast() {
        files.add("appearance.2da", R"(2DA V2.0
              modeltype race  racetex envmap  normalhead backuphead modela texa  texaevil modelb texb  texbevil modelj modeln walkdist
            0 B         no    no      DEFAULT 0          1          body   under dark     coat   cloth grim     last1  last2  1.5
            1 F         body  hide    shine   0          ****       no     no    no       ****   ****  ****     ****   ****   ****
            2 ****      beast absent  ****    ****       ****       ****   ****  ****     ****   ****  ****     ****   ****   ****
            3 b         no    ****    shine   ****       ****       body   ****  ****     ****   ****  ****     ****   ****   ****
            4 B         no    ****    shine   1          ****       body   under ****     ****   ****  ****     ****   ****   ****)");
        files.add("heads.2da", R"(2DA V2.0
              head alttexture headtexvvve headtexvve headtexve headtexe
            0 face alt        d4          d3         ****      absent
            1 mask alt        ****        ****       ****      ****)");
        tables = must(odyssey::load_tables(files, log.options()));
    }

    Result<odyssey::Creature> resolve(Game game, std::size_t row, const CreatureOptions& options = {}) const {
        return resolve_creature(tables, game, row, options,
                                [](std::string_view name) { return name != "absent" && name != "cloth09"; });
    }
    std::string names(Game game, std::size_t row, const CreatureOptions& options = {}) const {
        const odyssey::Creature made = must(resolve(game, row, options));
        return made.body + '|' + made.texture + '|' + made.head + '|' + made.head_texture + '|' + made.environment_map;
    }

    odyssey::Tables tables;
};

}  // namespace

TEST_CASE("Armour chooses a creature's body and its texture") {
    const Cast cast;
    CHECK(cast.names(Game::k1, 0) == "body|under01|face||");
    CHECK(cast.names(Game::k1, 0, {'B', 2}) == "coat|cloth02|face||");
    CHECK(cast.names(Game::k1, 0, {'b', 0}) == "coat|cloth01|face||");
    CHECK(cast.names(Game::k1, 0, {'b', 9}) == "coat|cloth01|face||");
    CHECK(cast.names(Game::k1, 0, {'z'}) == "last1||face||");
    CHECK(cast.names(Game::k2, 0, {'z'}) == "last2||face|alt|");
    CHECK(cast.names(Game::k1, 0, {.backup_head = true}) == "body|under01|mask||");
    CHECK(cast.names(Game::k1, 3, {.backup_head = true}) == "body||||shine");
    CHECK(refusal(cast.resolve(Game::k1, 0, {'c'})).message == "row 0 has no model in modelc");
    CHECK(refusal(cast.resolve(Game::k1, 5)).message == "there is no row 5: the last is 4");
    CHECK(refusal(cast.resolve(Game::k1, 0, {'1'})).code == ErrorCode::invalid_argument);
}

TEST_CASE("The dark side shows in stages, and in KotOR 2 on clothes too") {
    const Cast cast;
    CHECK(cast.names(Game::k2, 0, {.alignment = 41}) == "body|under01|face|alt|");
    CHECK(cast.names(Game::k2, 0, {.alignment = 40}) == "body|dark01|face||");
    CHECK(cast.names(Game::k2, 0, {.alignment = 30}) == "body|dark01|face|alt|");
    CHECK(cast.names(Game::k1, 0, {'b', 2, 11}) == "coat|cloth02|face|d3|");
    CHECK(cast.names(Game::k2, 0, {'b', 2, 10}) == "coat|grim01|face|d4|");
}

TEST_CASE("A creature of one piece ignores armour and heads") {
    const Cast cast;
    CHECK(cast.names(Game::k2, 1, {'b', 2, 0}) == "body|hide|||shine");
    CHECK(cast.names(Game::k2, 2) == "beast||||");
    const odyssey::Creature person = must(cast.resolve(Game::k1, 0)), beast = must(cast.resolve(Game::k1, 2));
    CHECK((person.holds_weapons && person.idle_clip == "pause1" && person.walk_distance == 1.5F));
    CHECK((!beast.holds_weapons && beast.run_clip == "crun" && beast.walk_distance == 0.0F));
}

TEST_CASE("The game is told from the tables, and items, placeables and doors resolve by theirs") {
    Cast cast;
    CHECK(game_of(cast.tables) == Game::k2);
    CHECK(refusal(resolve_door(cast.tables, 0)).file == "genericdoors.2da");
    cast.files.add("appearance.2da", "2DA V2.0\nlabel modela texaevil");
    cast.files.add("baseitems.2da", "2DA V2.0\nitemclass defaultmodel bodyvar\n0 w_gun w_any ****\n1 a_robe **** I");
    cast.files.add("placeables.2da", "2DA V2.0\nmodelname\n0 bed");
    cast.files.add("genericdoors.2da", "2DA V2.0\nmodelname\n0 gate");
    const odyssey::Tables tables = must(odyssey::load_tables(cast.files));
    CHECK(game_of(tables) == Game::k1);
    const odyssey::NameTest exists = [](std::string_view name) { return name == "w_gun_012"; };
    CHECK(must(resolve_item(tables, 0, 12, exists)) == "w_gun_012");
    CHECK(must(resolve_item(tables, 0, 1, exists)) == "w_any");
    CHECK(!resolve_item(tables, 1, 1, exists));
    CHECK(std::string{armour_letter(tables, 0), armour_letter(tables, 1), armour_letter(tables, 2)} == "aia");
    CHECK(must(resolve_placeable(tables, 0)) == "bed");
    CHECK(must(resolve_door(tables, 0)) == "gate");
    cast.files.add("heads.2da", "2DA V2.b\nhead");
    CHECK(refusal(odyssey::load_tables(cast.files)).code == ErrorCode::truncated);
}

TEST_CASE("One call makes a creature, and leaves out what cannot be had") {
    Cast cast;
    for (const char* texture : {"own", "under01", "alt", "shine"})
        cast.add_texture(texture);
    odyssey::ModelDesc body = quad_model("body", "own");
    body.nodes.push_back(node_of(odyssey::NodeType::dummy, "headhook", "body"));
    add_model(cast.files, body);
    add_model(cast.files, quad_model("mask", "own"));

    Instance whole = must(make_creature(cast.library, cast.tables, Game::k2, 4));
    const DrawList list = drawn(whole);
    REQUIRE(list.items.size() == 2);
    CHECK(list.items[0].material.base->origin == "under01.tga");
    CHECK(list.items[1].material.base->origin == "alt.tga");
    for (const DrawItem& item : list.items)
        CHECK(item.material.environment->origin == "shine.tga");
    CHECK(cast.log.warnings.empty());

    cast.files.remove("under01.tga");
    cast.library.forget_all();
    Instance headless = must(make_creature(cast.library, cast.tables, Game::k2, 0));
    CHECK(headless.attached("headhook") == nullptr);
    CHECK(drawn(headless).items.at(0).material.base->origin == "own.tga");
    CHECK((cast.log.has("missing-head") && cast.log.has("missing-texture")));

    cast.files.remove("shine.tga");
    Instance dull = must(make_creature(cast.library, cast.tables, Game::k2, 1));
    CHECK(!drawn(dull).items.at(0).material.base_is_opacity);
    CHECK(drawn(dull).items.at(0).material.environment->pixels == Bytes(4));
    CHECK(refusal(make_creature(cast.library, cast.tables, Game::k2, 2)).code == ErrorCode::not_found);
}

TEST_CASE("KotOR 2 keeps Bao-Dur's arm when a texture is replaced") {
    Scene scene;
    scene.add_texture("p_baodur_arm");
    scene.add_texture("shirt");
    odyssey::ModelDesc model = quad_model("body", "P_BaoDur_Arm");
    model.game = GENERATE(Game::k1, Game::k2);
    Instance body{scene.make(model)};
    must(body.as<odyssey::Controls>()->replace_texture("shirt"));
    CHECK(drawn(body).items.at(0).material.base->origin == (model.game == Game::k2 ? "p_baodur_arm.tga" : "shirt.tga"));
}
