#include <mdlrt/loader/odyssey/texture.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mdlrt::odyssey {
namespace {

template <class T>
struct Key {
    std::string_view name;
    T Txi::*field;
};

constexpr Key<bool> flags[]{{"decal", &Txi::decal},
                            {"isdiffusebumpmap", &Txi::diffuse_bump},
                            {"isspecularbumpmap", &Txi::specular_bump},
                            {"cube", &Txi::cube},
                            {"mipmap", &Txi::mipmap},
                            {"filter", &Txi::filter}};
constexpr Key<float> amounts[]{{"envmapalpha", &Txi::environment_alpha},
                               {"wateralpha", &Txi::water_alpha},
                               {"bumpmapscaling", &Txi::bump_scale},
                               {"bumpintensity", &Txi::bump_intensity},
                               {"diffusebumpintensity", &Txi::diffuse_bump_intensity},
                               {"specularbumpintensity", &Txi::specular_bump_intensity}};
constexpr Key<int> counts[]{{"numx", &Txi::columns},
                            {"numy", &Txi::rows},
                            {"filerange", &Txi::file_range},
                            {"defaultwidth", &Txi::default_width},
                            {"defaultheight", &Txi::default_height}};
constexpr std::string_view generators[]{"water", "arturo", "wave", "life", "perlin", "random", "ringtexdistort"};

/// Keeps the product of two counts within an `int`.
constexpr float largest_count = 16384;

template <class T, std::size_t Size>
T Txi::*field_of(const Key<T> (&keys)[Size], std::string_view name) {
    const Key<T>* const key = std::find_if(keys, keys + Size, [&](const Key<T>& each) { return each.name == name; });
    return key == keys + Size ? nullptr : key->field;
}

/// The keyword that an unknown word was probably meant for, or nothing. The game has many that we have no use for.
std::string_view keyword_meant_by(std::string_view word) {
    word = word.substr(0, word.find_first_of("=:\""));
    for (const std::string_view keyword : {"envmaptexture", "bumpyshinytexture", "bumpmaptexture", "blending",
                                           "proceduretype", "isbumpmap", "bumpmapscaling", "wateralpha", "decal"}) {
        if (mdlrt::text::one_slip_apart(word, keyword)) return keyword;
    }
    return {};
}

class TxiReader {
public:
    TxiReader(std::string_view text, std::string_view file, const WarningHandler& on_warning)
        : lines_(text), file_(file), on_warning_(on_warning) {}

    Txi read() {
        while (lines_.next())
            read_line(fold_case(lines_.word(0)), lines_.word(1));
        txi_.columns = std::max(txi_.columns, 1);
        txi_.rows = std::max(txi_.rows, 1);
        txi_.bumpy_shiny = txi_.environment_map.empty() && !bumpy_shiny_map_.empty();
        if (txi_.bumpy_shiny) txi_.environment_map = bumpy_shiny_map_;
        return txi_;
    }

private:
    void read_line(std::string_view keyword, std::string_view value) {
        if (const auto flag = field_of(flags, keyword)) return read_flag(txi_.*flag, value);
        if (const auto amount = field_of(amounts, keyword)) return read_number(txi_.*amount);
        if (const auto count = field_of(counts, keyword)) return read_count(txi_.*count);
        if (keyword == "envmaptexture") return read_name(txi_.environment_map, value);
        if (keyword == "bumpyshinytexture") return read_name(bumpy_shiny_map_, value);
        if (keyword == "bumpmaptexture") return read_name(txi_.bump_map, value);
        if (keyword == "blending") return read_blending(value);
        if (keyword == "proceduretype") return read_procedure(value);
        if (keyword == "isbumpmap") return read_bump();
        if (keyword == "clamp") return read_clamp();
        if (keyword == "specularcolor") return read_colour(txi_.specular_colour);
        if (keyword != "fps") {
            const std::string_view meant = keyword_meant_by(keyword);
            if (!meant.empty()) skip(fmt::format("the keyword is {}, with a space after it", meant));
            return;
        }
        if (txi_.procedure == Txi::Procedure::none) return skip("it counts only after proceduretype");
        read_number(txi_.fps);
    }

    void skip(std::string_view why) const {
        if (!on_warning_) return;
        detail::warn(
            on_warning_, detail::Rule::txi_value, file_,
            fmt::format("line {}: \"{} {}\" is skipped: {}", lines_.line(), lines_.word(0), lines_.word(1), why));
    }

    void read_number(float& into, std::size_t index = 1) const {
        std::string_view word = lines_.word(index);
        const std::optional<float> value = mdlrt::text::take_number(word);
        if (!value || (word.size() > 1 && word.starts_with(','))) return skip("it needs a number, written as 0.5");
        into = *value;
    }

    void read_count(int& into) const {
        auto value = static_cast<float>(into);
        read_number(value);
        into = static_cast<int>(std::clamp(value, 0.0F, largest_count));
    }

    /// The games' own files have `decal 2`, which changes nothing.
    void read_flag(bool& into, std::string_view word) const {
        int value = same_name(word, "true") ? 1 : same_name(word, "false") ? 0 : 2;
        if (value == 2) read_count(value);
        if (value < 2) into = value == 1;
    }

    void read_colour(glm::vec3& into) const {
        for (int channel = 0; channel < 3; ++channel)
            read_number(into[channel], lines_.word(2).empty() ? 1 : 1 + channel);
    }

    static void read_name(std::string& into, std::string_view word) {
        into = names_texture(word) ? fold_case(word) : std::string{};
    }

    void read_blending(std::string_view word) {
        if (word == "additive")
            txi_.blending = Txi::Blending::additive;
        else if (word == "punchthrough")
            txi_.blending = Txi::Blending::punch_through;
        else if (!same_name(word, "default"))
            skip("the game knows additive and punchthrough, in lower case only");
    }

    void read_procedure(std::string_view word) {
        if (word == "cycle")
            txi_.procedure = Txi::Procedure::cycle;
        else if (std::find(std::begin(generators), std::end(generators), word) != std::end(generators))
            txi_.procedure = Txi::Procedure::generated;
        else
            skip("the game knows cycle and its generators, in lower case only");
    }

    void read_bump() {
        auto kind = static_cast<int>(txi_.bump);
        read_count(kind);
        txi_.bump = kind == 0 ? Txi::Bump::none : kind == 2 ? Txi::Bump::normal_map : Txi::Bump::height_map;
    }

    void read_clamp() {
        int axes = (txi_.clamp_u ? 1 : 0) | (txi_.clamp_v ? 2 : 0);
        read_count(axes);
        txi_.clamp_u = (axes & 1) != 0;
        txi_.clamp_v = (axes & 2) != 0;
    }

    mdlrt::text::Lines lines_;
    std::string_view file_;
    const WarningHandler& on_warning_;
    Txi txi_;
    std::string bumpy_shiny_map_;
};

}  // namespace

Result<Txi> parse_txi(std::string_view text, std::string_view file, const WarningHandler& on_warning) {
    return detail::guarded(file, [&]() -> Result<Txi> { return TxiReader{text, file, on_warning}.read(); });
}

}  // namespace mdlrt::odyssey
