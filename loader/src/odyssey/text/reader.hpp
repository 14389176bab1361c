// The statements and lists of a text model. Words borrow from the text; faults are thrown.
#pragma once

#include "text/scan.hpp"

#include <mdlrt/internal/rules.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <map>

namespace mdlrt::odyssey::text {

/// A name is compared and copied once for each use, so this keeps the work linear.
inline constexpr std::size_t longest_name = 255;

inline constexpr std::string_view mark_prefix = "#@";

class Reader {
public:
    Reader(std::string_view file, std::string_view text, const LoadOptions& options);

    /// Moves to the next line that has words. From a `#@decompiled` line on, marks count as such.
    bool next();
    /// Makes `next` come to this line again.
    void put_back() { repeat_ = true; }

    /// The line's first word, in lower case.
    [[nodiscard]] std::string_view keyword() const { return keyword_; }
    [[nodiscard]] bool is(std::string_view keyword) const { return keyword_ == keyword; }
    /// Without any trailing comment.
    [[nodiscard]] std::size_t word_count() const { return word_count_; }
    [[nodiscard]] std::string_view word(std::size_t index) const {
        return index < word_count_ ? lines_.word(index) : "";
    }
    [[nodiscard]] int line() const { return lines_.line(); }

    [[nodiscard]] bool is_mark() const { return keyword_.starts_with(mark_prefix); }
    [[nodiscard]] bool is_decompiled() const { return decompiled_; }

    [[nodiscard]] bool is_number(std::size_t index) const;
    std::string_view name(std::size_t index, std::string_view what) const;
    /// A name that should end its line.
    std::string_view last_name(std::size_t index, std::string_view what);
    float number(std::size_t index);
    std::int64_t integer(std::size_t index) const;
    std::uint32_t hex(std::size_t index) const;
    /// With every digit that was typed.
    glm::dvec3 precise_vec3(std::size_t index) const;
    glm::vec2 vec2(std::size_t index) { return {number(index), number(index + 1)}; }
    glm::vec3 vec3(std::size_t index) { return {number(index), number(index + 1), number(index + 2)}; }

    /// If the line begins with `keyword`, reads its value into `target` and returns true.
    template <class T>
    bool field(std::string_view keyword, T& target) {
        if (!is(keyword)) return false;
        if (word_count_ > 1)
            read(target);
        else if (!std::is_same_v<T, std::string>)
            warn(detail::Rule::text_no_value, "the keyword has no value, and is ignored");
        return true;
    }

    /// Calls `read_row` on each row of the list that this line opens, whether it is counted or ends with `endlist`.
    void rows(const std::function<void()>& read_row);

    /// If the line begins with `keyword`, makes `target` its list and returns true.
    template <class T, class ReadRow>
    bool list(std::string_view keyword, std::vector<T>& target, ReadRow read_row) {
        if (!is(keyword)) return false;
        target.clear();
        rows([&] { target.push_back(read_row()); });
        return true;
    }

    [[noreturn]] void fail(std::size_t index, std::string message) const;
    /// Only the first few lines of each rule are passed on. `line` is by default this one.
    void warn(detail::Rule rule, std::string_view message, int line = 0);
    /// Says, for each rule, how many lines `warn` held back.
    void warn_of_the_rest();
    [[nodiscard]] bool has_listener() const { return static_cast<bool>(options_.on_warning); }

private:
    /// As `next`, but past any marks.
    bool next_row();
    [[noreturn]] void expected(std::size_t index, std::string_view what) const;
    void read(bool& target) const;
    void read(std::int16_t& target) const;
    void read(std::int32_t& target) const;
    void read(float& target) { target = number(1); }
    void read(glm::vec3& target) { target = vec3(1); }
    void read(std::string& target) { target = last_name(1, "a name"); }

    std::string_view file_;
    const LoadOptions& options_;
    mdlrt::text::Lines lines_;
    bool has_no_break_space_;
    std::string keyword_;
    std::size_t word_count_ = 0;
    bool repeat_ = false;
    bool decompiled_ = false;
    struct Tally {
        std::size_t lines = 0;
        int latest = 0, first_held = 0;
    };
    std::map<detail::Rule, Tally> warned_;
};

/// A word from the text, quoted and cut to a length that suits a message.
std::string in_quotes(std::string_view word);
/// "1 row", "2 rows".
std::string rows_counted(std::uint64_t count);

}  // namespace mdlrt::odyssey::text
