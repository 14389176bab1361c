/// A 2DA file, binary or text: a table of text cells under named columns. A table is a plain value that owns its
/// text, and views of it live as long as it does. Every call is safe from any thread.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

namespace mdlrt::odyssey {

class Table {
public:
    /// A file past one of these is refused with `ErrorCode::limit_exceeded`.
    static constexpr std::size_t most_columns = 1024, most_rows = 1 << 20, longest_cell = 1024;

    /// A table with nothing in it. Its errors name `origin`.
    explicit Table(std::string origin = {}) noexcept : origin_(std::move(origin)) {}
    /// An error gives the offset or, in text, the line and column. Rows of text that have too many cells, or too few
    /// and no default, are a warning (rule "table-row").
    [[nodiscard]] static Result<Table> load(const Resource& file, const LoadOptions& options = {});

    /// As `Resource::origin`.
    [[nodiscard]] const std::string& origin() const noexcept { return origin_; }
    [[nodiscard]] std::span<const std::string> columns() const noexcept { return columns_; }
    /// The first of that name, ignoring case.
    [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const noexcept;
    /// As in the game, rows are numbered by their place from 0, whatever numbers the file writes before them.
    [[nodiscard]] std::size_t row_count() const noexcept { return row_ends_.size(); }
    /// For what a person types: a row's number, or its cell in the column `label`, ignoring case. A label that several
    /// rows share is `ErrorCode::invalid_argument`, and the message gives their numbers.
    [[nodiscard]] Result<std::size_t> find_row(std::string_view number_or_label) const;

    /// Empty for `****`, and if there is no such row or column.
    [[nodiscard]] std::string_view cell(std::size_t row, std::string_view column) const noexcept;
    /// Empty unless the cell is a finite number. One that begins with `0x` is a hexadecimal integer.
    [[nodiscard]] std::optional<double> number(std::size_t row, std::string_view column) const noexcept;

private:
    class BinaryReader;
    class TextReader;
    [[nodiscard]] std::string_view cell_at(std::size_t row, std::size_t column) const noexcept;

    std::string origin_;
    std::vector<std::string> columns_;
    std::string strings_;               ///< Each ends in a NUL.
    std::vector<std::uint32_t> cells_;  ///< Row by row, as places in `strings_`.
    std::vector<std::size_t> row_ends_;
    std::string default_;  ///< For the cells that a short row lacks.
};

}  // namespace mdlrt::odyssey
