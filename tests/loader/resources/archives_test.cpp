#include "support/archives.hpp"
#include "support/results.hpp"

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using Catch::Contains;

namespace {

const ArchivedFiles sample = {{"Hutt.mdl", "first"}, {"sixteen_bytes_ok.mdx", "second"}, {"hutt.mdl", "repeat"}};

struct Archives {
    ScratchFolder folder;
    Resources files;
    WarningLog log;

    Result<MountId> mount(std::string_view name, const Bytes& bytes) {
        std::filesystem::remove(folder.path() / name);  // Overwriting makes some file systems wait for the disk.
        return files.mount(folder.write(name, bytes), {.on_warning = log.handler()});
    }
};

Bytes patched(Bytes bytes, std::size_t at, std::uint32_t word) {
    for (int byte = 0; byte < 4; ++byte)
        bytes.at(at + byte) = static_cast<std::byte>(word >> 8 * byte);
    return bytes;
}

Bytes any_archive() {
    return GENERATE(make_erf(sample), make_erf(sample, "MOD V1.0"), make_rim(sample), make_vpk(sample, 1),
                    make_vpk(sample, 2), make_gma(sample, 1), make_gma(sample), make_key({{"data\\a.bif", sample}}));
}

}  // namespace

TEST_CASE_METHOD(Archives, "every kind of archive is known by its signature and reads back") {
    folder.write("Data/A.BIF", make_bif(sample));
    const MountId id = must(mount("archive.rim", any_archive()));
    CHECK(text_of(files, "HUTT.MDL") == "first");
    CHECK(text_of(files, "sixteen_bytes_ok.mdx") == "second");
    CHECK(must(files.list()).size() == 2);
    CHECK(refusal(files.open("hutt.mdx")).code == ErrorCode::not_found);
    CHECK(log.warnings.empty());

    const ResourcePtr entry = must(files.open("hutt.mdl"));
    CHECK(entry->origin().ends_with(":hutt.mdl"));
    CHECK(files.unmount(id));
    Bytes middle(3);
    must(entry->read(1, middle));
    CHECK(middle == bytes_of("irs"));
    CHECK(refusal(entry->read(3, middle)).code == ErrorCode::truncated);
}

TEST_CASE_METHOD(Archives, "an archive cut short is refused with its name and an offset") {
    const Bytes whole = any_archive();
    for (std::size_t size = 0; size < whole.size(); size += size < 400 ? 1 : 7) {
        const Error error = refusal(mount("cut.bin", {whole.begin(), whole.begin() + static_cast<int>(size)}));
        CAPTURE(size, to_string(error));
        REQUIRE((error.file.ends_with("cut.bin") && error.offset));
    }
}

TEST_CASE_METHOD(Archives, "a damaged field is named") {
    const auto [bytes, field, offset] = GENERATE(table<Bytes, std::string, std::uint64_t>({
        {patched(make_erf(sample), 16, ~0U), "header.keys", 24},
        {patched(make_erf(sample), 160 + 16, 9), "key.id", 176},
        {patched(make_erf(sample), 232 + 4, ~0U), "resource.offset", 232},
        {make_erf(sample, "ERF V2.0"), "signature", 0},
        {patched(make_rim(sample), 16, 1U << 31), "header.entries", 16},
        {patched(make_key({{"a.bif", sample}}), 8, 5000), "header.bif_count", 8},
        {patched(make_key({{"a.bif", sample}}), 68, 5000), "bif.name", 68},
        {patched(make_key({{"a.bif", sample}}), 82 + 18, 1 << 20), "key.id", 100},
        {patched(make_vpk(sample), 4, 0x30002), "header.version", 4},
        {patched(make_vpk(sample), 8, ~0U), "header.tree_size", 8},
        {patched(make_vpk(sample), 39 + 8, ~0U), "entry.offset", 47},
        {patched(make_vpk(sample), 39 + 16, 0), "entry.terminator", 55},
        {make_vpk({{std::string(600, 'n'), ""}}), "tree.name", 32},
        {make_gma(sample, 4), "header.version", 4},
        {patched(make_gma({{"a", "x"}}), 651 + 4, ~0U), "entry.size", 651},
    }));
    const Error error = refusal(mount("damaged", bytes));
    CHECK(error.field == field);
    CHECK(error.offset.value() == offset);
    CHECK(files.places().empty());
}

TEST_CASE_METHOD(Archives, "what cannot be mounted says what to do instead") {
    CHECK_THAT(refusal(mount("a.bif", make_bif(sample))).message, Contains("chitin.key"));
    CHECK_THAT(refusal(mount("pak_003.vpk", bytes_of("raw bytes"))).message, Contains("pak_dir.vpk"));
    CHECK_THAT(refusal(mount("old.gma", bytes_of("\x5D...."))).message, Contains("LZMA"));
    CHECK(refusal(files.mount(folder.path() / "absent")).code == ErrorCode::not_found);
}

TEST_CASE_METHOD(Archives, "Odyssey archives cut a name to 16 bytes, and follow a key's id") {
    must(mount("a.erf", patched(make_erf(sample), 160 + 16, 0x4002)));
    CHECK(text_of(files, "sixteen_bytes_ok_and_more.mdx") == "second");
    CHECK(text_of(files, "hutt.mdl") == "repeat");
}

TEST_CASE_METHOD(Archives, "a missing or damaged BIF costs only its own entries") {
    folder.write("data/good.bif", make_bif({{"a.mdl", "a"}}));
    folder.write("data/bad.bif", "not a BIF at all, though long enough");
    must(mount("chitin.key", make_key({{"data\\gone.bif", {{"b.mdl", ""}}},
                                       {"data\\bad.bif", {{"c.mdl", ""}}},
                                       {"data\\good.bif", {{"a.mdl", ""}, {"d.mdl", ""}}}})));
    CHECK(log.has("missing-archive-part"));
    CHECK(text_of(files, "a.mdl") == "a");
    CHECK_THAT(refusal(files.open("b.mdl")).message, Contains("gone.bif"));
    CHECK(refusal(files.open("c.mdl")).file.ends_with("bad.bif"));
    CHECK(refusal(files.open("d.mdl")).code == ErrorCode::bad_index);
    CHECK_THAT(must(files.list("b.mdl")).at(0).copies.at(0).fault, Contains("gone.bif"));

    must(mount("spare.erf", make_erf({{"b.mdl", "spare"}})));
    CHECK(text_of(files, "b.mdl") == "spare");
}

TEST_CASE_METHOD(Archives, "a key cannot name a BIF outside its install") {
    const auto outside = folder.write("secret.bif", make_bif({{"a.mdl", "secret"}}));
    must(
        mount("game/chitin.key", make_key({{"..\\secret.bif", {{"a.mdl", ""}}}, {outside.string(), {{"b.mdl", ""}}}})));
    CHECK(refusal(files.open("a.mdl")).code == ErrorCode::not_found);
    CHECK(refusal(files.open("b.mdl")).code == ErrorCode::not_found);
}

TEST_CASE_METHOD(Archives, "a VPK joins preload bytes to its parts") {
    const ArchivedFiles content = {{"models/a.mdl", "0123456789", 0, 4}, {"Models\\Sub/B.mdl", "bb", 99},
                                   {"readme", "all preload", 5, 11},     {"models/lost.mdl", "cc", 7},
                                   {"models/own.mdl", "own", 0x7FFF, 1}, {"../out.mdl", "out"}};
    folder.write("Pak_DIR.vpk", make_vpk(content, GENERATE(1, 2)));
    folder.write("pak_000.VPK", make_vpk_part(content, 0));
    folder.write("pak_099.vpk", make_vpk_part(content, 99));
    must(files.mount(folder.path() / "pak.vpk", {.on_warning = log.handler()}));

    CHECK(text_of(files, "models/sub/b.mdl") == "bb");
    CHECK(text_of(files, "readme") == "all preload");
    CHECK(text_of(files, "models/own.mdl") == "own");
    CHECK(must(files.list()).size() == 5);
    CHECK_THAT(refusal(files.open("models/lost.mdl")).message, Contains("pak_007.vpk"));
    REQUIRE(log.warnings.size() == 1);
    CHECK(log.warnings[0].message.ends_with("missing pak_007.vpk"));

    CHECK(text_of(files, "models/a.mdl") == "0123456789");
}

TEST_CASE_METHOD(Archives, "any range of an entry reads true, across its preload and its kept start") {
    ArchivedFile file{.name = "a.mdl", .preload = GENERATE(as<std::uint16_t>{}, 0, 100, 9000)};
    for (int number = 0; file.contents.size() < 12000; ++number)
        file.contents += std::to_string(number);
    must(mount("a.vpk", make_vpk({file})));
    const ResourcePtr entry = must(files.open("a.mdl"));
    for (std::size_t offset = 0; offset + 300 <= file.contents.size(); offset += 97) {
        Bytes range(300);
        must(entry->read(offset, range));
        REQUIRE(range == bytes_of(file.contents.substr(offset, range.size())));
    }
}

TEST_CASE_METHOD(Archives, "an index longer than the reading window is read whole") {
    ArchivedFiles content = {{"big.bin", std::string(60000, 'p'), 0x7FFF, 60000}};
    for (int index = 0; index < 3000; ++index)
        content.push_back({"models/number_" + std::to_string(index) + ".mdl", std::to_string(index)});
    must(mount("large", GENERATE(true, false) ? make_vpk(content) : make_gma(content)));
    for (const ArchivedFile& file : content)
        if (text_of(files, file.name) != file.contents) FAIL(file.name);
    CHECK(mount_and_read_all(folder.path() / "large") == content.size());
}

TEST_CASE_METHOD(Archives, "an archive that shrinks after mounting gives an error") {
    must(mount("a.erf", make_erf(sample)));
    const ResourcePtr entry = must(files.open("hutt.mdl"));
    std::filesystem::resize_file(folder.path() / "a.erf", 200);
    CHECK(refusal(entry->read_all(100)).code == ErrorCode::truncated);
}
