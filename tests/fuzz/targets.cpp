// What each fuzz target does with an input. A new target is a row in the table at the end, and seeds in
// tools/write_seeds.cpp.
#include "fuzz/targets.hpp"

#include "support/archives.hpp"
#include "support/character.hpp"
#include "support/exercise.hpp"
#include "support/files.hpp"
#include "support/results.hpp"
#include "support/source_shapes.hpp"
#include "support/texture_files.hpp"

#include <mdlrt/engine/extra_terms.hpp>
#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/engine/odyssey/appearance.hpp>
#include <mdlrt/engine/odyssey/walkmesh.hpp>
#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/games.hpp>
#include <mdlrt/loader/odyssey/area.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/odyssey/lip.hpp>
#include <mdlrt/loader/odyssey/text.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>
#include <mdlrt/loader/source/key_values.hpp>
#include <mdlrt/loader/source/material.hpp>

#include <cmath>
#include <cstdlib>

namespace mdlrt::test {
namespace {

using Input = std::string_view;

const std::uint8_t* data_of(Input input) {
    return reinterpret_cast<const std::uint8_t*>(input.data());
}

void odyssey_binary(Input input) {
    static constexpr std::string_view names[] = {"a.mdl", "a.mdx", "b.mdl", "b.mdx"};
    if (input.starts_with('\0')) fuzz_model(names, data_of(input), input.size());
}

/// Any text is refused, or compiles to a model that loads with nothing that would crash the game.
void odyssey_text(Input input) {
    static const Arena arena = Arena::create().value();
    MemoryFiles files;
    files.add("self.mdl", input);  // So that a model can be its own supermodel.

    const odyssey::TextOptions options{.game = input.size() % 2 == 0 ? odyssey::Game::k1 : odyssey::Game::k2,
                                       .files = &files,
                                       .load = {.limits = {.file_bytes = 8 << 20}}};
    const Result<odyssey::WrittenModel> binary = odyssey::compile_text("fuzz.mdl", input, options);
    if (!binary) return;
    const LoadOptions strict{.on_warning = [](const Warning&) { std::abort(); }};
    if (!odyssey::Image::load(arena, "fuzz.mdl", binary->mdl, binary->mdx, strict)) std::abort();

    files.add("a.mdl", binary->mdl);
    files.add("a.mdx", binary->mdx);
    fuzz_model(files, "a");
}

void source_model(Input input) {
    static constexpr std::string_view names[] = {"models/a.mdl", "models/a.vvd", "models/a.dx90.vtx", "models/a.ani",
                                                 "models/b.mdl"};
    if (input.starts_with('I')) fuzz_model(names, data_of(input), input.size());
}

/// Beside a sound model, which has the bones that the seed names.
void phy(Input input) {
    MemoryFiles files;
    add_source(files, {.bones = {{"root"}, {"arm", 0, {10, 0, 0}}}});
    files.add("models/fixture.phy", input);
    fuzz_model(files, "models/fixture");
}

void walkmesh(Input input) {
    static const Arena arena = Arena::create().value();
    const auto mesh =
        odyssey::Walkmesh::load(arena, MemoryResource{"fuzz", std::as_bytes(std::span{input.data(), input.size()})});
    if (!mesh || mesh->vertices().empty()) return;
    const glm::vec3 first = mesh->vertices().front(), last = mesh->vertices().back();
    const std::optional<Hit> hit = intersect(*mesh, {first + 1.0F, last - 1.0F});
    if (hit && (hit->element >= std::ssize(mesh->surfaces()) || !(hit->fraction <= 1.0F))) std::abort();
}

void area_and_lip(Input input) {
    const MemoryResource file{"fuzz", std::as_bytes(std::span{input.data(), input.size()})};
    (void)odyssey::load_lyt(file);
    (void)odyssey::load_vis(file);
    (void)odyssey::load_lip(file);
}

/// As the table of both bodies and heads.
void two_da(Input input) {
    const auto read =
        odyssey::Table::load(MemoryResource{"fuzz", std::as_bytes(std::span{input.data(), input.size()})});
    if (!read) return;
    const odyssey::Tables tables{*read, *read};
    (void)read->find_row("a");
    for (std::size_t row = 0; row <= read->row_count(); ++row) {
        const auto creature = resolve_creature(tables, game_of(tables), row, {}, [](std::string_view) { return true; });
        if (creature && (creature->body.empty() || creature->body.size() > odyssey::Table::longest_cell)) std::abort();
    }
}

void key_values(Input input) {
    // Under two names, so that an input can include itself or take itself as its base.
    MemoryFiles files;
    files.add("a", input);
    files.add("b", input);
    WarningLog log;
    (void)source::load_key_values(files, "a", log.options());
}

/// A TXI's text, applied to pictures that it may cut up, convert or gather.
void txi(Input input) {
    MemoryFiles files;
    files.add("a.txi", input);
    files.add("a.tga", tga_file(3, 3, 18, 8, repeated(bytes_from({0, 90, 255}), 18)));
    for (const char* name : {"a0.dds", "a1.dds", "a02.dds", "a3.dds", "a4.dds", "a5.dds"})
        files.add(name, bioware_dds_file(4, 4, 3, Bytes(8)));
    if (!odyssey::find_texture(files, "a", {.on_warning = [](const Warning&) {}})) std::abort();
}

/// Draws a square that wears "materials/a.vmt", with its proxies at several times.
void wear_material(MemoryFiles& files) {
    convert::SourceModel square = one_square();
    square.materials = {"a"};
    add_source(files, square);
    files.add("materials/t.vtf", vtf_file({.frames = 2, .image = Bytes(8)}));
    const Library library{files};
    Instance instance{must(library.find("models/fixture"))};
    must(describe_materials(*instance.model()));
    DrawList list;
    for (const double seconds : {0.0, 0.3, 1e9}) {
        instance.set_clock(seconds);
        instance.collect({}, list);
        instance.as<source::Controls>()->set_game_value("BurnLevel", glm::vec3{static_cast<float>(seconds)});
    }
    for (const DrawItem& item : list.items) {
        const Material& terms = item.material;
        const ExtraTerms extra = terms.extra != nullptr ? *terms.extra : ExtraTerms{};
        const glm::vec3 sum = glm::vec3{terms.colour} + terms.specular + terms.glow_tint + terms.environment_tint +
                              terms.uv_transform[0] + extra.detail_transform[1] + extra.fresnel + extra.glow_at_edge;
        if (!std::isfinite(sum.x + sum.y + sum.z) || terms.base_frame < 0) std::abort();
    }
}

void vmt(Input input) {
    MemoryFiles files;
    files.add("materials/a.vmt", input);
    files.add("b", "UnlitGeneric { $basetexture b $color \"[1 0 0]\" }");
    const auto found = source::find_vmt(files, {}, "a", {.on_warning = [](const Warning&) {}});
    if (!found) return;
    for (const auto& [name, value] : found->parameters) {
        (void)found->texture(name);
        for (const float number : {found->number(name), found->vector(name).z, found->uv_transform(name)[2].x}) {
            if (!std::isfinite(number)) std::abort();
        }
    }
    wear_material(files);
}

/// Archives are mounted by path, so each input goes through a file here.
const ScratchFolder& scratch() {
    static const ScratchFolder folder;
    return folder;
}

/// Writes the input with `signature` over its first bytes, so that every input reaches one format's reader.
std::filesystem::path write_signed(std::string_view name, std::string_view signature, Input input) {
    std::filesystem::remove(scratch().path() / name);  // Overwriting makes some file systems wait for the disk.
    return scratch().write(name, std::string{input}.replace(0, signature.size(), signature));
}

void bif(Input input) {
    static const auto index = scratch().write("chitin.key", make_key({{"a.bif", {{"a.mdl"}, {"b.mdl"}}}}));
    write_signed("a.bif", "BIFFV1  ", input);
    mount_and_read_all(index);
}

void key(Input input) {
    [[maybe_unused]] static const auto part = scratch().write("data/a.bif", make_bif({{"a.mdl", "bytes"}}));
    mount_and_read_all(write_signed("chitin.key", "KEY V1  ", input));
}

void vpk(Input input) {
    [[maybe_unused]] static const auto part = scratch().write("input_000.vpk", Bytes(256));
    mount_and_read_all(write_signed("input_dir.vpk", "\x34\x12\xAA\x55", input));
}

/// Steam's records and a game's settings, all with the same text.
void install(Input input) {
    std::string record{input};
    for (std::size_t at = 0; at < record.size(); ++at) {
        // No path may lead out of the scratch folder, by climbing or by starting with a slash.
        const bool follows_name = at > 0 && record[at - 1] >= 'a' && record[at - 1] <= 'z';
        const bool is_slash = record[at] == '/' || record[at] == '\\';
        if ((record[at] == '.' || is_slash) && !follows_name) record[at] = '_';
    }
    const std::string game = "steamapps/common/garrysmod/garrysmod/";
    for (const std::string& name :
         {game + "gameinfo.txt", game + "cfg/mount.cfg", game + "cfg/mounts.kv",
          std::string{"config/libraryfolders.vdf"}, std::string{"steamapps/appmanifest_4000.acf"}})
        write_signed(name, "", record);
    (void)find_game("garrysmod", {scratch().path()});
    (void)Resources{}.mount(scratch().path() / game);
}

constexpr FuzzTarget table[] = {
    {"odyssey_binary", odyssey_binary},
    {"odyssey_text", odyssey_text},
    {"source", source_model},
    {"saved_state", fuzz_saved_state},
    {"phy", phy},
    {"walkmesh", walkmesh},
    {"area_and_lip", area_and_lip},
    {"2da", two_da},
    {"key_values", key_values},
    {"txi", txi},
    {"vmt", vmt},
    {"dds", [](Input input) { fuzz_texture("fuzz.dds", data_of(input), input.size()); }},
    {"tga", [](Input input) { fuzz_texture("fuzz.tga", data_of(input), input.size()); }},
    {"tpc", [](Input input) { fuzz_texture("fuzz.tpc", data_of(input), input.size()); }},
    {"vtf", [](Input input) { fuzz_texture("fuzz.vtf", data_of(input), input.size()); }},
    {"bif", bif},
    {"erf", [](Input input) { mount_and_read_all(write_signed("input.erf", "ERF V1.0", input)); }},
    {"gma", [](Input input) { mount_and_read_all(write_signed("input.gma", "GMAD", input)); }},
    {"install", install},
    {"key", key},
    {"rim", [](Input input) { mount_and_read_all(write_signed("input.rim", "RIM V1.0", input)); }},
    {"vpk", vpk},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
    return table;
}

}  // namespace mdlrt::test
