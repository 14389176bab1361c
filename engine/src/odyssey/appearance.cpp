// From rows of the games' tables to names. docs/creatures.md has the rules in words.
#include <mdlrt/engine/odyssey/appearance.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

constexpr char no_armour = 'a';
/// The lightest alignment at which the dark side shows.
constexpr int dark_alignment = 40;

struct DarkStage {
    int lightest;
    std::string_view column;
};
constexpr DarkStage dark_stages[] = {
    {10, "headtexvvve"}, {20, "headtexvve"}, {30, "headtexve"}, {dark_alignment, "headtexe"}};

/// The values are the letters of `modeltype`.
enum class BodyType : char { simple = 's', by_armour = 'b', full = 'f', limited = 'l' };

BodyType body_type_of(std::string_view cell) {
    const std::string letters = fold_case(cell);
    for (const BodyType type : {BodyType::simple, BodyType::by_armour, BodyType::full, BodyType::limited}) {
        if (letters.find(static_cast<char>(type)) != std::string::npos) return type;
    }
    return BodyType::simple;
}

bool is_armour_letter(char folded) noexcept {
    return folded >= 'a' && folded <= 'z';
}

Result<std::string> model_in(const Table& table, std::size_t row, std::string_view column) {
    return detail::guarded(table.origin(), [&]() -> Result<std::string> {
        if (const std::string_view name = table.cell(row, column); !name.empty()) return std::string{name};
        return table.find_row(std::to_string(row)).and_then([&](std::size_t) -> Result<std::string> {
            return fail(ErrorCode::not_found, table.origin(), fmt::format("row {} has no model in {}", row, column));
        });
    });
}

/// Chooses among the cells of one row of appearance.2da.
struct Wardrobe {
    const Tables& tables;
    Game game;
    std::size_t row;
    const CreatureOptions& options;
    const NameTest& texture_exists;

    std::string_view cell(std::string_view column) const noexcept { return tables.appearance.cell(row, column); }
    bool exists(std::string_view texture) const { return names_texture(texture) && texture_exists(texture); }
    std::string if_exists(std::string_view texture) const { return exists(texture) ? std::string{texture} : ""; }
    char letter() const noexcept { return std::min(fold_case(options.armour), game == Game::k1 ? 'j' : 'n'); }

    float metres(std::string_view column) const noexcept {
        constexpr double farthest = 1e6;
        return static_cast<float>(std::clamp(tables.appearance.number(row, column).value_or(0.0), 0.0, farthest));
    }

    std::string armour_texture() const {
        const std::string_view darkening_letters = game == Game::k1 ? "a" : "abil";
        if (options.alignment <= dark_alignment && darkening_letters.find(letter()) != std::string_view::npos) {
            const std::string dark{cell(fmt::format("tex{}evil", letter()))};
            if (!dark.empty() && exists(dark + "01")) return dark + "01";
        }
        const std::string stem{cell(fmt::format("tex{}", letter()))};
        if (stem.empty()) return {};
        const std::string varied = fmt::format("{}{:02}", stem, options.texture_variation);
        return options.texture_variation > 1 && exists(varied) ? varied : stem + "01";
    }

    /// Of heads.2da.
    std::optional<std::size_t> head_row() const noexcept {
        const bool backup = options.backup_head && !cell("backuphead").empty();
        const std::optional<double> head = tables.appearance.number(row, backup ? "backuphead" : "normalhead");
        if (!head || *head < 0.0 || *head > static_cast<double>(Table::most_rows)) return std::nullopt;
        return static_cast<std::size_t>(*head);
    }

    std::string head_texture(std::size_t head) const {
        const auto* const stage =
            std::find_if(std::begin(dark_stages), std::end(dark_stages),
                         [&](const DarkStage& each) { return options.alignment <= each.lightest; });
        std::string_view texture = stage != std::end(dark_stages) ? tables.heads.cell(head, stage->column) : "";
        if (texture.empty() && game == Game::k2) texture = tables.heads.cell(head, "alttexture");
        return if_exists(texture);
    }

    Result<Creature> creature() const {
        const BodyType type = body_type_of(cell("modeltype"));
        const bool dressed = type == BodyType::by_armour;
        Result<std::string> body =
            model_in(tables.appearance, row, dressed ? fmt::format("model{}", letter()) : "race");
        if (!body) return detail::pass_on(body);

        const std::string prefix = dressed || type == BodyType::full ? "" : "c";
        Creature chosen{.body = std::move(*body),
                        .texture = dressed ? armour_texture() : if_exists(cell("racetex")),
                        .holds_weapons = type != BodyType::simple,
                        .idle_clip = prefix + "pause1",
                        .walk_clip = prefix + "walk",
                        .run_clip = prefix + "run",
                        .walk_distance = metres("walkdist"),
                        .run_distance = metres("rundist")};
        if (const std::optional<std::size_t> head = dressed ? head_row() : std::nullopt) {
            chosen.head_row = head;
            chosen.head = tables.heads.cell(*head, "head");
            chosen.head_texture = head_texture(*head);
        }
        // DEFAULT stands for the area's map, which hardly any area has.
        if (const std::string_view map = cell("envmap"); names_texture(map) && !same_name(map, "default"))
            chosen.environment_map = map;
        return chosen;
    }
};

}  // namespace

Result<Tables> load_tables(const ResourceProvider& files, const LoadOptions& options) {
    return detail::guarded({}, [&]() -> Result<Tables> {
        Tables all;
        for (Table* const table : {&all.appearance, &all.heads, &all.base_items, &all.placeables, &all.doors}) {
            Result<ResourcePtr> file = files.open(table->origin());
            if (!detail::is_miss(file)) *table = detail::take(Table::load(*detail::take(std::move(file)), options));
        }
        return all;
    });
}

Game game_of(const Tables& tables) noexcept {
    // A KotOR 1 table that a mod has widened seldom gains these, since that game never reads them.
    const Table& appearance = tables.appearance;
    const bool second = appearance.columns().empty()
                            ? tables.heads.find_column("alttexture").has_value()
                            : appearance.find_column("driveanimrun_pc") || appearance.find_column("texbevil");
    return second ? Game::k2 : Game::k1;
}

Result<Creature> resolve_creature(const Tables& tables, Game game, std::size_t row, const CreatureOptions& options,
                                  const NameTest& texture_exists) {
    return detail::guarded(tables.appearance.origin(), [&]() -> Result<Creature> {
        if (!is_armour_letter(fold_case(options.armour)))
            return fail(ErrorCode::invalid_argument, tables.appearance.origin(), "armour is a letter, from a for none");
        return Wardrobe{tables, game, row, options, texture_exists}.creature();
    });
}

char armour_letter(const Tables& tables, std::size_t item_row) noexcept {
    const std::string_view body = tables.base_items.cell(item_row, "bodyvar");
    return body.size() == 1 && is_armour_letter(fold_case(body[0])) ? fold_case(body[0]) : no_armour;
}

Result<std::string> resolve_item(const Tables& tables, std::size_t row, int model_variation,
                                 const NameTest& model_exists) {
    return detail::guarded(tables.base_items.origin(), [&]() -> Result<std::string> {
        const std::string_view kind = tables.base_items.cell(row, "itemclass");
        const std::string varied = fmt::format("{}_{:03}", kind, model_variation);
        if (!kind.empty() && model_exists(varied)) return varied;
        return model_in(tables.base_items, row, "defaultmodel");
    });
}

Result<std::string> resolve_placeable(const Tables& tables, std::size_t row) {
    return model_in(tables.placeables, row, "modelname");
}

Result<std::string> resolve_door(const Tables& tables, std::size_t row) {
    return model_in(tables.doors, row, "modelname");
}

}  // namespace mdlrt::odyssey
