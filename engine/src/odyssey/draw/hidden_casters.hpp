// The meshes that cast a shadow and are never drawn, such as the rough shapes of a character's bones. Shared and
// read-only, and built only once a host asks for shadows.
#pragma once

#include "odyssey/draw/mesh_drawer.hpp"

namespace mdlrt::odyssey::runtime {

class HiddenCasters {
public:
    HiddenCasters(const NodeTable& nodes, const Meshes& meshes);

    std::size_t bytes() const noexcept;
    /// `pose` is in model space.
    void collect(std::span<const Transform> pose, const DrawContext& context, DrawList& list) const;

private:
    std::shared_ptr<Geometry> geometry_;  ///< The model's rows, with these meshes' triangles. Null if there are none.
    std::vector<DrawItem> items_;
};

}  // namespace mdlrt::odyssey::runtime
