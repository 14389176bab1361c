#include <mdlrt/loader/source/material.hpp>

#include <mdlrt/internal/uv_transform.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

namespace mdlrt::source {
namespace {

std::string_view value_of(const Vmt& vmt, std::string_view name) {
    const auto found = vmt.parameters.find(name);
    return found == vmt.parameters.end() ? std::string_view{} : text::trimmed(found->second);
}

/// People write `[1, .5, .5]` too.
float take_component(std::string_view& text, float fallback) {
    const float value = text::take_number(text).value_or(fallback);
    if (text.starts_with(',')) text.remove_prefix(1);
    return value;
}

/// The two numbers after a word of a UV transform.
glm::vec2 pair_after(std::string_view text, std::string_view word, float fallback) {
    const auto found = std::search(text.begin(), text.end(), word.begin(), word.end(),
                                   [](char letter, char lower) { return fold_case(letter) == lower; });
    if (found == text.end()) return glm::vec2{fallback};
    text.remove_prefix(static_cast<std::size_t>(found - text.begin()) + word.size());
    const float first = take_component(text, fallback);
    return {first, take_component(text, first)};
}

}  // namespace

bool Vmt::has(std::string_view name) const noexcept {
    return parameters.contains(name);
}

float Vmt::number(std::string_view name, float fallback) const noexcept {
    std::string_view value = value_of(*this, name);
    if (value.empty()) return fallback;
    if (value.starts_with('[') || value.starts_with('{')) return vector(name).x;
    return text::take_number(value).value_or(0);
}

glm::vec3 Vmt::vector(std::string_view name, glm::vec3 fallback) const noexcept {
    std::string_view value = value_of(*this, name);
    if (value.empty()) return fallback;
    const bool in_bytes = value.starts_with('{');
    if (!in_bytes && !value.starts_with('[')) return glm::vec3{text::take_number(value).value_or(0)};
    value.remove_prefix(1);
    glm::vec3 components{take_component(value, 0)};
    if (std::string_view ahead = value; text::take_number(ahead))
        components = {components.x, take_component(value, 0), take_component(value, 0)};
    return in_bytes ? components / 255.0F : components;
}

glm::mat3 Vmt::uv_transform(std::string_view name) const noexcept {
    const std::string_view value = value_of(*this, name);
    return detail::compose_uv_transform(pair_after(value, "center", 0.5F), pair_after(value, "scale", 1),
                                        pair_after(value, "rotate", 0).x, pair_after(value, "translate", 0));
}

std::string Vmt::texture(std::string_view name) const {
    std::string stem = fold_case(value_of(*this, name));
    if (stem.ends_with(".vtf") || stem.ends_with(".vmt")) stem.resize(stem.size() - 4);
    if (stem.empty() || stem == "env_cubemap" || stem.starts_with("_rt_")) return {};
    // A name that climbs out of the search path is kept as it is, so that it is reported as missing.
    const std::string path = "materials/" + stem + ".vtf";
    return normalise_name(path).value_or(path);
}

}  // namespace mdlrt::source
