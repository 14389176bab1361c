#include "convert/odyssey_text.hpp"

#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include <cmath>
#include <functional>
#include <utility>

namespace mdlrt::convert {
namespace {

constexpr std::size_t longest_name = 255, longest_stem = 48;

bool fits_a_word(char letter) {
    return letter > ' ' && letter <= '~' && letter != '#';
}

bool is_word(std::string_view name) {
    return !name.empty() && name.size() <= longest_name && std::all_of(name.begin(), name.end(), fits_a_word);
}

/// Whether it would mean something else in place of a node's name: as a parent, as a bone, or at the start of a row.
bool is_reserved(std::string_view folded) {
    return folded == "null" || folded == "root" || folded == "endlist" || folded == "endnode" ||
           folded.starts_with("2081__");
}

}  // namespace

void TextOut::put(std::string_view word) {
    text_.append(std::exchange(in_line_, true) ? 1 : 2 * depth_, ' ').append(word);
}

void TextOut::put(float value) {
    // The reader rounds to a double first. Far from 1, that can take a float's shortest digits to its neighbour.
    constexpr float smallest = 1e-20F, largest = 1e30F;
    if (value != 0 && !(std::abs(value) > smallest && std::abs(value) < largest)) return put(double{value});
    put(fmt::to_string(value));
}

void TextOut::put(double value) {
    put(fmt::to_string(value));
}

void TextOut::warn_not_kept(std::string_view node, std::string_view what) const {
    detail::warn(options_.on_warning, detail::Rule::not_decompiled, {}, fmt::format("text cannot hold {}", what), node);
}

void TextOut::end_line() {
    text_.push_back('\n');
    in_line_ = false;
    if (text_.size() > options_.limits.file_bytes)
        throw Error{ErrorCode::limit_exceeded,
                    {},
                    fmt::format("its text would pass the file_bytes limit of {}", options_.limits.file_bytes)};
}

std::optional<std::string> Words::claim(std::string_view name) {
    if (!is_word(name) || is_reserved(fold_case(name)) || !of_nodes_.insert(fold_case(name)).second) return {};
    return std::string{name};
}

std::string Words::invent(std::string_view name) {
    if (name.size() > longest_name)
        throw Error{
            ErrorCode::limit_exceeded, {}, fmt::format("text holds names of at most {} characters", longest_name)};
    std::string stem{name.substr(0, longest_stem)};
    std::replace_if(stem.begin(), stem.end(), std::not_fn(fits_a_word), '_');
    if (stem.empty() || is_reserved(fold_case(stem) + "_") || is_reserved(fold_case(stem)))
        stem = fmt::format("_{}", stem);
    // Numbered from 2, since the first to have the name has no number.
    int& copies = copies_.try_emplace(fold_case(stem), 1).first->second;
    std::string word = stem;
    while (of_others_.contains(fold_case(word)) || !of_nodes_.insert(fold_case(word)).second)
        word = fmt::format("{}_{}", stem, ++copies);
    if (word != name) spellings_.emplace(word, name);
    first_invented_.emplace(name, word);
    return word;
}

std::string Words::of(std::string_view name) {
    const auto spelling = spellings_.find(name);
    if (is_word(name) && (spelling == spellings_.end() || spelling->second == name)) {
        // The compiler wants room for a NUL, unless a mark spells the name.
        if (name.size() == sizeof(odyssey::GeometryHeader::name)) spellings_.emplace(name, name);
        of_others_.insert(fold_case(name));
        return std::string{name};
    }
    const auto known = first_invented_.find(name);
    return known != first_invented_.end() ? known->second : invent(name);
}

void Words::write_spellings(TextOut& out) const {
    for (const auto& [word, name] : spellings_) {
        std::string escaped;
        for (const char letter : name) {
            if (fits_a_word(letter) && letter != '%')
                escaped.push_back(letter);
            else
                escaped += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
        }
        out.line("#@spell", word, escaped);
    }
}

}  // namespace mdlrt::convert
