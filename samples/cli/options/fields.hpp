// Options whose values have several fields.
#pragma once

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace mdlrt::cli {

/// An option's value that has several fields, such as NAME=VALUE, taken apart from either end.
class Fields {
public:
    Fields(const CLI::Option& option, const std::string& text) : option_(option), text_(text), rest_(text) {}

    std::string first_name(char separator) {
        const std::size_t at = rest_.find(separator);
        if (at == std::string::npos) refuse();
        return std::exchange(rest_, rest_.substr(at + 1)).substr(0, at);
    }
    template <class Number>
    Number first(char separator) {
        return number<Number>(first_name(separator));
    }
    float last(char separator) {
        const std::size_t at = rest_.rfind(separator);
        if (at == std::string::npos) refuse();
        return number<float>(std::exchange(rest_, rest_.substr(0, at)).substr(at + 1));
    }
    /// All that is left: a name, or numbers with commas between them.
    [[nodiscard]] const std::string& name() const { return rest_; }
    template <std::size_t Count>
    std::array<float, Count> numbers() {
        std::array<float, Count> values{};
        for (std::size_t index = 0; index < Count; ++index)
            values[index] = index + 1 < Count ? first<float>(',') : number<float>(rest_);
        return values;
    }

private:
    template <class Number>
    [[nodiscard]] Number number(const std::string& field) const {
        Number value{};
        if (field.find(',') != std::string::npos) refuse();  // Later versions of CLI11 would read "1,0" as 10.
        if (field.empty() || !CLI::detail::lexical_cast(field, value) || !std::isfinite(value)) refuse();
        return value;
    }
    [[noreturn]] void refuse() const {
        throw CLI::ValidationError{fmt::format("expected {}, not {}", option_.get_type_name(), text_)};
    }

    const CLI::Option& option_;
    std::string text_, rest_;
};

/// `shape` shows the fields, and `take` is given those of each occurrence.
inline CLI::Option* add_fields(CLI::App& command, const char* flag, const char* shape, const char* summary,
                               const std::function<void(Fields)>& take) {
    CLI::Option* const option = command.add_option(flag, CLI::callback_t{}, summary)->type_name(shape)->take_all();
    return option->each([option, take](const std::string& text) { take({*option, text}); });
}

}  // namespace mdlrt::cli
