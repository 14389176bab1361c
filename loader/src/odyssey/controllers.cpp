#include <mdlrt/loader/odyssey/controllers.hpp>

#include <mdlrt/loader/names.hpp>

#include <array>
#include <cmath>

namespace mdlrt::odyssey {
namespace {

constexpr ControllerInfo common_controllers[] = {{controller::position, "position", 3},
                                                 {controller::orientation, "orientation", 4},
                                                 {controller::scale, "scale", 1}};

constexpr ControllerInfo mesh_controllers[] = {{controller::self_illumination, "selfillumcolor", 3},
                                               {controller::alpha, "alpha", 1}};

constexpr ControllerInfo light_controllers[] = {
    {controller::light_colour, "color", 3},          {controller::light_radius, "radius", 1},
    {controller::shadow_radius, "shadowradius", 1},  {controller::vertical_displacement, "verticaldisplacement", 1},
    {controller::light_multiplier, "multiplier", 1},
};

constexpr ControllerInfo emitter_controllers[] = {
    {80, "alphaEnd", 1},
    {84, "alphaStart", 1},
    {88, "birthrate", 1},
    {92, "bounce_co", 1},
    {96, "combinetime", 1},
    {100, "drag", 1},
    {104, "fps", 1},
    {108, "frameEnd", 1},
    {112, "frameStart", 1},
    {116, "grav", 1},
    {120, "lifeExp", 1},
    {124, "mass", 1},
    {128, "p2p_bezier2", 1},
    {132, "p2p_bezier3", 1},
    {136, "particleRot", 1},
    {140, "randvel", 1},
    {144, "sizeStart", 1},
    {148, "sizeEnd", 1},
    {152, "sizeStart_y", 1},
    {156, "sizeEnd_y", 1},
    {160, "spread", 1},
    {164, "threshold", 1},
    {168, "velocity", 1},
    {172, "xsize", 1},
    {176, "ysize", 1},
    {180, "blurlength", 1},
    {184, "lightningDelay", 1},
    {188, "lightningRadius", 1},
    {192, "lightningScale", 1},
    {196, "lightningSubDiv", 1},
    {200, "lightningZigzag", 1},
    {216, "alphaMid", 1},
    {220, "percentStart", 1},
    {224, "percentMid", 1},
    {228, "percentEnd", 1},
    {232, "sizeMid", 1},
    {236, "sizeMid_y", 1},
    {240, "m_fRandomBirthRate", 1},
    {252, "targetsize", 1},
    {256, "numcontrolpts", 1},
    {260, "controlptradius", 1},
    {264, "controlptdelay", 1},
    {268, "tangentspread", 1},
    {272, "tangentlength", 1},
    {284, "colorMid", 3},
    {380, "colorEnd", 3},
    {392, "colorStart", 3},
    {controller::detonate, "detonate", 1},
};

/// An id is the offset of a four-byte field, but for the last.
using ByField = std::array<const ControllerInfo*, controller::detonate / sizeof(float) + 1>;

constexpr ByField by_field(std::span<const ControllerInfo> own) {
    ByField fields{};
    for (const std::span<const ControllerInfo> table : {std::span<const ControllerInfo>{common_controllers}, own}) {
        for (const ControllerInfo& info : table)
            fields[info.id / sizeof(float)] = &info;
    }
    return fields;
}

constexpr ByField common_fields = by_field({}), mesh_fields = by_field(mesh_controllers),
                  light_fields = by_field(light_controllers), emitter_fields = by_field(emitter_controllers);

}  // namespace

std::span<const ControllerInfo> controllers_of(NodeType type) noexcept {
    if (is_mesh(type)) return mesh_controllers;
    if (type == NodeType::light) return light_controllers;
    if (type == NodeType::emitter) return emitter_controllers;
    return {};
}

const ControllerInfo* find_controller(NodeType type, std::int32_t id) noexcept {
    const ByField& fields = is_mesh(type)               ? mesh_fields
                            : type == NodeType::light   ? light_fields
                            : type == NodeType::emitter ? emitter_fields
                                                        : common_fields;
    const std::size_t field = static_cast<std::uint32_t>(id) / sizeof(float);
    return field < fields.size() && fields[field] != nullptr && fields[field]->id == id ? fields[field] : nullptr;
}

const ControllerInfo* find_controller(NodeType type, std::string_view keyword) noexcept {
    for (const std::span<const ControllerInfo> table :
         {std::span<const ControllerInfo>{common_controllers}, controllers_of(type)}) {
        for (const ControllerInfo& info : table) {
            if (same_name(info.keyword, keyword)) return &info;
        }
    }
    return nullptr;
}

/// From the lowest bits up: x and y in 11 bits each and z in 10, each from -1 to 1. W is what makes its length 1.
glm::vec4 unpack_quaternion(std::uint32_t bits) noexcept {
    const auto field = [&](int shift, int width) {
        const std::uint32_t mask = (1U << width) - 1;
        const auto half = static_cast<float>(mask >> 1);
        return (static_cast<float>(bits >> shift & mask) - half) * (1.0F / half);
    };
    const glm::vec3 vector{field(0, 11), field(11, 11), field(22, 10)};
    const float squares = vector.x * vector.x + vector.y * vector.y + vector.z * vector.z;
    return squares > 1.0F ? glm::vec4{vector / std::sqrt(squares), 0.0F} : glm::vec4{vector, std::sqrt(1.0F - squares)};
}

}  // namespace mdlrt::odyssey
