// Proves the layout structs against the format's byte offsets.
#include <mdlrt/loader/odyssey/layout.hpp>

namespace mdlrt::odyssey {

template <class Record>
constexpr bool is_record(std::size_t size) {
    return sizeof(Record) == size && alignof(Record) == 1 && std::is_standard_layout_v<Record>;
}

static_assert(is_record<FileHeader>(12) && is_record<Array<U32>>(12) && is_record<Array<F32, false>>(8));
static_assert(is_record<GeometryHeader>(80) && offsetof(GeometryHeader, root) == 0x28 &&
              offsetof(GeometryHeader, resource) == 0x48);
static_assert(is_record<ModelHeader>(196) && offsetof(ModelHeader, reference_count) == 0x54 &&
              offsetof(ModelHeader, supermodel) == 0x64 && offsetof(ModelHeader, animation_scale) == 0x84 &&
              offsetof(ModelHeader, animation_root) == 0xA8 && offsetof(ModelHeader, names) == 0xB8);
static_assert(is_record<Animation>(136) && offsetof(Animation, events) == 0x78 && is_record<Event>(36));
static_assert(is_record<Node>(80) && offsetof(Node, orientation) == 0x1C && offsetof(Node, children) == 0x2C);
static_assert(is_record<ControllerKey>(16) && offsetof(ControllerKey, columns) == 12);
static_assert(is_record<LightNode>(172) && offsetof(LightNode, flare_textures) == 0x84);
static_assert(is_record<EmitterNode>(304) && offsetof(EmitterNode, update) == 0x70 &&
              offsetof(EmitterNode, render_order) == 0x108);
static_assert(is_record<ReferenceNode>(116) && is_record<Face>(32) && is_record<AabbBox>(40));
static_assert(is_record<MeshNode>(0x18A) && offsetof(MeshNode, texture) == 0xA8 &&
              offsetof(MeshNode, index_counts) == 0x100 && offsetof(MeshNode, row_size) == 0x14C &&
              offsetof(MeshNode, vertex_count) == 0x180);
static_assert(mesh_header_size(Game::k1) == 0x19C && mesh_header_size(Game::k2) == 0x1A4);
static_assert(is_record<SkinFields>(100) && offsetof(SkinFields, bind_rotations) == 0x1C);
static_assert(is_record<DanglyFields>(28) && is_record<AnimMeshFields>(56) && is_record<AabbFields>(4) &&
              is_record<SaberFields>(20));

std::string_view to_string(NodeType type) noexcept {
    switch (type) {
    case NodeType::dummy: return "dummy";
    case NodeType::light: return "light";
    case NodeType::emitter: return "emitter";
    case NodeType::camera: return "camera";
    case NodeType::reference: return "reference";
    case NodeType::trimesh: return "trimesh";
    case NodeType::skin: return "skin";
    case NodeType::anim_mesh: return "animmesh";
    case NodeType::dangly: return "danglymesh";
    case NodeType::aabb: return "aabb";
    case NodeType::trigger: return "trigger";
    case NodeType::saber: return "lightsaber";
    }
    return "unknown";
}

}  // namespace mdlrt::odyssey
