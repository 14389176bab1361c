// The JSON that commands print.
#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <nlohmann/json.hpp>

namespace mdlrt::cli {

using Json = nlohmann::ordered_json;

template <glm::length_t Length, class T>
Json json_of(const glm::vec<Length, T>& vector) {
    Json components = Json::array();
    for (glm::length_t index = 0; index < Length; ++index)
        components.push_back(vector[index]);
    return components;
}

inline Json json_of(const glm::quat& rotation) {
    return json_of(glm::vec4{rotation.w, rotation.x, rotation.y, rotation.z});
}

/// Prints ASCII that is valid whatever a file held: stray bytes become U+FFFD, and NaN becomes null.
void print_json(const Json& value);

}  // namespace mdlrt::cli
