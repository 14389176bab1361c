// The plain values that several calls use, from C++ to C and back. Those that come from C are checked.
#pragma once

#include "boundary.hpp"

#include <mdlrt/engine/camera.hpp>
#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/layer.hpp>
#include <mdlrt/engine/model.hpp>

namespace mdlrt::c {

/// For enumerations whose C constants have the values of their C++ ones.
template <class Enum>
constexpr std::int32_t number_of(Enum value) {
    return static_cast<std::int32_t>(value);
}

template <glm::length_t Length>
void store(float (&to)[static_cast<std::size_t>(Length)], const glm::vec<Length, float>& from) {
    for (glm::length_t index = 0; index < Length; ++index)
        to[index] = from[index];
}

template <class T>
mdlrt_array stretch_of(const std::vector<T>& values, Range range) {
    return array_of(std::span{values}.subspan(range.first, range.count));
}

mdlrt_transform to_c(const Transform& transform);
mdlrt_matrix to_c(const Matrix34& matrix);
mdlrt_bounds to_c(const Bounds& bounds);
mdlrt_segment to_c(const Segment& segment);
mdlrt_hit to_c(const std::optional<Hit>& hit);
mdlrt_light to_c(const Light& light);
mdlrt_material to_c(const Material& material);
mdlrt_event to_c(const Event& event, const Model& model);

/// For `write_array`.
inline constexpr auto each_to_c = [](const auto& value) { return to_c(value); };

glm::vec3 vector_from(const float* xyz, const char* name);
Transform transform_from(const mdlrt_transform* transform);
Segment segment_from(const mdlrt_segment* segment);
Camera camera_from(const mdlrt_camera* camera, std::size_t size);
Material material_from(const mdlrt_material& material);
float step_from(float seconds);
/// The result borrows `given` and `lights`.
Environment environment_from(const mdlrt_environment& given, std::vector<Light>& lights);

inline const Texture& texture_from(const mdlrt_texture* texture) {
    return need(reinterpret_cast<const Texture*>(texture), "texture");
}

}  // namespace mdlrt::c
