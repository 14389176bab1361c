// What the loader and the writer must agree on.
#pragma once

#include <mdlrt/loader/odyssey/layout.hpp>

namespace mdlrt::odyssey {

/// The bytes of a node of that type; 0 if the type is unknown.
constexpr std::size_t node_size(NodeType type, Game game) noexcept {
    const std::size_t mesh = mesh_header_size(game);
    switch (type) {
    case NodeType::dummy:
    case NodeType::camera:
    case NodeType::trigger: return sizeof(Node);
    case NodeType::light: return sizeof(LightNode);
    case NodeType::emitter: return sizeof(EmitterNode);
    case NodeType::reference: return sizeof(ReferenceNode);
    case NodeType::trimesh: return mesh;
    case NodeType::skin: return mesh + sizeof(SkinFields);
    case NodeType::anim_mesh: return mesh + sizeof(AnimMeshFields);
    case NodeType::dangly: return mesh + sizeof(DanglyFields);
    case NodeType::aabb: return mesh + sizeof(AabbFields);
    case NodeType::saber: return mesh + sizeof(SaberFields);
    }
    return 0;
}

}  // namespace mdlrt::odyssey
