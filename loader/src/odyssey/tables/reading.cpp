// The two forms of a 2DA file. Both become one block of strings and a list of places in it, so that a table takes
// memory in proportion to its file however short its rows are, and however many cells share a string.
#include <mdlrt/loader/odyssey/table.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/fields.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

namespace mdlrt::odyssey {
namespace {

constexpr std::string_view binary_table_signature = "2DA V2.b", default_keyword = "DEFAULT:";

bool gives_default(std::string_view line) noexcept {
    return same_name(line.substr(0, default_keyword.size()), default_keyword);
}

void check_table_limit(std::size_t count, std::size_t most, const char* what, int line = 0) {
    if (count <= most) return;
    throw Error{
        .code = ErrorCode::limit_exceeded, .message = fmt::format("past the limit of {} {}", most, what), .line = line};
}

}  // namespace

class Table::BinaryReader {
public:
    BinaryReader(std::string_view file, Table& table) : file_(file), table_(table) {}

    void read() {
        if (take(binary_table_signature.size() + 1, "signature").back() != '\n')
            throw Error{ErrorCode::malformed, {}, "a binary 2DA whose line ends were changed, as by a text editor"};
        if (gives_default(file_.substr(at_))) take_until("\n", "default");  // No binary row is short.
        for (std::string_view name; !(name = take_name("columns")).empty();) {
            table_.columns_.emplace_back(name);
            check_table_limit(table_.columns_.size(), most_columns, "columns");
        }
        const std::size_t rows = reinterpret_cast<const U32*>(take(sizeof(U32), "row_count").data())->get();
        check_table_limit(rows, most_rows, "rows");
        for (std::size_t row = 1; row <= rows; ++row) {
            take_name("row_labels");
            table_.row_ends_.push_back(row * table_.columns_.size());
        }
        read_cells(rows * table_.columns_.size());
    }

private:
    void read_cells(std::size_t count) {
        const std::size_t first = at_;
        const std::span offsets{reinterpret_cast<const U16*>(take(count * sizeof(U16), "cells").data()), count};
        take(sizeof(U16), "strings_size");  // The game ignores it, and many tools write 0.
        // Only whole strings count, so that a file that was cut short is noticed.
        const std::size_t strings = at_;
        while (file_.find('\0', at_) != std::string_view::npos)
            check_table_limit(take_until({"\0", 1}, "strings").size(), longest_cell, "bytes in a cell");
        table_.strings_ = file_.substr(strings, at_ - strings);

        table_.cells_.reserve(count);
        for (const U16& offset : offsets) {
            if (offset >= table_.strings_.size()) {
                throw Error{ErrorCode::out_of_bounds,
                            {},
                            fmt::format("a cell begins at byte {} of {} bytes of strings", offset.get(), at_ - strings),
                            "cells",
                            first + table_.cells_.size() * sizeof offset};
            }
            table_.cells_.push_back(offset);
        }
    }

    std::string_view take(std::size_t size, const char* field) {
        if (size > file_.size() - at_) throw Error{ErrorCode::truncated, {}, "truncated", field, at_};
        return file_.substr(std::exchange(at_, at_ + size), size);
    }

    /// Also passes the letter that ends it.
    std::string_view take_until(std::string_view ends, const char* field) {
        const std::size_t size = std::min(file_.find_first_of(ends, at_), file_.size()) - at_;
        return take(size + 1, field).substr(0, size);
    }

    std::string_view take_name(const char* field) { return take_until({"\t\0", 2}, field); }

    std::string_view file_;
    Table& table_;
    std::size_t at_ = 0;
};

class Table::TextReader {
public:
    TextReader(std::string_view file, Table& table) : file_(file), lines_(file), table_(table) {}

    void read(const LoadOptions& options) {
        read_heading();
        std::size_t misfits = 0;
        std::string first_misfit;
        while (next_line()) {
            const std::size_t cells = read_row(), columns = table_.columns_.size();
            if ((cells > columns || (cells < columns && !has_default_)) && misfits++ == 0)
                first_misfit =
                    fmt::format("line {}: the row's width is {}, and the table's {}", lines_.line(), cells, columns);
        }
        // Lines stop at a NUL. Padding is harmless, but rows after one would be lost.
        if (file_.find_first_not_of('\0', file_.find('\0')) != std::string_view::npos)
            throw Error{.code = ErrorCode::syntax, .message = "a NUL byte cuts the text short", .line = lines_.line()};
        if (misfits == 0) return;
        detail::warn(options.on_warning, detail::Rule::table_row, table_.origin_,
                     fmt::format("{} (rows that do not fit: {}); write **** for an empty cell, and put one that has "
                                 "spaces in double quotes",
                                 first_misfit, misfits));
    }

private:
    void read_heading() {
        if (!next_line() || !same_name(lines_.word(0), "2DA"))
            throw Error{ErrorCode::unsupported, {}, "not a 2DA file: it begins with neither 2DA V2.b nor 2DA V2.0"};
        if (!same_name(lines_.word(1), "V2.0"))
            throw lines_.error(1, "expected V2.0 by itself: spaces or tabs separate the cells of a 2DA, not commas");
        has_default_ = next_line() && gives_default(rest_);
        if (has_default_) {
            rest_.remove_prefix(default_keyword.size());
            table_.default_ = take_cell().value_or("");
            next_line();
        }
        while (const std::optional<std::string_view> name = take_cell()) {
            table_.columns_.emplace_back(*name);
            check_table_limit(table_.columns_.size(), most_columns, "columns", lines_.line());
        }
        if (table_.columns_.empty()) throw Error{ErrorCode::truncated, {}, "truncated: it has no line of column names"};
    }

    /// Returns how many cells the line has.
    std::size_t read_row() {
        check_table_limit(table_.row_count() + 1, most_rows, "rows", lines_.line());
        check_table_limit(table_.strings_.size() + rest_.size(), std::numeric_limits<std::uint32_t>::max(), "bytes");
        take_cell();  // The row's number, which counts for nothing.
        std::size_t count = 0;
        while (const std::optional<std::string_view> cell = take_cell()) {
            if (++count > table_.columns_.size()) continue;
            table_.cells_.push_back(static_cast<std::uint32_t>(table_.strings_.size()));
            table_.strings_.append(*cell).push_back('\0');
        }
        table_.row_ends_.push_back(table_.cells_.size());
        return count;
    }

    bool next_line() {
        const bool found = lines_.next();
        rest_ = found ? mdlrt::text::trimmed(lines_.whole()) : std::string_view{};
        return found;
    }

    /// Empty at the end of the line.
    std::optional<std::string_view> take_cell() {
        rest_ = mdlrt::text::trimmed(rest_);
        if (rest_.empty()) return std::nullopt;
        const bool quoted = rest_.starts_with('"');
        const std::size_t end = quoted ? rest_.find('"', 1) : rest_.find_first_of(" \t\v\f");
        if (quoted && end == std::string_view::npos) {
            throw Error{.code = ErrorCode::syntax,
                        .message = "this quote is not closed on its line",
                        .line = lines_.line(),
                        .column = static_cast<int>(rest_.data() - lines_.whole().data() + 1)};
        }
        const std::string_view cell = quoted ? rest_.substr(1, end - 1) : rest_.substr(0, end);
        check_table_limit(cell.size(), longest_cell, "bytes in a cell", lines_.line());
        rest_.remove_prefix(quoted ? end + 1 : cell.size());
        return cell;
    }

    std::string_view file_;
    mdlrt::text::Lines lines_;
    Table& table_;
    std::string_view rest_;  ///< Of the present line.
    bool has_default_ = false;
};

Result<Table> Table::load(const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<Table> {
        const std::string bytes = mdlrt::text::read(file, options.limits);
        Table table{std::string{file.origin()}};
        if (bytes.starts_with(binary_table_signature))
            BinaryReader{bytes, table}.read();
        else
            TextReader{bytes, table}.read(options);
        return table;
    });
}

}  // namespace mdlrt::odyssey
