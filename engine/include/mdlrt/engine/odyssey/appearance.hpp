/// Creatures, items, placeables and doors as the games choose them: from a row of a 2DA table to the names of models
/// and textures, and from there to an instance. These functions keep no state and are safe from any thread.
#pragma once

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/odyssey/layout.hpp>
#include <mdlrt/loader/odyssey/table.hpp>

namespace mdlrt::odyssey {

/// The tables that say how things look, each with the name of its file.
struct Tables {
    Table appearance{"appearance.2da"};
    Table heads{"heads.2da"};
    Table base_items{"baseitems.2da"};
    Table placeables{"placeables.2da"};
    Table doors{"genericdoors.2da"};
};

/// A table that is not found stays empty. One that cannot be read is an error.
[[nodiscard]] Result<Tables> load_tables(const ResourceProvider& files, const LoadOptions& options = {});
/// By the columns that only KotOR 2 has. For an install, `Resources::kotor_version` is surer.
[[nodiscard]] Game game_of(const Tables& tables) noexcept;

/// Whether there is a texture or a model of that name, which has no extension. Must not be empty.
using NameTest = std::function<bool(std::string_view name)>;

struct CreatureOptions {
    /// The body that its armour selects (see `armour_letter`), in either case: `a` is none, and `b` clothing. A letter
    /// past the game's last counts as that one.
    char armour = 'a';
    int texture_variation = 1;  ///< Of the armour. Below 1 counts as 1.
    int alignment = 50;         ///< From 0, the darkest, to 100.
    bool backup_head = false;   ///< Take the row's second head, if it has one.
    InstanceOptions instance;   ///< For `make_creature`.
};

/// Names are spelled as the tables have them. An empty one means no head, or the model's own texture or map.
struct Creature {
    std::string body;  ///< Never empty.
    std::string texture;
    std::string head;
    std::string head_texture;
    std::string environment_map;  ///< For both body and head.
    /// The row of heads.2da that it asks for. If that table lacks the row, `head` is empty all the same.
    std::optional<std::size_t> head_row;

    bool holds_weapons = false;  ///< On the hooks `rhand` and `lhand`.
    std::string idle_clip, walk_clip, run_clip;
    float walk_distance = 0.0F, run_distance = 0.0F;  ///< Metres for one cycle of the clip; 0 if the row has none.
};

/// What a row of appearance.2da looks like. Opens no file. Fails with `ErrorCode::not_found` if there is no such row
/// or it names no body, and with `ErrorCode::invalid_argument` if the armour is no letter.
[[nodiscard]] Result<Creature> resolve_creature(const Tables& tables, Game game, std::size_t row,
                                                const CreatureOptions& options, const NameTest& texture_exists);

/// That creature in its rest pose, textured, with its head on `headhook`. Also fails if the body cannot be loaded.
/// A head or a texture that cannot be had is a warning to the library's handler, and is left out.
[[nodiscard]] Result<Instance> make_creature(const Library& library, const Tables& tables, Game game, std::size_t row,
                                             const CreatureOptions& options = {});

/// For `CreatureOptions::armour`, from a row of baseitems.2da. It is `a` if the item is no armour.
[[nodiscard]] char armour_letter(const Tables& tables, std::size_t item_row) noexcept;

// Each gives a model's name, or fails with `ErrorCode::not_found` if there is no such row or it names none.

[[nodiscard]] Result<std::string> resolve_item(const Tables& tables, std::size_t row, int model_variation,
                                               const NameTest& model_exists);
[[nodiscard]] Result<std::string> resolve_placeable(const Tables& tables, std::size_t row);
[[nodiscard]] Result<std::string> resolve_door(const Tables& tables, std::size_t row);

}  // namespace mdlrt::odyssey
