#include "source/material/variables.hpp"

#include "base/numbers.hpp"

#include <mdlrt/loader/names.hpp>

#include <algorithm>

namespace mdlrt::source::runtime {
namespace {

constexpr auto unset_values = [] {
    std::array<Variable, shader_parameter_count> values;
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = shader_parameters[index].unset;
    return values;
}();

}  // namespace

glm::vec3 tamed(const glm::vec3& value) noexcept {
    constexpr float largest = 1e12F;
    return {detail::tamed(value.x, largest), detail::tamed(value.y, largest), detail::tamed(value.z, largest)};
}

Variable Variable::read(const Vmt& vmt, std::string_view name, Type type) {
    const auto found = vmt.parameters.find(name);
    std::string_view text = found != vmt.parameters.end() ? found->second : std::string_view{};
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.empty()) return {};

    if (type == Type::undeclared) {
        constexpr std::string_view first_word = "center";
        const bool bracketed = text.front() == '[' || text.front() == '{';
        type = bracketed ? Type::vector : Type::number;
        if (same_name(text.substr(0, first_word.size()), first_word)) type = Type::transform;
    }
    Variable variable;
    switch (type) {
    case Type::vector: variable = of(vmt.vector(name)); break;
    case Type::transform: variable = of(vmt.uv_transform(name)); break;
    case Type::texture: variable = of(vmt.texture(name).empty() ? 0.0F : 1.0F); break;
    default: variable = of(vmt.number(name));
    }
    return {type, tamed(variable.value), tamed(variable.second_row), true};
}

ShaderValues::ShaderValues(const Vmt& vmt) : all(unset_values) {
    for (const auto& [name, text] : vmt.parameters) {
        const std::size_t index = find_shader_parameter(name);
        if (index == all.size()) continue;
        if (const Variable variable = Variable::read(vmt, name, all[index].type); variable.given) all[index] = variable;
    }
}

}  // namespace mdlrt::source::runtime
