// The shader's variants, each compiled when an item first needs it.
#pragma once

#include "state_cache.hpp"

#include <unordered_map>

namespace mdlrt::detail::render {

/// The parts of the shader that an item needs. In the order of `feature_names`.
struct Features {
    bool paged_stream, long_stream;  ///< Where a stream is: in the page, or in a vertex buffer.
    bool four_bones, three_bones;
    bool lit, lightmap, normal_map, specular, linear_light;
    bool cube_map, sphere_map, mask, iris;
    bool alpha_test, fog;

    static Features of(const DrawItem& item, const Fog& fog);
};

class Programs {
public:
    Programs(const Gl& gl, StateCache& cache) : gl_(gl), cache_(cache) {}
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;
    ~Programs();

    /// Throws an `Error` if the driver refuses that variant.
    GLuint find(const Features& features);

private:
    [[nodiscard]] GLuint build(std::uint32_t variant) const;

    const Gl& gl_;
    StateCache& cache_;
    std::unordered_map<std::uint32_t, GLuint> programs_;
};

}  // namespace mdlrt::detail::render
