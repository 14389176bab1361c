#include "convert/diff/diff.hpp"

#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

Json json_of_difference(const diff::Difference& difference) {
    Json places = Json::array();
    for (const diff::Place& place : difference.places) {
        Json entry{{"kind", place.noun}, {"name", place.name}, {"detail", place.detail}, {"amount", place.amount}};
        if (place.time) entry.update(Json{{"node", place.node}, {"time", *place.time}});
        places.push_back(std::move(entry));
    }
    return {{"topic", to_string(difference.topic)},
            {"change", to_string(difference.change)},
            {"property", difference.property},
            {"message", to_string(difference)},
            {"places", std::move(places)}};
}

}  // namespace

int run_diff(const DiffArguments& arguments) {
    GameOptions game = arguments.game;
    game.load_materials = false;
    // Each side has a session of its own, so that it finds the supermodels and collision files beside itself.
    const auto session_a = need(Session::start(game, arguments.a));
    const ModelRef a = need(session_a->open(arguments.a, {.lod_variants = false}));
    const auto session_b = need(Session::start(game, arguments.b));
    const ModelRef b = need(session_b->open(arguments.b, {.lod_variants = false}));
    const std::vector<diff::Difference> differences = diff::compare(
        *a, *b, arguments.exact ? diff::Tolerances{0, 0, 0} : arguments.tolerances, session_a->load_options());
    if (arguments.json) {
        Json list = Json::array();
        for (const diff::Difference& difference : differences)
            list.push_back(json_of_difference(difference));
        print_json({{"a", arguments.a}, {"b", arguments.b}, {"same", differences.empty()}, {"differences", list}});
    } else if (!differences.empty()) {
        fmt::print("A: {}\nB: {}\n", printable(arguments.a), printable(arguments.b));
        for (const diff::Difference& difference : differences)
            fmt::print("{}: {}\n", to_string(difference.topic), printable(to_string(difference)));
    }
    return differences.empty() ? 0 : 1;
}

}  // namespace mdlrt::cli
