#include <mdlrt/loader/odyssey/area.hpp>

#include <mdlrt/internal/budget.hpp>
#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

using mdlrt::text::Lines;

/// Far above any real area, which has a few dozen rooms. Keeps a small file from asking for millions of instances.
constexpr std::size_t most_rows = 65536;

void count_row(detail::Budget& budget, const Lines& lines) {
    if (budget.try_spend(1)) return;
    Error error = lines.error(0, fmt::format("past the limit of {} rows", most_rows));
    error.code = ErrorCode::limit_exceeded;
    throw error;
}

float number_at(const Lines& lines, std::size_t index) {
    const std::string_view word = lines.word(index);
    if (const std::optional<float> value = mdlrt::text::number(word)) return *value;
    throw lines.error(index, word.empty() ? "the line ends where a number should be"
                                          : fmt::format("\"{}\" is not a number written as 12.5", word));
}

glm::vec3 position_at(const Lines& lines, std::size_t index) {
    return {number_at(lines, index), number_at(lines, index + 1), number_at(lines, index + 2)};
}

class LayoutReader {
public:
    LayoutReader(const Resource& file, const LoadOptions& options)
        : file_(file), options_(options), text_(mdlrt::text::read(file, options.limits)), lines_(text_) {}

    AreaLayout read() {
        do {
            if (!lines_.next()) throw Error{ErrorCode::syntax, {}, "not a layout: it has no beginlayout line"};
        } while (!same_name(lines_.word(0), "beginlayout"));

        detail::Budget budget{most_rows};
        while (lines_.next()) {
            count_row(budget, lines_);
            const std::string first = fold_case(lines_.word(0));
            if (first == "donelayout") return finish();
            if (first.ends_with("count") && mdlrt::text::number(lines_.word(1)) && !mdlrt::text::number(lines_.word(2)))
                begin_section(first);
            else
                read_row(first);
        }
        if (section_ == before_any || rows_read_ < rows_promised_)
            throw Error{
                .code = ErrorCode::truncated, .message = "truncated: it ends before donelayout", .line = lines_.line()};
        return finish();
    }

private:
    enum Section { before_any = -1, rooms, tracks, obstacles, door_hooks };

    AreaLayout finish() {
        check_count();
        return std::move(layout_);
    }

    void warn(detail::Rule rule, int line, std::string_view message) const {
        detail::warn(options_.on_warning, rule, file_.origin(), fmt::format("line {}: {}", line, message));
    }

    void check_count() const {
        if (rows_read_ != rows_promised_)
            warn(detail::Rule::layout_count, section_line_,
                 fmt::format("the count is {}, but {} {}", rows_promised_, rows_read_,
                             rows_read_ == 1 ? "row follows" : "rows follow"));
    }

    /// The game goes by position alone. A known keyword is trusted first, so that a section may be left out.
    void begin_section(std::string_view keyword) {
        constexpr std::array<std::string_view, 4> keywords{"roomcount", "trackcount", "obstaclecount", "doorhookcount"};
        check_count();
        const auto known = std::find(keywords.begin(), keywords.end(), keyword);
        section_ = known != keywords.end() ? static_cast<int>(known - keywords.begin()) : section_ + 1;
        section_line_ = lines_.line();
        rows_promised_ = number_at(lines_, 1);
        rows_read_ = 0;
    }

    void read_row(const std::string& name) {
        if (section_ == before_any) throw lines_.error(0, "expected roomcount and a number");
        ++rows_read_;
        try {
            if (section_ == door_hooks) {
                layout_.door_hooks.push_back({name,
                                              fold_case(lines_.word(1)),
                                              position_at(lines_, 3),
                                              {number_at(lines_, 6), position_at(lines_, 7)}});
            } else if (section_ < door_hooks) {
                auto& list = section_ == rooms    ? layout_.rooms
                             : section_ == tracks ? layout_.tracks
                                                  : layout_.obstacles;
                list.push_back({name == "****" ? "" : name, position_at(lines_, 1)});
            }
        } catch (const Error& error) {
            if (section_ == rooms) throw;
            warn(detail::Rule::layout_row, error.line,
                 error.message + "; the row is skipped");  // The area stands without it.
        }
    }

    const Resource& file_;
    const LoadOptions& options_;
    std::string text_;
    Lines lines_;
    AreaLayout layout_;
    int section_ = before_any;
    int section_line_ = 0;
    float rows_promised_ = 0;
    float rows_read_ = 0;
};

}  // namespace

Result<AreaLayout> load_lyt(const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<AreaLayout> { return LayoutReader{file, options}.read(); });
}

Result<AreaVisibility> load_vis(const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<AreaVisibility> {
        const std::string text = mdlrt::text::read(file, options.limits);
        AreaVisibility visibility;
        detail::Budget budget{most_rows};
        // Real files miscount their rows, so a number only marks its line as a heading.
        for (Lines lines{text}; lines.next();) {
            count_row(budget, lines);
            if (mdlrt::text::number(lines.word(1)))
                visibility.rooms.push_back({fold_case(lines.word(0))});
            else if (visibility.rooms.empty())
                throw lines.error(1, "expected a room's name and the number of rooms that it sees");
            else
                visibility.rooms.back().sees.push_back(fold_case(lines.word(0)));
        }
        return visibility;
    });
}

}  // namespace mdlrt::odyssey
