// Puts a creature together from the names that its row gives.
#include <mdlrt/engine/odyssey/appearance.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>

#include "library/file_cache.hpp"
#include "odyssey/actor.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

Result<ModelRef> find_body_part(const Library& library, std::string_view name) {
    Result<ModelRef> model = library.find(name);
    if (!model || (*model)->format() == Format::odyssey) return model;
    return fail(ErrorCode::mismatch, std::string{name}, "not an Odyssey model");
}

void dress(Instance& part, std::string_view texture, std::string_view environment_map) {
    const runtime::LinkedModel& model = *runtime::linked(&*part.model());
    if (!model.files().loads_materials()) return;
    auto& controls = static_cast<runtime::Actor&>(*part.as<Controls>());
    if (const Result<void> worn = controls.replace_texture(texture); !worn)
        runtime::warn_of_texture(model.warner(), texture, worn.error(), {});
    if (const Result<void> worn = controls.replace_environment_map(environment_map); !worn) {
        runtime::warn_of_texture(model.warner(), environment_map, worn.error(), {}, "environment map");
        controls.reflect_nothing();
    }
}

Result<void> add_head(const Library& library, const Table& heads, const Creature& creature, InstanceOptions options,
                      Instance& body) {
    if (creature.head.empty())
        return fail(ErrorCode::not_found, heads.origin(), "the table is missing, or names no head in that row");
    ++options.seed;
    return find_body_part(library, creature.head)
        .and_then([&](const ModelRef& head) {
            return body.attach("headhook", Instance{head, options});
        })
        .map([&](Instance* head) { dress(*head, creature.head_texture, creature.environment_map); });
}

}  // namespace

Result<Instance> make_creature(const Library& library, const Tables& tables, Game game, std::size_t row,
                               const CreatureOptions& options) {
    return detail::guarded(tables.appearance.origin(), [&]() -> Result<Instance> {
        // No texture has a say in the body, and its model leads to the library's textures.
        Result<Creature> bare = resolve_creature(tables, game, row, options, [](std::string_view) { return false; });
        if (!bare) return detail::pass_on(bare);
        Result<ModelRef> found = find_body_part(library, bare->body);
        if (!found) return detail::pass_on(found);
        const runtime::LinkedModel& model = *runtime::linked(&**found);

        std::vector<Result<runtime::SharedTexture>> tried;  // Held, so that none is read twice.
        const Creature creature = detail::take(resolve_creature(tables, game, row, options, [&](std::string_view name) {
            return model.files().loads_materials() &&
                   !detail::is_miss(tried.emplace_back(runtime::shared_texture(model.files(), name)));
        }));

        Instance body{*found, options.instance};
        dress(body, creature.texture, creature.environment_map);
        if (!creature.head_row) return body;
        if (const Result<void> added = add_head(library, tables.heads, creature, options.instance, body); !added) {
            model.warner()(detail::Rule::missing_head,
                           fmt::format("head {} is left out: {}", *creature.head_row, to_string(added.error())), {});
        }
        return body;
    });
}

}  // namespace mdlrt::odyssey
