// 2DA files in both their forms.
#include "support/catch.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/odyssey/table.hpp>

using namespace mdlrt;
using namespace mdlrt::test;
using namespace std::string_literals;
using odyssey::Table;

namespace {

Result<Table> table_of(std::string_view text, const LoadOptions& options = {}) {
    return Table::load(MemoryResource{"a.2da", std::as_bytes(std::span{text.data(), text.size()})}, options);
}

std::string cells_of(const Table& table) {
    std::string cells;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
        for (const std::string& column : table.columns())
            cells.append(table.cell(row, column)).push_back('|');
    }
    return cells;
}

/// Its rows are mislabelled, two cells share a string, and its size word is 0.
const std::string binary_table = "2DA V2.b\nLabel\tsize\t\0\3\0\0\0007\t7\tx\t"
                                 "\0\0\x08\0\x0d\0\x0c\0\x0d\0\x08\0\0\0Big one\0000x1F\0twin\0"s;
constexpr std::string_view expected_cells = "Big one|0x1F|twin||twin|0x1F|";

}  // namespace

TEST_CASE("A 2DA gives the same cells however it was saved") {
    const std::string file = GENERATE(
        std::string{binary_table}, std::string{binary_table}.insert(9, "DEFAULT: 5\n"),
        "2DA V2.0\n\nLabel size\n0 \"Big one\" 0x1F\n1 twin ****\n2 twin 0x1F\n"s,
        "\xEF\xBB\xBF\r\n2da\tv2.0\t\r\n\tlabel\tSIZE\r\n\t\t\r\n7\t\"Big one\"\t0x1F\r\n# note\r\n7 twin \"\"\r\nx twin 0x1F"s,
        "2DA V2.0\rDefault:0x1F\r Label size\r0 \"Big one\"\r1 twin ****\r2 twin\r"s);
    WarningLog log;
    const Table table = must(table_of(file, log.options()));
    CHECK(cells_of(table) == expected_cells);
    CHECK(log.warnings.empty());
    CHECK(table.number(0, "Size") == 31.0);
    CHECK(!table.number(1, "size"));
    CHECK(!table.number(0, "label"));
    CHECK(table.cell(3, "size").empty());
    CHECK(table.cell(0, "weight").empty());
}

TEST_CASE("A row of a 2DA is found by its number or its one label") {
    const Table table = must(table_of(binary_table));
    CHECK(must(table.find_row("2")) == 2);
    CHECK(must(table.find_row(" big ONE")) == 0);
    CHECK(refusal(table.find_row("twin")).code == ErrorCode::invalid_argument);
    CHECK(refusal(table.find_row("twin")).message.ends_with("try 1 (twin), 2 (twin)"));
    CHECK(refusal(table.find_row("big")).message.ends_with("try 0 (Big one)"));
    for (const char* absent : {"3", "7", "-1", "", "99999999999999999999999"})
        CHECK(refusal(table.find_row(absent)).code == ErrorCode::not_found);
}

TEST_CASE("Rows of a text 2DA that do not fit its columns are one warning") {
    WarningLog log;
    const Table table = must(table_of("2DA V2.0\na b\n0 1 2\n1 Big one 3\n2 4\n", log.options()));
    CHECK(cells_of(table) == "1|2|Big|one|4||");
    REQUIRE(log.warnings.size() == 1);
    CHECK(log.warnings[0].rule == "table-row");
    CHECK(log.warnings[0].message.starts_with("line 4: the row's width is 3, and the table's 2"));
}

TEST_CASE("A damaged 2DA is refused with its cause") {
    for (std::size_t size = 0; size < binary_table.size(); ++size)
        CHECK(!table_of(binary_table.substr(0, size)));
    CHECK(refusal(table_of(std::string{binary_table}.insert(8, "\r"))).code == ErrorCode::malformed);
    CHECK(refusal(table_of("2DA V2.0,,\n,a,b\n")).message.find("commas") != std::string::npos);
    CHECK(refusal(table_of("2DA V2.0\n\n")).code == ErrorCode::truncated);
    CHECK(refusal(table_of("2DA V2.0\na\n0 b\0\n1 c\n"s)).line == 3);
    const Error quote = refusal(table_of("2DA V2.0\na\n0 \"b\n"));
    CHECK(std::pair{quote.line, quote.column} == std::pair{3, 3});

    std::string wide = "2DA V2.0\n";
    for (std::size_t column = 0; column <= Table::most_columns; ++column)
        wide += "a ";
    const std::string long_cell(Table::longest_cell + 1, 'a');
    for (const std::string& file :
         {wide, "2DA V2.0\na\n0 " + long_cell, binary_table + long_cell + '\0', "2DA V2.b\na\t\0\1\0\x10\0"s})
        CHECK(refusal(table_of(file)).code == ErrorCode::limit_exceeded);
}
