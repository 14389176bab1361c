// The shader's variants, each compiled when an item first needs it.
#pragma once

#include "features.hpp"
#include "state_cache.hpp"

#include <map>

namespace mdlrt::detail::render {

using FeatureValues = std::array<std::uint8_t, sizeof(Features)>;

class Programs {
public:
    Programs(const Gl& gl, StateCache& cache) : gl_(gl), cache_(cache) {}
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;
    ~Programs();

    /// Throws an `Error` if the driver refuses that variant.
    GLuint find(const Features& features);

private:
    [[nodiscard]] GLuint build(const Features& features) const;

    const Gl& gl_;
    StateCache& cache_;
    std::map<FeatureValues, GLuint> programs_;
};

}  // namespace mdlrt::detail::render
