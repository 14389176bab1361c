// Looking up rows and cells.
#include <mdlrt/loader/odyssey/table.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <utility>

namespace mdlrt::odyssey {
namespace {

/// A message lists no more rows than this.
constexpr std::size_t most_rows_named = 5;

/// Empty unless `digits` is all digits of that base. Saturates.
std::optional<std::uint64_t> whole_number(std::string_view digits, int base) noexcept {
    std::uint64_t value = std::numeric_limits<std::uint64_t>::max();
    const char* const end = digits.data() + digits.size();
    if (digits.empty() || std::from_chars(digits.data(), end, value, base).ptr != end) return std::nullopt;
    return value;
}

}  // namespace

std::optional<std::size_t> Table::find_column(std::string_view name) const noexcept {
    const auto found =
        std::find_if(columns_.begin(), columns_.end(), [&](const std::string& each) { return same_name(each, name); });
    if (found == columns_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - columns_.begin());
}

std::string_view Table::cell_at(std::size_t row, std::size_t column) const noexcept {
    const std::size_t index = (row == 0 ? 0 : row_ends_[row - 1]) + column;
    const std::string_view found = index < row_ends_[row] ? &strings_[cells_[index]] : default_.c_str();
    return found == "****" ? std::string_view{} : found;
}

std::string_view Table::cell(std::size_t row, std::string_view column) const noexcept {
    const std::optional<std::size_t> index = find_column(column);
    return index && row < row_count() ? cell_at(row, *index) : std::string_view{};
}

std::optional<double> Table::number(std::size_t row, std::string_view column) const noexcept {
    const std::string_view word = mdlrt::text::trimmed(cell(row, column));
    if (!same_name(word.substr(0, 2), "0x")) return mdlrt::text::precise_number(word);
    const std::optional<std::uint64_t> value = whole_number(word.substr(2), 16);
    return value ? std::optional{static_cast<double>(*value)} : std::nullopt;
}

Result<std::size_t> Table::find_row(std::string_view number_or_label) const {
    return detail::guarded(origin_, [&]() -> Result<std::size_t> {
        const std::string wanted = fold_case(mdlrt::text::trimmed(number_or_label));
        if (row_count() == 0) return fail(ErrorCode::not_found, origin_, "the table is missing or empty");
        if (const std::optional<std::uint64_t> row = whole_number(wanted, 10)) {
            if (*row < row_count()) return static_cast<std::size_t>(*row);
            return fail(ErrorCode::not_found, origin_,
                        fmt::format("there is no row {}: the last is {}", wanted, row_count() - 1));
        }

        std::vector<std::size_t> equal, similar;
        const std::optional<std::size_t> labels = find_column("label");
        for (std::size_t row = 0; labels && !wanted.empty() && row < row_count(); ++row) {
            const std::string label = fold_case(cell_at(row, *labels));
            std::vector<std::size_t>& rows = label == wanted ? equal : similar;
            if (rows.size() < most_rows_named && label.find(wanted) != std::string::npos) rows.push_back(row);
        }
        if (equal.size() == 1) return equal.front();

        std::string message = fmt::format("{} labelled '{}'", equal.empty() ? "no row is" : "several rows are", wanted);
        const char* separator = "; try ";
        for (const std::size_t row : equal.empty() ? similar : equal)
            message += fmt::format("{}{} ({})", std::exchange(separator, ", "), row, cell(row, "label"));
        return fail(equal.empty() ? ErrorCode::not_found : ErrorCode::invalid_argument, origin_, std::move(message));
    });
}

}  // namespace mdlrt::odyssey
