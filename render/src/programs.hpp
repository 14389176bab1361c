// The shader's variants, each compiled when an item first needs it.
#pragma once

#include "gl.hpp"

#include <mdlrt/engine/draw_list.hpp>

#include <unordered_map>

namespace mdlrt::detail {

/// The parts of the shader that an item needs. In the order of `feature_names`.
struct Features {
    bool four_bones, three_bones;
    bool lit, lightmap, normal_map, specular, linear_light;
    bool cube_map, sphere_map, mask, iris;
    bool alpha_test, fog;

    static Features of(const DrawItem& item, const Fog& fog);
    [[nodiscard]] bool skinned() const { return four_bones || three_bones; }
};

class Programs {
public:
    explicit Programs(const Gl& gl) : gl_(gl) {}
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;
    ~Programs();

    /// Makes that variant current. Throws an `Error` if the driver refuses it.
    void use(const Features& features);

private:
    [[nodiscard]] GLuint build(std::uint32_t variant) const;

    const Gl& gl_;
    std::unordered_map<std::uint32_t, GLuint> programs_;
};

}  // namespace mdlrt::detail
