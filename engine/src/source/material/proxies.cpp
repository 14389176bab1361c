// Each proxy becomes a step that reads up to four settings and writes one variable. The steps run in file order, and
// what they write stays for the next run, so a step may read what a later one wrote a frame ago, as in the game.
#include "source/material/proxies.hpp"

#include "base/bytes.hpp"
#include "base/random.hpp"

#include <mdlrt/internal/uv_transform.hpp>
#include <mdlrt/loader/names.hpp>

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <numbers>

namespace mdlrt::source::runtime {

enum class Proxies::Kind : std::uint8_t {
    skipped,
    game_state,  ///< Its setting is its value at rest, which has no type if the proxy is unknown.
    equals,
    add,
    subtract,
    multiply,
    divide,
    absolute,
    fraction,
    whole,
    clamp,
    less_or_equal,
    first_if_not_zero,
    texture_transform,
    // The rest depend on the time.
    current_time,
    linear_ramp,
    sine,
    noise,
    texture_scroll,
    animated_texture,  ///< Its second setting is the number of frames.
};

namespace {

using ProxyKind = Proxies::Kind;
using ProxySettings = std::array<Variable, Proxies::most_settings>;

struct ProxySetting {
    std::string_view key;
    std::optional<float> unset = {};  ///< Empty if the proxy cannot do without it.
};

struct ProxyForm {
    std::string_view name;
    ProxyKind kind;
    ProxySetting settings[Proxies::most_settings] = {};
    std::string_view result = "resultvar";
};

constexpr ProxySetting first_source{"srcvar1"}, second_source{"srcvar2"};
constexpr ProxyForm proxy_forms[] = {
    {"equals", ProxyKind::equals, {first_source}},
    {"add", ProxyKind::add, {first_source, second_source}},
    {"subtract", ProxyKind::subtract, {first_source, second_source}},
    {"multiply", ProxyKind::multiply, {first_source, second_source}},
    {"divide", ProxyKind::divide, {first_source, second_source}},
    {"abs", ProxyKind::absolute, {first_source}},
    {"frac", ProxyKind::fraction, {first_source}},
    {"int", ProxyKind::whole, {first_source}},
    {"clamp", ProxyKind::clamp, {first_source, {"min", 0.0F}, {"max", 1.0F}}},
    {"lessorequal", ProxyKind::less_or_equal, {first_source, second_source, {"lessequalvar"}, {"greatervar"}}},
    {"selectfirstifnonzero", ProxyKind::first_if_not_zero, {first_source, second_source}},
    {"texturetransform",
     ProxyKind::texture_transform,
     {{"centervar", 0.5F}, {"scalevar", 1.0F}, {"rotatevar", 0.0F}, {"translatevar", 0.0F}}},
    {"currenttime", ProxyKind::current_time},
    {"linearramp", ProxyKind::linear_ramp, {{"initialvalue", 0.0F}, {"rate", 1.0F}}},
    {"sine", ProxyKind::sine, {{"sinemin", 0.0F}, {"sinemax", 1.0F}, {"timeoffset", 0.0F}, {"sineperiod", 1.0F}}},
    {"uniformnoise", ProxyKind::noise, {{"minval", 0.0F}, {"maxval", 1.0F}}},
    {"texturescroll",
     ProxyKind::texture_scroll,
     {{"texturescrollrate", 1.0F}, {"texturescrollangle", 0.0F}, {"texturescale", 1.0F}},
     "texturescrollvar"},
    {"animatedtexture",
     ProxyKind::animated_texture,
     {{"animatedtextureframerate", 15.0F}},
     "animatedtextureframenumvar"},
};
constexpr ProxyForm game_state_form{{}, ProxyKind::game_state};

constexpr std::pair<std::string_view, Variable> resting_game_values[] = {
    {"burnlevel", unset_zero},
    {"invulnlevel", unset_one},
    {"yellowlevel", unset_white},
    {"modelglowcolor", unset_white},
    {"itemtintcolor", Variable::of(glm::vec3{0.0F})},
    {"playercolor", Variable::of(glm::vec3{62.0F / UINT8_MAX, 88.0F / UINT8_MAX, 106.0F / UINT8_MAX})},
};

/// From 0 to 1. In doubles, since the clock may be days old.
float part_of_lap(double laps) noexcept {
    return std::isfinite(laps) ? static_cast<float>(laps - std::floor(laps)) : 0.0F;
}

/// A number, unless either of the first two settings is a vector.
Variable arithmetic(ProxyKind kind, const ProxySettings& in) noexcept {
    const glm::vec3 x = in[0].value, y = in[1].value, z = in[2].value;
    const bool vector = in[0].type == Variable::Type::vector || in[1].type == Variable::Type::vector;
    const auto typed = [&](const glm::vec3& value) { return vector ? Variable::of(value) : Variable::of(value.x); };
    const auto divide = [&](int axis) { return y[axis] != 0.0F ? x[axis] / y[axis] : x[axis]; };
    switch (kind) {
    case ProxyKind::add: return typed(x + y);
    case ProxyKind::subtract: return typed(x - y);
    case ProxyKind::multiply: return typed(x * y);
    case ProxyKind::divide: return typed({divide(0), divide(1), divide(2)});
    case ProxyKind::absolute: return typed(glm::abs(x));
    case ProxyKind::fraction: return typed(x - glm::trunc(x));
    case ProxyKind::whole: return typed(glm::trunc(x));
    case ProxyKind::clamp: return typed(glm::clamp(x, glm::min(y, z), glm::max(y, z)));
    case ProxyKind::less_or_equal: return x.x <= y.x ? in[2] : in[3];
    case ProxyKind::first_if_not_zero: return x != glm::vec3{0.0F} ? in[0] : in[1];
    case ProxyKind::texture_transform:
        return Variable::of(detail::compose_uv_transform(x, y, z.x, glm::vec2{in[3].value}));
    default: return in[0];
    }
}

Variable at_time(ProxyKind kind, const ProxySettings& in, double seconds, detail::Random& random) noexcept {
    const auto setting = [&](std::size_t index) { return double{in[index].value.x}; };
    const auto number = [](double value) {
        constexpr double largest_float = std::numeric_limits<float>::max();
        return Variable::of(static_cast<float>(std::clamp(value, -largest_float, +largest_float)));
    };
    switch (kind) {
    case ProxyKind::linear_ramp: return number(setting(0) + seconds * setting(1));
    case ProxyKind::sine: {
        const float lap = part_of_lap((seconds - setting(2)) / (setting(3) != 0.0 ? setting(3) : 1.0));
        const double height = 0.5 + 0.5 * std::sin(2.0 * std::numbers::pi * double{lap});
        return number(setting(0) + height * (setting(1) - setting(0)));
    }
    case ProxyKind::noise: return Variable::of(random.uniform(in[0].value.x, in[1].value.x));
    case ProxyKind::texture_scroll: {
        const double travel = seconds * setting(0), angle = glm::radians(setting(1));
        const glm::vec2 offset{part_of_lap(travel * std::cos(angle)), part_of_lap(travel * std::sin(angle))};
        return Variable::of(detail::compose_uv_transform(glm::vec2{0.0F}, glm::vec2{in[2].value.x}, 0.0F, offset));
    }
    case ProxyKind::animated_texture: {
        const double frame = std::floor(seconds * setting(0));
        return number(frame - setting(1) * std::floor(frame / setting(1)));
    }
    default: return number(seconds);
    }
}

/// A variable keeps its type, unless it has none. A transform gives a vector its offset.
void assign(const Variable& value, std::optional<std::uint8_t> component, Variable& target) noexcept {
    using Type = Variable::Type;
    if (value.type == Type::undeclared) return;
    if (target.type == Type::undeclared) target.type = component ? Type::vector : value.type;
    const bool is_transform = value.type == Type::transform;
    const glm::vec3 vector = tamed(is_transform ? glm::vec3{value.value.z, value.second_row.z, 0.0F} : value.value);
    if (target.type == Type::number) {
        target.value = glm::vec3{vector.x};
    } else if (target.type == Type::vector && component) {
        target.value[*component] = vector.x;
    } else if (target.type == Type::vector) {
        target.value = vector;
    } else if (is_transform) {
        target.value = tamed(value.value);
        target.second_row = tamed(value.second_row);
    }
}

}  // namespace

class Proxies::Compiler {
public:
    Compiler(Proxies& proxies, const Vmt& vmt, const ShaderValues& values, const TextureSource& texture) noexcept
        : proxies_(proxies), vmt_(vmt), values_(values), texture_(texture) {}

    Step compile(const KeyValues& proxy) {
        const std::string name = fold_case(trimmed(proxy.key));
        const auto named = [&](const ProxyForm& form) { return form.name == name; };
        const ProxyForm* const known = std::find_if(std::begin(proxy_forms), std::end(proxy_forms), named);
        const ProxyForm& form = known != std::end(proxy_forms) ? *known : game_state_form;

        Step step{Kind::skipped, {}, {}, name};
        const std::optional<Operand> result = operand(proxy, {form.result});
        if (!result || !result->variable) return step;
        step.result = *result;
        for (std::size_t index = 0; index < most_settings && !form.settings[index].key.empty(); ++index) {
            const std::optional<Operand> setting = operand(proxy, form.settings[index]);
            if (!setting) return step;
            step.settings[index] = *setting;
        }
        if (form.kind == Kind::animated_texture) {
            const Texture* const animated = texture_called(proxy.text("animatedtexturevar"));
            if (animated == nullptr) return step;
            step.settings[1].constant = Variable::of(static_cast<float>(std::max(animated->frames, 1)));
        }
        for (const auto& [game_proxy, value] : resting_game_values) {
            if (game_proxy == name) step.settings[0].constant = value;
        }
        step.kind = form.kind;
        return step;
    }

private:
    static std::string_view trimmed(std::string_view text) noexcept {
        constexpr std::string_view blanks = " \t\r\n";
        text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
        return text.substr(0, text.find_last_not_of(blanks) + 1);
    }

    [[nodiscard]] const Texture* texture_called(std::string_view name) const {
        const std::size_t index = find_shader_parameter(fold_case(trimmed(name)));
        const bool is_texture = index < shader_parameter_count && values_.all[index].type == Variable::Type::texture;
        return is_texture && values_.all[index].given ? texture_(index) : nullptr;
    }

    /// Empty if the setting is needed and absent, or names a texture or a component that does not exist.
    std::optional<Operand> operand(const KeyValues& proxy, const ProxySetting& setting) {
        const std::string text = fold_case(trimmed(proxy.text(setting.key)));
        if (text.empty()) return setting.unset ? std::optional{Operand{Variable::of(*setting.unset)}} : std::nullopt;
        if (!text.starts_with('$')) return Operand{Variable::read({.parameters = {{"$", text}}}, "$")};

        const std::size_t bracket = text.find('[');
        Operand named{.variable = variable_called(trimmed(std::string_view{text}.substr(0, bracket)))};
        if (proxies_.at_rest_[*named.variable].type == Variable::Type::texture) return std::nullopt;
        if (bracket == std::string::npos) return named;
        const std::string_view index = trimmed(std::string_view{text}.substr(bracket + 1));
        if (index.empty() || index.front() < '0' || index.front() > '2') return std::nullopt;
        named.component = static_cast<std::uint8_t>(index.front() - '0');
        return named;
    }

    std::uint16_t variable_called(std::string_view name) {
        static_assert(most_proxies * (most_settings + 1) <= UINT16_MAX);
        std::vector<Variable>& variables = proxies_.at_rest_;
        const auto [known, fresh] = numbers_.try_emplace(std::string{name}, variables.size());
        if (fresh) {
            const std::size_t parameter = find_shader_parameter(name);
            const bool shades = parameter < shader_parameter_count;
            variables.push_back(shades ? values_.all[parameter] : Variable::read(vmt_, name));
            if (shades) proxies_.bindings_.push_back({known->second, parameter});
        }
        return static_cast<std::uint16_t>(known->second);
    }

    Proxies& proxies_;
    const Vmt& vmt_;
    const ShaderValues& values_;
    const TextureSource& texture_;
    std::map<std::string, std::size_t> numbers_;
};

Proxies::Proxies(const Vmt& vmt, const ShaderValues& values, const TextureSource& texture) {
    Compiler compiler{*this, vmt, values, texture};
    for (const KeyValues& proxy : std::span{vmt.proxies}.first(std::min(vmt.proxies.size(), most_proxies)))
        steps_.push_back(compiler.compile(proxy));

    // A step that reads a later one's result needs a run more to show it. One that adds to its own never settles.
    constexpr int most_runs = 4;
    std::vector<Variable> before;
    for (int runs = 0; runs < most_runs && before != at_rest_; ++runs) {
        before = at_rest_;
        run({}, at_rest_);
    }
    const auto timed = [](const Step& step) { return step.kind >= Kind::current_time; };
    moves_ = before != at_rest_ || std::any_of(steps_.begin(), steps_.end(), timed);
}

void Proxies::run(const ProxyInputs& inputs, std::span<Variable> variables) const noexcept {
    assert(variables.size() == at_rest_.size());
    detail::Random random{detail::Random{inputs.seed}.next() ^ std::bit_cast<std::uint64_t>(inputs.seconds)};
    const auto read = [&](const Operand& operand) {
        if (!operand.variable) return operand.constant;
        const Variable& variable = variables[*operand.variable];
        if (variable.type == Variable::Type::undeclared) return unset_zero;
        return operand.component ? Variable::of(variable.value[*operand.component]) : variable;
    };
    for (const Step& step : steps_) {
        if (step.kind == Kind::skipped) continue;
        ProxySettings in;
        std::transform(step.settings.begin(), step.settings.end(), in.begin(), read);
        for (std::size_t index = 0; step.kind == Kind::game_state && index < inputs.game_values.size(); ++index) {
            const GameValue& given = inputs.game_values[index];
            if (given.proxy != step.name) continue;
            in[0] = in[0].type == Variable::Type::number ? Variable::of(given.value.x) : Variable::of(given.value);
        }
        assign(step.kind >= Kind::current_time ? at_time(step.kind, in, inputs.seconds, random)
                                               : arithmetic(step.kind, in),
               step.result.component, variables[*step.result.variable]);
    }
}

void Proxies::apply(std::span<const Variable> variables, ShaderValues& values) const noexcept {
    for (const Binding& binding : bindings_)
        values.all[binding.parameter] = variables[binding.variable];
}

bool Proxies::shows_change(std::span<const Variable> variables) const noexcept {
    return std::any_of(bindings_.begin(), bindings_.end(),
                       [&](const Binding& each) { return variables[each.variable] != at_rest_[each.variable]; });
}

bool Proxies::honours(std::size_t proxy) const noexcept {
    if (proxy >= steps_.size() || steps_[proxy].kind == Kind::skipped) return false;
    return steps_[proxy].kind != Kind::game_state ||
           steps_[proxy].settings[0].constant.type != Variable::Type::undeclared;
}

std::size_t Proxies::bytes() const noexcept {
    return detail::bytes_of(steps_, at_rest_, bindings_);
}

}  // namespace mdlrt::source::runtime
