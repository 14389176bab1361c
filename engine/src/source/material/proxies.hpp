// A material's proxies, compiled to a list of steps on numbered variables. Never changes once built.
#pragma once

#include "source/material/shading.hpp"

#include <span>

namespace mdlrt::source::runtime {

/// Those after these are skipped. A step costs the same whatever its settings, so this bounds a material's cost.
inline constexpr std::size_t most_proxies = 256;

/// What the host says that the proxies of one name give.
struct GameValue {
    std::string proxy;  ///< In lower case.
    glm::vec3 value;
};

/// All that proxies read, beside their variables.
struct ProxyInputs {
    double seconds = 0.0;
    std::uint64_t seed = 0;  ///< With the time, it decides the noise.
    std::span<const GameValue> game_values;
};

class Proxies {
public:
    /// `values` are those of `vmt`.
    Proxies(const Vmt& vmt, const ShaderValues& values, const TextureSource& texture);

    /// Runs each step once. `variables` began as a copy of `at_rest`. Never allocates.
    void run(const ProxyInputs& inputs, std::span<Variable> variables) const noexcept;
    /// Writes those of `variables` that are shader parameters.
    void apply(std::span<const Variable> variables, ShaderValues& values) const noexcept;
    /// Whether any of those is not as it is at rest.
    [[nodiscard]] bool shows_change(std::span<const Variable> variables) const noexcept;

    /// The variables at time 0, with no game values.
    [[nodiscard]] std::span<const Variable> at_rest() const noexcept { return at_rest_; }
    /// Whether they change even with no game values.
    [[nodiscard]] bool moves() const noexcept { return moves_; }
    /// Whether one of the material's proxies, by its place in the file, runs without a game value.
    [[nodiscard]] bool honours(std::size_t proxy) const noexcept;
    [[nodiscard]] std::size_t bytes() const noexcept;

    enum class Kind : std::uint8_t;
    static constexpr std::size_t most_settings = 4;

private:
    class Compiler;

    /// A constant, a variable, or one component of a variable.
    struct Operand {
        Variable constant;
        std::optional<std::uint16_t> variable;
        std::optional<std::uint8_t> component;
    };
    struct Step {
        Kind kind;
        Operand result;
        std::array<Operand, most_settings> settings;
        std::string name;  ///< In lower case.
    };
    struct Binding {
        std::size_t variable, parameter;
    };

    std::vector<Step> steps_;
    std::vector<Variable> at_rest_;
    std::vector<Binding> bindings_;
    bool moves_ = false;
};

}  // namespace mdlrt::source::runtime
