#include "support/files.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/source/key_values.hpp>

#include "support/catch.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace std::string_literals;
using source::KeyValues;

namespace {

std::string outline(const KeyValues& block) {
    std::string text;
    for (const KeyValues& child : block.children)
        text += child.key + (child.is_block ? "{" + outline(child) + "}" : "=" + child.value + ";");
    return text;
}

}  // namespace

TEST_CASE("sound KeyValues text is read without a warning") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"", ""},
        {"a{b c\"d\"\"e f\"}g{}", "a{b=c;d=e f;}g{}"},
        {"a \"dir\\\" b \"two\nlines\" c \"{\" d \"\"", "a=dir\\;b=two\nlines;c={;d=;"},
        {"// one\ra // two\r\n b//c\n// end", "a=b//c;"},
        {"a 1 [$X360] a 2 [!$X360] a [$win32] 3 b [$OSX] { c d } e [$UNKNOWN] f", "a=2;a=3;"},
        {"a 1 [$X360 || $WINDOWS] b 2 [$WIN32 && $OSX] c 3 [$OSX&&$X360||!$LINUX]", "a=1;c=3;"},
        {"colour [1 .5 .5] shift [ -1 0] quoted \"[$X360]\"", "colour=[1 .5 .5];shift=[ -1 0];quoted=[$X360];"},
        {"\xEF\xBB\xBF"
         "a b",
         "a=b;"},
        {"\xFF\xFE"
         "a\0 \0\xE9\0"s,
         "a=\xC3\xA9;"},
        {"m { $a \"[1,1,0]\" $b \"{255, 0, 0}\" $c it's %d 1 size 1,2 }",
         "m{$a=[1,1,0];$b={255, 0, 0};$c=it's;%d=1;size=1,2;}"},
        {"a b\0c d"s, "a=b;"},
    }));
    WarningLog log;
    CHECK(outline(must(source::parse_key_values(text, "file", log.handler()))) == expected);
    CHECK(log.warnings.empty());
}

TEST_CASE("what was read before a mistake is kept, and the mistake is placed") {
    const auto [text, expected, place] = GENERATE(table<std::string, std::string, std::string>({
        {"a {\n b { c d", "a{b{c=d;}}", "line 2, column 9"},
        {"a { b c\n  d } e f", "a{b=c;}e=f;", "line 2, column 3"},
        {"a { b c \"\" d e", "a{b=c;}d=e;", "line 1, column 9"},
        {"\xFF\xFE\x01\xDC\x01\xDC", "", "is marked as UTF-16"},
        {"a { } } rubbish", "a{}", "line 1, column 7"},
        {"a \"never closed", "a=never closed;", "line 1, column 3"},
    }));
    WarningLog log;
    CHECK(outline(must(source::parse_key_values(text, "file", log.handler()))) == expected);
    CHECK_THAT(log.warnings.at(0).message, Catch::StartsWith(place));
}

TEST_CASE("a slip in a material is told with its line") {
    const auto [line, cause] = GENERATE(table<std::string, std::string>({
        {"$alpha \"0,5\"", "decimal comma"},
        {"$alpha \"O.5\"", "letter O"},
        {"$color \"[0,5 0,5 1]\"", "decimal comma"},
        {"$t \"center .5 .5 scale 1,5 1\"", "decimal comma"},
        {"Proxies { Sine { sineMax 0,5 } }", "decimal comma"},
        {"\xE2\x80\x9C$alpha\xE2\x80\x9D 1", "curly"},
        {"$alpha \x93.5\x94", "curly"},
        {"'$alpha' '1'", "single quotation"},
        {"$alpha\xC2\xA0 1", "no-break space"},
        {"$translucent", "takes the next key"},
        {"$alpha \".5", "not closed on its line"},
        {"$color 1 0 0", "needs quotation marks"},
        {"$alpha = .5", "follows a value"},
        {"/* off */", "begins a comment"},
    }));
    const std::string end = GENERATE("\n", "\r\n", "\r");
    WarningLog log;
    must(source::parse_key_values("m" + end + "{" + end + line + end + "\"$next\" 1 }", "file", log.handler()));
    CHECK_THAT(log.warnings.at(0).message, Catch::StartsWith("line 3,") && Catch::Contains(cause));
}

TEST_CASE("a lookup ignores case and finds the first") {
    const KeyValues roots = must(source::parse_key_values("Key one KEY two block { }"));
    CHECK(roots.text("key") == "one");
    CHECK(roots.text("block", "fallback") == "fallback");
    CHECK(roots.find("absent") == nullptr);
}

TEST_CASE("KeyValues depth and size are limited") {
    std::string deep;
    std::string wide;
    for (int count = 0; count < 300000; ++count) {
        deep += "a{";
        wide += "a b ";
    }
    const std::string kept = outline(must(source::parse_key_values(deep)));
    CHECK(std::count(kept.begin(), kept.end(), '{') == 100);
    CHECK(refusal(source::parse_key_values(wide)).code == ErrorCode::limit_exceeded);
}

TEST_CASE("#include appends roots and #base fills gaps") {
    MemoryFiles files;
    files.add("dir/main.txt", "#base Base.txt #include ../more.txt #include gone.txt root { a own inner { x 1 } }");
    files.add("dir/base.txt", "other { A base b base inner { x 2 y 2 } }");
    files.add("more.txt", "#include dir/main.txt extra { }");
    WarningLog log;
    CHECK(outline(must(source::load_key_values(files, "dir/main.txt", log.options()))) ==
          "root{a=own;inner{x=1;y=2;}b=base;}extra{}");
    CHECK(log.warnings.size() == 2);
    CHECK(refusal(source::load_key_values(files, "absent.txt")).code == ErrorCode::not_found);
}
