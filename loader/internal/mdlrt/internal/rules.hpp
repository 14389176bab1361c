// Every rule that mdlrt raises as a `Warning` or a `Finding`. Code names a rule by its enumerator, and learns
// what it means from this table, never from its spelling. A released rule keeps its name.
// docs/check.md lists the same rules, and a test holds the two together.
#pragma once

#include <mdlrt/loader/result.hpp>

#include <iterator>
#include <string_view>
#include <utility>

namespace mdlrt::detail {

/// In the order of `rules`.
enum class Rule {
    load,
    unreadable,
    bad_texture,
    missing_texture,
    missing_companion,

    missing_supermodel,
    missing_lightmap,
    missing_environment_map,
    missing_bump_map,
    missing_reference,
    missing_chunk,
    bad_supermodel,
    bad_lod_variant,
    bad_reference,
    reference_cycle,
    reference_limit,
    texture_budget,
    area_budget,
    unreadable_txi,
    txi_value,
    txi_misfit,

    numbers_all_zero,
    binds_by_name_only,
    unbound_track,
    key_width,
    key_rows,
    unusable_keys,
    unknown_clip,
    foreign_controller,
    detonate_ignored,
    head_link,
    tried_supermodel,

    wrong_game,
    name_mismatch,
    name_clash,
    repeated_name,
    bad_animation_root,
    check_incomplete,
    node_count,
    unused_name,

    game_crash,
    short_bone_map,
    short_constraints,
    short_saber,
    no_aabb_tree,
    aabb_tree,
    too_many_vertices,
    short_flare,
    mdx_mismatch,
    no_tangents,

    text_model,
    text_unclosed,
    text_no_parent,
    text_no_value,
    text_not_finite,
    text_extra_rows,
    text_extra_weights,
    text_frames,
    text_box_tree,
    text_animation_root,
    text_position_keys,
    text_bad_supermodel,
    text_after_end,
    text_node_kind,
    text_misspelt,
    text_misplaced,
    text_extra_words,
    text_repeated_name,
    text_dropped_controller,
    text_stray_marks,
    not_decompiled,
    weight_sum,
    key_order,
    lightmap_uvs,

    table_row,
    missing_head,
    missing_room,
    layout_count,
    layout_row,
    lip_key,

    bad_walkmesh,
    walkmesh_tree,
    room_walkmesh,

    missing_ani,
    missing_include,
    missing_geometry,
    phy_checksum,
    bad_phy,
    phy_text,
    vtx_checksum,
    root_lod_ignored,
    include_cycle,
    too_many_includes,
    engine_limit,

    bad_sequence,
    obsolete_sections,
    empty_sequence,
    bad_autoplay,
    bad_rest_pose,
    bad_pose,
    bad_ik_chain,
    bad_jiggle,
    bad_flex_rule,

    missing_material,
    bad_material,
    empty_material,
    material_patch,
    too_many_material_folders,
    unknown_shader,
    stand_in_shader,
    keyvalues_syntax,
    keyvalues_include,
    vmt_value,
    vmt_misspelt,

    damaged_archive,
    missing_archive_part,
    no_search_paths,
    missing_steam_app,
    several_games,
    missing_game_folder,
};

struct RuleInfo {
    /// The engine's `Severity`, value for value: the loader cannot include the engine's headers.
    enum Level { note, warning, error };

    Rule rule;
    std::string_view name;
    Level severity;
    std::string_view meaning;  ///< As the manual has it.
    std::string_view effect;   ///< What the game will do. It says "may" where that is inference.
    std::string_view remedy;   ///< What to do about it.
    /// Of a rule for a missing file, the file's `Dependency::kind`. A check passes over such a warning, and reports the
    /// file from the dependencies, with the places searched, under the first rule of its kind.
    std::string_view missing_kind;
};

inline constexpr RuleInfo rules[] = {
    // Every file
    {Rule::load, "load", RuleInfo::error,
     "The file is refused. The message has the field and offset, or the line and column",
     "The game would refuse the file too, or crash on it",
     "Export or compile it again, or restore it from a sound copy"},
    {Rule::unreadable, "unreadable", RuleInfo::error,
     "`mdlrt check` cannot read a folder or a file, or follow a link, so what it holds is not checked",
     "The game may not be able to read it either", "Correct its permissions, or the link"},
    {Rule::bad_texture, "bad-texture", RuleInfo::warning, "A texture is there, but is damaged or unsupported",
     "The game cannot show the texture, and may crash on it", "Save it again in the format that its extension names"},
    {Rule::missing_texture, "missing-texture", RuleInfo::warning,
     "A texture, or one of the numbered files of a TXI's `filerange`, was not found",
     "Odyssey draws the mesh without it, and Source draws a magenta and black chequerboard",
     "Ship the file or correct its name", "texture"},
    {Rule::missing_companion, "missing-companion", RuleInfo::warning,
     "A Source model's `.vvd` or `.vtx` was not found. A missing `.mdx` is a `load` error",
     "The game cannot draw the model", "Ship all the files that the compiler wrote, side by side", "companion"},

    // Odyssey: other models and textures
    {Rule::missing_supermodel, "missing-supermodel", RuleInfo::warning,
     "The supermodel was not found, so the clips that it holds will not play",
     "The game loads the model in silence, and it stands in a T-pose for each inherited clip",
     "Ship the supermodel or correct its name", "supermodel"},
    {Rule::missing_lightmap, "missing-lightmap", RuleInfo::warning, "A mesh's lightmap was not found",
     "The game draws the mesh without its baked light", "Ship the file or correct its name", "lightmap"},
    {Rule::missing_environment_map, "missing-environment-map", RuleInfo::warning,
     "The environment map that a TXI names was not found", "The game draws the surface without its reflection",
     "Ship the file or correct the TXI", "environment-map"},
    {Rule::missing_bump_map, "missing-bump-map", RuleInfo::warning, "The bump map that a TXI names was not found",
     "The game draws the surface without its bumps, and may not draw it at all", "Ship the file or correct the TXI",
     "bump-map"},
    {Rule::missing_reference, "missing-reference", RuleInfo::warning, "The model of a reference node was not found",
     "The game shows nothing at that node", "Ship the model or correct its name", "reference"},
    {Rule::missing_chunk, "missing-chunk", RuleInfo::warning, "The model of a chunk emitter was not found",
     "The emitter has nothing to throw", "Ship the model or correct its name", "chunk"},
    {Rule::bad_supermodel, "bad-supermodel", RuleInfo::warning, "The supermodel is there but cannot be used",
     "The game may crash as it loads the supermodel", "Check the supermodel by itself, and mend or replace it"},
    {Rule::bad_lod_variant, "bad-lod-variant", RuleInfo::warning,
     "A model's `_x` or `_z` variant is there but cannot be loaded, and is left out",
     "The game loads the variant with the model, and may crash on it",
     "Check the variant by itself, and mend or remove it"},
    {Rule::bad_reference, "bad-reference", RuleInfo::warning,
     "A referenced model is damaged, is of another format or cannot play its clip",
     "The game may crash as it loads that model, or show it still", "Check the referenced model by itself"},
    {Rule::reference_cycle, "reference-cycle", RuleInfo::warning,
     "A model would hold itself through its references, so the inner one is left out",
     "The game may load references until it crashes", "Remove the reference that leads back"},
    {Rule::reference_limit, "reference-limit", RuleInfo::warning,
     "References go deeper than `chain_depth`, or past 1,024 instances or 64 MiB within one instance; the rest are "
     "left out",
     "The game makes every instance, and may run out of memory", "Use fewer references, or nest them less deeply"},
    {Rule::texture_budget, "texture-budget", RuleInfo::warning,
     "A library's textures have filled `texture_bytes`, so this one is shown at a lower resolution",
     "The game loads them all, and may run out of memory", "Use smaller or compressed textures, or raise the budget"},
    {Rule::area_budget, "area-budget", RuleInfo::warning,
     "An area's rooms ask for more particles or nested instances than it allows; the rest are left out",
     "The game makes them all, and may run out of memory",
     "Lower the birthrates, or use fewer emitters and references"},
    {Rule::unreadable_txi, "unreadable-txi", RuleInfo::warning,
     "A TXI cannot be read, so its texture is shown without its effects",
     "The game may show the texture without its effects", "Save the TXI again as plain text"},
    {Rule::txi_value, "txi-value", RuleInfo::warning, "The game would skip this line of a TXI, and so does mdlrt",
     "The game keeps the setting's default",
     "Correct the line: numbers take a decimal point, and the words after `blending` and `proceduretype` are lower"
     " case"},
    {Rule::txi_misfit, "txi-misfit", RuleInfo::warning,
     "The picture cannot hold the frames or faces that its TXI asks for, and is used whole",
     "The game may show the wrong part of the picture", "Make `numx`, `numy` or `cube` agree with the picture's size"},

    // Odyssey: animations
    {Rule::numbers_all_zero, "numbers-all-zero", RuleInfo::warning,
     "Every node of an animation is numbered 0, so the model stays in a T-pose",
     "The game binds no track, and leaves the model in its rest pose",
     "Compile it again with a tool that numbers animation nodes"},
    {Rule::binds_by_name_only, "binds-by-name-only", RuleInfo::warning,
     "A node has the name of a track, its own or inherited, but another number or other ancestors",
     "The game leaves that node, and all below it, out of the animation",
     "Compile it with its supermodel at hand, and keep the supermodel's hierarchy"},
    {Rule::unbound_track, "unbound-track", RuleInfo::warning,
     "One of the model's own animations has keys for a node that it lacks",
     "The game plays the animation without those keys", "Remove the track, or add the node"},
    {Rule::key_width, "key-width", RuleInfo::warning,
     "A controller's values are not as wide as the property that it drives",
     "The game writes too many or too few floats, so the property or its neighbour gets a wrong value",
     "Correct the column byte or the id"},
    {Rule::key_rows, "key-rows", RuleInfo::warning,
     "The rows were written at another size than the column byte says, often through a wrong bezier bit. Spare "
     "words after good rows are passed over",
     "The game reads values from the wrong places", "Correct the column byte"},
    {Rule::unusable_keys, "unusable-keys", RuleInfo::warning,
     "A time or value is not finite, or is beyond 1e32, so its controller is left out",
     "The game uses the values as they are, so the node may vanish", "Correct the keys, and export the model again"},
    {Rule::unknown_clip, "unknown-clip", RuleInfo::warning,
     "No clip has the name that was asked for, so `default` plays", "The game plays `default` too",
     "Correct the name; `mdlrt info` lists the clips"},
    {Rule::foreign_controller, "foreign-controller", RuleInfo::warning,
     "The id is not one of that kind of node's; mdlrt ignores it",
     "An id is an offset into the live node, and the game writes there unchecked, so it may corrupt memory and "
     "crash",
     "Remove the controller, or give it to a node of the right kind"},
    {Rule::detonate_ignored, "detonate-ignored", RuleInfo::warning,
     "Controller 502 is on an emitter that is not an Explosion; mdlrt ignores it",
     "The game writes the value unchecked, two bytes past the end of the emitter, and may crash. This is inferred "
     "from one model that was cured by a build without it",
     "Delete the emitter's `detonate` line, or compile the model with `mdlrt compile`, which leaves it out"},
    {Rule::head_link, "head-link", RuleInfo::warning,
     "A head (a supermodel, `neck_g` and `talkdummy`, but no `pelvis_g`) has another animation root than `neck_g`",
     "The head repeats its body's motion on top of the body's own, and leaves the neck",
     "Add `headlink 1` to the text model, or set the animation root to `neck_g` in the exporter"},
    {Rule::tried_supermodel, "tried-supermodel", RuleInfo::note,
     "Says which inherited tracks bind when another supermodel is tried",
     "The game moves only the nodes whose tracks bind", "Nothing, if the model has no use for the unbound tracks"},

    // Odyssey: header and names
    {Rule::wrong_game, "wrong-game", RuleInfo::error,
     "A model with meshes is compiled for one KotOR, and `--game` is an install of the other",
     "The game misreads every mesh, and is likely to crash", "Compile the model for the other game"},
    {Rule::name_mismatch, "name-mismatch", RuleInfo::warning,
     "The header's name is not the file's. A note unless a model of that other name is found. A text file's name "
     "may have a suffix",
     "The game registers it under the header's name, so it loads it anew for each use, and may show it in place of"
     " a model of that name",
     "Rename the model inside the file to match the file's name"},
    {Rule::name_clash, "name-clash", RuleInfo::warning,
     "Two files in a folder have names that differ only after the 16th character. From `mdlrt check` alone",
     "The game cuts a name to 16 characters, so it loads one of the files for both",
     "Shorten the names to 16 characters, here and wherever they are used"},
    {Rule::repeated_name, "repeated-name", RuleInfo::warning,
     "Two nodes of a binary model share a name, and only the first has children, as when a compiler has mistaken "
     "one for the other",
     "The game keeps the tree as it is, so a child may hang from the wrong node",
     "Give each node a name of its own, and compile the model again"},
    {Rule::bad_animation_root, "bad-animation-root", RuleInfo::warning,
     "The header's animation root is not a geometry node", "The game may crash, or animate nothing",
     "Compile the model again"},
    {Rule::check_incomplete, "check-incomplete", RuleInfo::warning,
     "The model has too many nodes, keys and clips together, so the remaining rules were skipped",
     "The game is not affected, but a fault may have been missed", "Check the model with fewer clips, or split it"},
    {Rule::node_count, "node-count", RuleInfo::note,
     "The header's count is not the model's nodes plus the supermodel's count and 1. Only compilers read it",
     "The game never reads it, but a model compiled against this one may get clashing node numbers",
     "Nothing, unless this is a supermodel: then compile it with its own supermodel at hand"},
    {Rule::unused_name, "unused-name", RuleInfo::note,
     "No node has a name in the table. The names of a door's or placeable's walkmesh are passed over",
     "The game never looks at it", "Nothing"},

    // Odyssey: geometry
    {Rule::game_crash, "game-crash", RuleInfo::error,
     "mdlrt loads what the game cannot: nodes that point at the root in place of their header, a mesh with no copy of "
     "its positions or with more index buffers than lists, or an animation node of unknown type with children",
     "The game follows a wild pointer, and is likely to crash",
     "Compile the model again with a tool that writes the game's own layout"},
    {Rule::short_bone_map, "short-bone-map", RuleInfo::error,
     "A skin's bone map has fewer entries than the model has nodes",
     "The game reads past the end of the map, and may crash", "Compile the model again"},
    {Rule::short_constraints, "short-constraints", RuleInfo::error, "A dangly mesh has fewer constraints than vertices",
     "The game reads past the end of the list, and may crash", "Give each vertex a constraint"},
    {Rule::short_saber, "short-saber", RuleInfo::error, "A saber mesh has fewer than 176 vertices",
     "The game reads 176 vertices whatever the count says, and may crash",
     "Compile the blade again from a whole saber mesh"},
    {Rule::no_aabb_tree, "no-aabb-tree", RuleInfo::error, "A walkmesh has no box tree",
     "The game takes the model's header for a box, and may crash", "Compile the model again, so that a tree is built"},
    {Rule::aabb_tree, "aabb-tree", RuleInfo::warning,
     "A face is in no leaf, or reaches more than 1 cm outside a box above it, so rays can miss it",
     "The game's rays pass through those faces",
     "Compile the model again after editing the walkmesh, so that the tree is rebuilt"},
    {Rule::too_many_vertices, "too-many-vertices", RuleInfo::warning,
     "A mesh has over 32,767 vertices, which the game counts as negative",
     "The game drops the mesh's positions, and may crash when it needs them", "Split the mesh"},
    {Rule::short_flare, "short-flare", RuleInfo::warning,
     "A flare has more textures than sizes, positions or colour shifts",
     "The game reads past the end of the shorter list",
     "Give each flare texture a size, a position and a colour shift"},
    {Rule::mdx_mismatch, "mdx-mismatch", RuleInfo::warning,
     "The MDX's positions are not those of which the MDL has a copy. A note if the rows are in place and at most "
     "one mesh in eight differs, as after an edit by hand",
     "The game draws the MDX's vertices with the MDL's faces, so a mesh can be in shreds",
     "Ship the `.mdx` that was compiled with this `.mdl`; another mod may have replaced one of the two"},
    {Rule::no_tangents, "no-tangents", RuleInfo::note, "A mesh's texture has a bump map, and the mesh has no tangents",
     "The game draws the mesh without the bumps", "If the bumps are wanted, compile the mesh with `tangentspace 1`"},

    // Odyssey: text
    {Rule::text_model, "text-model", RuleInfo::note, "The retail games are not known to load text; compile it first",
     "The game may hang or crash on a text model", "Run `mdlrt compile`, and ship the `.mdl` and `.mdx`"},
    {Rule::text_unclosed, "text-unclosed", RuleInfo::warning, "An `endnode`, `doneanim` or `donemodel` is missing",
     "Other compilers may refuse the file, or lose what follows", "Add the closing keyword"},
    {Rule::text_no_parent, "text-no-parent", RuleInfo::warning,
     "A node other than the first has no parent, and is put under the root",
     "The node moves with the root, and not with the part that it belongs to", "Add a `parent` line"},
    {Rule::text_no_value, "text-no-value", RuleInfo::warning, "A keyword has no value, and is ignored",
     "The property keeps its default", "Add the value, or delete the line"},
    {Rule::text_not_finite, "text-not-finite", RuleInfo::warning, "A number such as `nan` or `1.#IND` is read as 0",
     "The property is 0", "Mend the object in the editor, and export it again"},
    {Rule::text_extra_rows, "text-extra-rows", RuleInfo::warning, "A list has more rows than its count",
     "Other compilers may lose the extra rows", "Correct the count"},
    {Rule::text_extra_weights, "text-extra-weights", RuleInfo::warning, "A vertex has more than four bones",
     "The game has room for four, so the skin bends a little differently",
     "Limit each vertex to four bones in the editor"},
    {Rule::text_frames, "text-frames", RuleInfo::warning, "`animverts` and `animtverts` build nothing, as in the game",
     "The mesh stays still", "Animate nodes, or use a flipbook texture"},
    {Rule::text_box_tree, "text-box-tree", RuleInfo::warning,
     "An `aabb` tree is incomplete or names absent faces, so a new one is built",
     "The game gets the new tree, but other compilers may keep the broken one",
     "Export the walkmesh again, or delete the tree"},
    {Rule::text_animation_root, "text-animation-root", RuleInfo::warning,
     "`headlink` or `sModelAnimationRootName` names no node", "A head repeats its body's motion, and leaves the neck",
     "Name a node of the model, usually `neck_g`"},
    {Rule::text_position_keys, "text-position-keys", RuleInfo::warning,
     "No exporter is named, and position keys are taken to be absolute",
     "If the keys are offsets, the nodes play in the wrong place",
     "Keep the exporter's comment at the top of the file"},
    {Rule::text_bad_supermodel, "text-bad-supermodel", RuleInfo::warning,
     "The supermodel cannot be read, so node numbers cannot match it",
     "Inherited clips may not bind, which leaves the model in a T-pose",
     "Check the supermodel by itself, and mend or replace it"},
    {Rule::text_after_end, "text-after-end", RuleInfo::warning, "Text follows `donemodel`, and is not read",
     "What was pasted there is not in the model", "Move it above the `donemodel` line"},
    {Rule::text_node_kind, "text-node-kind", RuleInfo::warning,
     "A node's kind is unknown, or it has vertices and is not a mesh",
     "The node is a dummy, so its mesh, light or particles vanish", "Correct the word after `node`"},
    {Rule::text_misspelt, "text-misspelt", RuleInfo::warning,
     "An unknown keyword is one letter away from a known one, or a `classification` is unknown",
     "The line is ignored, so its value is lost", "Correct the word"},
    {Rule::text_misplaced, "text-misplaced", RuleInfo::warning,
     "A line lies outside the node or animation that it belongs in",
     "The line is ignored, or makes a node that was not meant",
     "Move it, or mend the `endnode`, `newanim` or `doneanim` above it"},
    {Rule::text_extra_words, "text-extra-words", RuleInfo::warning,
     "A name has a space in it, so only its first word is read",
     "Nodes hang from the wrong parent, or a file or clip is not found", "Write the name without spaces"},
    {Rule::text_repeated_name, "text-repeated-name", RuleInfo::warning, "Two nodes have one name",
     "A parent line, a weight or a track that means the second node gets the first", "Rename one of them"},
    {Rule::text_dropped_controller, "text-dropped-controller", RuleInfo::warning,
     "A controller does not belong to its kind of node or emitter, and is left out",
     "The game would write its value at some other place in memory, and may crash", "Remove the line"},
    {Rule::text_stray_marks, "text-stray-marks", RuleInfo::warning,
     "Text has the marks of `decompile`, but no `#@decompiled` line above them",
     "Node numbers, normals and the choice of game are worked out anew, and may differ from the original's",
     "Put back the first lines of the decompiled text"},
    {Rule::not_decompiled, "not-decompiled", RuleInfo::warning,
     "From `decompile` alone: text cannot hold a part of the model, which is dropped or mended",
     "The model that is compiled from the text differs in that part", "Keep the binary model if that part matters"},
    {Rule::weight_sum, "weight-sum", RuleInfo::warning, "A skinned vertex has weights that do not add up to 1",
     "The vertex is pulled towards the model's origin or away from it, which tears the mesh", "Normalise the weights"},
    {Rule::key_order, "key-order", RuleInfo::warning, "A controller's key times go backwards",
     "The game passes over some of the keys, so the motion jumps", "Put the keys in time order"},
    {Rule::lightmap_uvs, "lightmap-uvs", RuleInfo::warning, "A lightmapped mesh has no second set of UVs",
     "The lightmap cannot be placed, so the mesh may be drawn dark or in one shade",
     "Give the mesh lightmap UVs, or clear `lightmapped`"},

    // Odyssey: tables, areas and lips
    {Rule::table_row, "table-row", RuleInfo::warning,
     "A row of a text 2DA has more cells than there are columns, or fewer and no default",
     "The game may read the row's cells under the wrong columns",
     "Write `****` for an empty cell, and put one that has spaces in double quotes"},
    {Rule::missing_head, "missing-head", RuleInfo::warning, "A creature's head cannot be had or hung, and is left out",
     "The game may show the creature without a head, or crash",
     "Ship `heads.2da` and the head's model, and give the body a node called `headhook`"},
    {Rule::missing_room, "missing-room", RuleInfo::warning, "A room of a layout cannot be loaded, and is left out",
     "The game may crash as it loads the area", "Ship the room's model or correct its name", "room"},
    {Rule::layout_count, "layout-count", RuleInfo::warning,
     "A section of a layout has more or fewer rows than its count",
     "The game trusts the count, so it loses rows or misreads the next section", "Correct the count"},
    {Rule::layout_row, "layout-row", RuleInfo::warning,
     "A layout's row for a track, an obstacle or a door hook cannot be read, and is skipped",
     "The game may put that thing in the wrong place", "Correct the row"},
    {Rule::lip_key, "lip-key", RuleInfo::warning,
     "Keys of a LIP file have an impossible time or shape, and are skipped", "The mouth may take a wrong shape",
     "Make the LIP file again"},

    // Odyssey: walkmeshes
    {Rule::bad_walkmesh, "bad-walkmesh", RuleInfo::warning,
     "A `.wok`, `.pwk` or `.dwk` is there, but is damaged or unsupported; the model loads without it",
     "The game may crash, or leave the place without collision", "Export the walkmesh again"},
    {Rule::walkmesh_tree, "walkmesh-tree", RuleInfo::warning,
     "The box tree of a `.wok` is damaged, so rays try every face",
     "The game trusts the tree, and may crash or miss faces", "Export the walkmesh again"},
    {Rule::room_walkmesh, "room-walkmesh", RuleInfo::warning,
     "From `compile` and `decompile` alone: a room's `.wok` and its `aabb` node disagree, or a link is lost",
     "Creatures walk on another floor than is shown, or cannot cross to the next room",
     "Correct the `roomlinks` rows, and compile with `--walkmesh`"},

    // Source: files
    {Rule::missing_ani, "missing-ani", RuleInfo::error,
     "The file of animation blocks was not found, so sequences and layers that need it do not play",
     "The game cannot play those sequences", "Ship the `.ani` that the compiler wrote", "ani"},
    {Rule::missing_include, "missing-include", RuleInfo::warning,
     "An included model was not found, so the clips that it holds will not play",
     "The game skips it in silence, and the model stands in its reference pose for those clips",
     "Ship the model or correct `$includemodel`", "include"},
    {Rule::missing_geometry, "missing-geometry", RuleInfo::warning,
     "The model has meshes but no `.vvd` or `.vtx`, so only its skeleton and clips are loaded",
     "The game cannot draw the model", "Ship all the files that the compiler wrote, side by side", "companion"},
    {Rule::phy_checksum, "phy-checksum", RuleInfo::warning, "The `.phy` belongs to another build of the model",
     "The game may use collision that does not fit the model", "Ship the `.phy` that was compiled with this `.mdl`"},
    {Rule::bad_phy, "bad-phy", RuleInfo::warning,
     "The `.phy` is damaged or of an unknown version; the model loads without collision",
     "The game may crash, or leave the model without collision", "Compile the model again"},
    {Rule::phy_text, "phy-text", RuleInfo::warning,
     "The text of the `.phy` names a solid or bone that does not exist, or does not describe each solid once",
     "The game may build a ragdoll with parts missing", "Compile the model again"},
    {Rule::vtx_checksum, "vtx-checksum", RuleInfo::warning, "The preferred `.vtx` is stale, so another is used",
     "The game takes the stale file, and does not draw the model",
     "Ship the `.vtx` files that were compiled with this `.mdl`"},
    {Rule::root_lod_ignored, "root-lod-ignored", RuleInfo::warning,
     "The vertex counts for each level disagree with the `.vvd`, so every level is kept",
     "At low model detail the game may draw the wrong vertices", "Compile the model again"},
    {Rule::include_cycle, "include-cycle", RuleInfo::warning, "An include leads back to itself, and is left out",
     "The game may load includes until it crashes", "Remove the `$includemodel` that leads back"},
    {Rule::too_many_includes, "too-many-includes", RuleInfo::warning, "Includes that lie past the limit are left out",
     "The game may lose the same clips", "Include fewer models, or nest them less deeply"},
    {Rule::engine_limit, "engine-limit", RuleInfo::warning,
     "A count is past the limit of the Source SDK 2013. A note in version 49, whose engines allow more",
     "A game with that limit may refuse the model, or crash on it",
     "Split or simplify the model, unless its game is known to allow more"},

    // Source: animation
    {Rule::bad_sequence, "bad-sequence", RuleInfo::error,
     "A sequence's animation data is damaged, so it cannot be bound",
     "The game reads the data unchecked, and may crash", "Compile the model again"},
    {Rule::obsolete_sections, "obsolete-sections", RuleInfo::warning,
     "Animations are stored in old sections, which the game also drops", "The game does not play those animations",
     "Compile the model again with a current compiler"},
    {Rule::empty_sequence, "empty-sequence", RuleInfo::warning,
     "A forward declaration that nothing filled was played; it changes no bone", "The game leaves the pose as it was",
     "Include the model that defines the sequence"},
    {Rule::bad_autoplay, "bad-autoplay", RuleInfo::warning, "An autoplay sequence cannot be bound, and is left out",
     "The game reads the data unchecked, and may crash", "Compile the model again"},
    {Rule::bad_rest_pose, "bad-rest-pose", RuleInfo::warning, "A bone's rest transform is not finite",
     "What hangs from the bone may vanish", "Mend the bone, and compile the model again"},
    {Rule::bad_pose, "bad-pose", RuleInfo::warning,
     "An instance's pose was not finite, so the rest pose stood in. Given once",
     "The model may vanish for as long as the pose lasts", "Check the clip, and the values that the host gives"},
    {Rule::bad_ik_chain, "bad-ik-chain", RuleInfo::warning,
     "An IK chain is not three bones, each below the last, and is left out", "The game may bend the wrong bones",
     "Correct `$ikchain`"},
    {Rule::bad_jiggle, "bad-jiggle", RuleInfo::warning,
     "A jiggle bone has numbers that are not finite; they count as 0", "What hangs from the bone may vanish",
     "Correct `$jigglebone`"},
    {Rule::bad_flex_rule, "bad-flex-rule", RuleInfo::warning, "A flex rule overflows its stack, or divides by zero",
     "The face may take a wrong shape", "Correct the rule in the model's QC file"},

    // Source: materials
    {Rule::missing_material, "missing-material", RuleInfo::warning,
     "No VMT of that name is in the model's material folders", "The game draws a magenta and black chequerboard",
     "Ship the VMT or correct `$cdmaterials`", "material"},
    {Rule::bad_material, "bad-material", RuleInfo::warning, "A VMT is there, but cannot be read",
     "The game draws a magenta and black chequerboard", "Save the VMT again as plain text"},
    {Rule::empty_material, "empty-material", RuleInfo::warning, "A VMT has no shader and no parameters",
     "The game draws a magenta and black chequerboard", "Give the VMT a shader and its parameters"},
    {Rule::material_patch, "material-patch", RuleInfo::warning,
     "The file that a patch material includes cannot be read", "The game draws a magenta and black chequerboard",
     "Correct `include`, which is a whole path from `materials/` to `.vmt`"},
    {Rule::too_many_material_folders, "too-many-material-folders", RuleInfo::warning,
     "Only the first 64 of the model's material folders are searched",
     "The game searches them all, so it may find materials that mdlrt calls missing", "Use fewer `$cdmaterials` lines"},
    {Rule::unknown_shader, "unknown-shader", RuleInfo::note,
     "A VMT names a shader that mdlrt does not know, and is drawn as `VertexLitGeneric`",
     "Unless the mod has such a shader, the game may draw a white wireframe or nothing",
     "Check the spelling of the VMT's first word"},
    {Rule::stand_in_shader, "stand-in-shader", RuleInfo::note,
     "A VMT names a shader, such as `Refract` or `PBR`, that mdlrt draws only roughly",
     "The game draws it in full, if it has that shader", "Judge the material's look in the game"},
    {Rule::keyvalues_syntax, "keyvalues-syntax", RuleInfo::warning,
     "KeyValues text, as of a VMT, is broken; what could be read is kept",
     "The game also keeps what it has read, so later parameters may be lost or shifted",
     "Correct the line: look for a missing quotation mark, brace or value"},
    {Rule::keyvalues_include, "keyvalues-include", RuleInfo::warning,
     "A file that KeyValues text names with `#include` or `#base` is left out", "The game goes on without those keys",
     "Ship the file, or correct its path"},
    {Rule::vmt_value, "vmt-value", RuleInfo::warning,
     "A number in a VMT has a decimal comma, or the letter O for a zero",
     "The game stops reading the number there, so `0,5` is 0", "Write the number with digits and a decimal point"},
    {Rule::vmt_misspelt, "vmt-misspelt", RuleInfo::warning,
     "A VMT lacks a common parameter, and has an unknown one that is a letter away from it",
     "The game ignores the line, and draws the material without that setting", "Correct the parameter's name"},

    // Mounting
    {Rule::damaged_archive, "damaged-archive", RuleInfo::warning,
     "An archive that the install can do without is damaged, and is left out",
     "The game may fail to start, or lack those files", "Verify the game's files, or remove the archive"},
    {Rule::missing_archive_part, "missing-archive-part", RuleInfo::warning,
     "A BIF or a part of a VPK is missing. Its entries fall through to the next copy",
     "The game fails when it needs one of those entries", "Verify the game's files"},
    {Rule::no_search_paths, "no-search-paths", RuleInfo::warning,
     "A `gameinfo.txt` names no game folder that exists, so its own is searched", "The game finds none of its files",
     "Correct `SearchPaths` in `gameinfo.txt`"},
    {Rule::missing_steam_app, "missing-steam-app", RuleInfo::warning,
     "A Steam app that `gameinfo.txt` names was not found, so its files may be missing",
     "The game lacks that app's files too, unless it is installed elsewhere",
     "Install the app, or give its folder with another `--game`"},
    {Rule::several_games, "several-games", RuleInfo::warning,
     "The folder holds several Source games; the message says which is searched first",
     "Each game searches only its own paths", "Give the one game's folder to `--game`"},
    {Rule::missing_game_folder, "missing-game-folder", RuleInfo::warning,
     "A folder that `mount.cfg` or `mounts.kv` names is missing, or one of Steam's folders or records cannot be read",
     "The game lacks those files too", "Correct the path, or the permissions"},
};

static_assert(
    [] {
        for (std::size_t index = 0; index < std::size(rules); ++index) {
            if (rules[index].rule != static_cast<Rule>(index)) return false;
            if (rules[index].effect.empty() || rules[index].remedy.empty()) return false;
        }
        return rules[std::size(rules) - 1].rule == Rule::missing_game_folder;
    }(),
    "the table has one whole row for each enumerator, in order");

[[nodiscard]] constexpr const RuleInfo& info(Rule rule) noexcept {
    return rules[static_cast<std::size_t>(rule)];
}

/// The rule of exactly this name, or null.
[[nodiscard]] constexpr const RuleInfo* find_rule(std::string_view name) noexcept {
    for (const RuleInfo& each : rules) {
        if (each.name == name) return &each;
    }
    return nullptr;
}

/// Whether a `Warning` or a `Finding` is of this rule.
[[nodiscard]] constexpr bool is_of(const auto& raised, Rule rule) noexcept {
    return raised.rule == info(rule).name;
}

[[nodiscard]] inline Warning make_warning(Rule rule, std::string_view file, std::string message,
                                          std::string_view node = {}) {
    return {std::string{info(rule).name}, std::string{file}, std::move(message), std::string{node}};
}

/// Raises a warning, if anyone listens: `warn(options.on_warning, Rule::lip_key, file, "...")`.
inline void warn(const WarningHandler& listener, Rule rule, std::string_view file, std::string message,
                 std::string_view node = {}) {
    if (listener) listener(make_warning(rule, file, std::move(message), node));
}

/// The same for a file that was refused, but that a model can do without.
inline void warn_of_refusal(const WarningHandler& listener, Rule rule, Error error) {
    const std::string file = std::exchange(error.file, {});
    warn(listener, rule, file, to_string(error));
}

}  // namespace mdlrt::detail
