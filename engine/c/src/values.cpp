#include "values.hpp"

#include <algorithm>
#include <numbers>

namespace mdlrt::c {
namespace {

static_assert(MDLRT_SHADING_UNLIT == number_of(Shading::unlit) && MDLRT_SHADING_LAMBERT == number_of(Shading::lambert));
static_assert(MDLRT_BLEND_ALPHA == number_of(Blend::alpha) && MDLRT_BLEND_ADDITIVE == number_of(Blend::additive));
static_assert(MDLRT_MASK_FULL == number_of(Mask::full) && MDLRT_MASK_TEXTURE == number_of(Mask::mask_texture));
static_assert(MDLRT_EVENT_STARTED == number_of(Event::Kind::started) &&
              MDLRT_EVENT_FINISHED == number_of(Event::Kind::finished));

bool is_zero(const float (&xyzw)[4]) {
    return std::all_of(xyzw, xyzw + 4, [](float part) { return part == 0.0F; });
}

glm::quat rotation_from(const float (&xyzw)[4]) {
    require(!is_zero(xyzw), "orientation");
    return glm::quat{finite(xyzw[3], "orientation"), vector_from(xyzw, "orientation")};
}

Light light_from(const mdlrt_light& light) {
    const Flags flags{light.flags, MDLRT_LIGHT_AMBIENT_ONLY | MDLRT_LIGHT_BAKED | MDLRT_LIGHT_STATIC_ONLY |
                                       MDLRT_LIGHT_FADING | MDLRT_LIGHT_SHADOW};
    // Its numbers may be a damaged model's, handed back, so they are left for the engine to judge.
    return {.id = light.id,
            .position = {light.position[0], light.position[1], light.position[2]},
            .colour = {light.colour[0], light.colour[1], light.colour[2]},
            .radius = light.radius,
            .priority = light.priority,
            .ambient_only = flags.has(MDLRT_LIGHT_AMBIENT_ONLY),
            .dynamic = !flags.has(MDLRT_LIGHT_BAKED),
            .affects_dynamic = !flags.has(MDLRT_LIGHT_STATIC_ONLY),
            .fading = flags.has(MDLRT_LIGHT_FADING),
            .shadow = flags.has(MDLRT_LIGHT_SHADOW),
            .shadow_radius = light.shadow_radius,
            .vertical_displacement = light.shadow_displacement};
}

std::optional<Hit> ask_host(const mdlrt_environment& host, const Segment& segment) noexcept {
    const mdlrt_segment asked = to_c(segment);
    mdlrt_hit hit{};
    if (!call_host([&] { host.trace(host.user, &asked, &hit); }) || hit.found == 0) return std::nullopt;
    return Hit{.fraction = hit.fraction,
               .point = {hit.point[0], hit.point[1], hit.point[2]},
               .normal = {hit.normal[0], hit.normal[1], hit.normal[2]}};
}

const mdlrt_texture* handle_of(const Texture* texture) {
    return reinterpret_cast<const mdlrt_texture*>(texture);
}

const Texture* texture_of(const mdlrt_texture* texture) {
    return reinterpret_cast<const Texture*>(texture);
}

glm::vec4 four_from(const float (&values)[4], const char* name) {
    return {vector_from(values, name), finite(values[3], name)};
}

Mask mask_from(std::int32_t mask) {
    return static_cast<Mask>(index_below(MDLRT_MASK_TEXTURE + 1, mask, "a mask"));
}

}  // namespace

mdlrt_transform to_c(const Transform& transform) {
    const auto& [position, scale, turn] = transform;
    return {{position.x, position.y, position.z}, scale, {turn.x, turn.y, turn.z, turn.w}};
}

mdlrt_matrix to_c(const Matrix34& matrix) {
    mdlrt_matrix result{};
    for (std::size_t row = 0; row < std::size(matrix.rows); ++row)
        store(result.rows[row], matrix.rows[row]);
    return result;
}

mdlrt_bounds to_c(const Bounds& bounds) {
    return {{bounds.min.x, bounds.min.y, bounds.min.z}, {bounds.max.x, bounds.max.y, bounds.max.z}};
}

mdlrt_segment to_c(const Segment& segment) {
    return {{segment.start.x, segment.start.y, segment.start.z}, {segment.end.x, segment.end.y, segment.end.z}};
}

mdlrt_hit to_c(const std::optional<Hit>& hit) {
    const Hit met = hit.value_or(Hit{});
    mdlrt_hit result{.found = hit.has_value(),
                     .fraction = met.fraction,
                     .node = met.node,
                     .element = met.element,
                     .surface = met.surface,
                     .room = MDLRT_NONE};
    store(result.point, met.point);
    store(result.normal, met.normal);
    return result;
}

mdlrt_light to_c(const Light& light) {
    mdlrt_light result{.id = light.id,
                       .radius = light.radius,
                       .priority = light.priority,
                       .flags = flag_if(light.ambient_only, MDLRT_LIGHT_AMBIENT_ONLY) |
                                flag_if(!light.dynamic, MDLRT_LIGHT_BAKED) |
                                flag_if(!light.affects_dynamic, MDLRT_LIGHT_STATIC_ONLY) |
                                flag_if(light.fading, MDLRT_LIGHT_FADING) | flag_if(light.shadow, MDLRT_LIGHT_SHADOW),
                       .shadow_radius = light.shadow_radius,
                       .shadow_displacement = light.vertical_displacement};
    store(result.position, light.position);
    store(result.colour, light.colour);
    return result;
}

mdlrt_material to_c(const Material& material) {
    mdlrt_material result{.base = handle_of(material.base),
                          .lightmap = handle_of(material.lightmap),
                          .normal_map = handle_of(material.normal_map),
                          .environment = handle_of(material.environment),
                          .mask = handle_of(material.mask),
                          .iris = handle_of(material.iris),
                          .base_frame = material.base_frame,
                          .normal_frame = material.normal_frame,
                          .specular_exponent = material.specular_exponent,
                          .alpha_cutoff = material.alpha_cutoff,
                          .shading = number_of(material.shading),
                          .blend = number_of(material.blend),
                          .glow_mask = number_of(material.glow),
                          .reflection_mask = number_of(material.reflection),
                          .specular_mask = number_of(material.specular_mask),
                          .colour_mask = number_of(material.tint)};
    result.flags =
        flag_if(material.base_is_opacity, MDLRT_MATERIAL_BASE_IS_OPACITY) |
        flag_if(material.opaque_iris, MDLRT_MATERIAL_OPAQUE_IRIS) |
        flag_if(material.linear_light, MDLRT_MATERIAL_LINEAR_LIGHT) |
        flag_if(material.two_sided, MDLRT_MATERIAL_TWO_SIDED) | flag_if(material.wireframe, MDLRT_MATERIAL_WIREFRAME) |
        flag_if(material.depth_test, MDLRT_MATERIAL_DEPTH_TEST) |
        flag_if(material.depth_write, MDLRT_MATERIAL_DEPTH_WRITE) | flag_if(material.fog, MDLRT_MATERIAL_FOG);
    store(result.colour, material.colour);
    store(result.diffuse, material.diffuse);
    store(result.ambient, material.ambient);
    store(result.emissive, material.emissive);
    store(result.glow_tint, material.glow_tint);
    store(result.environment_tint, material.environment_tint);
    store(result.specular, material.specular);
    for (const int axis : {0, 1}) {
        store(result.uv_transform[axis], material.uv_transform[axis]);
        store(result.iris_projection[axis], material.iris_projection[axis]);
    }
    return result;
}

mdlrt_event to_c(const Event& event, const Model& model) {
    const std::optional<std::size_t> clip = model.find_clip(event.clip);
    return {.name = text_of(event.name),
            .options = text_of(event.options),
            .kind = number_of(event.kind),
            .clip = clip ? number_of(*clip) : MDLRT_NONE,
            .layer = event.layer,
            .time = event.time,
            .age = event.age,
            .number = event.number,
            .type = event.type};
}

glm::vec3 vector_from(const float* xyz, const char* name) {
    return {finite(need(xyz, name), name), finite(xyz[1], name), finite(xyz[2], name)};
}

Transform transform_from(const mdlrt_transform* transform) {
    const auto& [position, scale, orientation] = need(transform, "transform");
    require(scale >= 0.0F, "scale");
    return {vector_from(position, "position"), finite(scale, "scale"), rotation_from(orientation)};
}

Segment segment_from(const mdlrt_segment* segment) {
    const auto& [start, end] = need(segment, "segment");
    return {vector_from(start, "segment"), vector_from(end, "segment")};
}

Camera camera_from(const mdlrt_camera* camera, std::size_t size) {
    const mdlrt_camera given = read_struct(camera, size, "camera");
    const Camera usual;
    const Camera result{vector_from(given.position, "position"),
                        is_zero(given.orientation) ? usual.orientation : rotation_from(given.orientation),
                        or_default(given.vertical_fov, usual.vertical_fov),
                        or_default(given.near_plane, usual.near_plane),
                        or_default(given.far_plane, usual.far_plane),
                        or_default(given.width, usual.width),
                        or_default(given.height, usual.height)};
    require(result.vertical_fov > 0.0F && result.vertical_fov < std::numbers::pi_v<float>, "vertical_fov");
    require(result.near_plane > 0.0F && result.near_plane < finite(result.far_plane, "far_plane"), "near_plane");
    require(result.width > 0 && result.height > 0, "the viewport");
    return result;
}

Material material_from(const mdlrt_material& material) {
    constexpr std::uint32_t every_flag = 2 * MDLRT_MATERIAL_FOG - 1;
    const Flags flags{material.flags, every_flag};
    const char* const term = "a term";
    require(material.base_frame >= 0 && material.normal_frame >= 0, "a frame");
    return {
        .base = texture_of(material.base),
        .lightmap = texture_of(material.lightmap),
        .normal_map = texture_of(material.normal_map),
        .environment = texture_of(material.environment),
        .mask = texture_of(material.mask),
        .iris = texture_of(material.iris),
        .base_frame = material.base_frame,
        .normal_frame = material.normal_frame,
        .colour = four_from(material.colour, term),
        .diffuse = vector_from(material.diffuse, term),
        .ambient = vector_from(material.ambient, term),
        .emissive = vector_from(material.emissive, term),
        .glow_tint = vector_from(material.glow_tint, term),
        .environment_tint = vector_from(material.environment_tint, term),
        .specular = vector_from(material.specular, term),
        .specular_exponent = finite(material.specular_exponent, term),
        .uv_transform = {vector_from(material.uv_transform[0], term), vector_from(material.uv_transform[1], term)},
        .iris_projection = {four_from(material.iris_projection[0], term), four_from(material.iris_projection[1], term)},
        .alpha_cutoff = finite(material.alpha_cutoff, term),
        .shading = static_cast<Shading>(index_below(MDLRT_SHADING_HALF_LAMBERT + 1, material.shading, "shading")),
        .blend = static_cast<Blend>(index_below(MDLRT_BLEND_ADDITIVE + 1, material.blend, "blend")),
        .glow = mask_from(material.glow_mask),
        .reflection = mask_from(material.reflection_mask),
        .specular_mask = mask_from(material.specular_mask),
        .tint = mask_from(material.colour_mask),
        .base_is_opacity = flags.has(MDLRT_MATERIAL_BASE_IS_OPACITY),
        .opaque_iris = flags.has(MDLRT_MATERIAL_OPAQUE_IRIS),
        .linear_light = flags.has(MDLRT_MATERIAL_LINEAR_LIGHT),
        .two_sided = flags.has(MDLRT_MATERIAL_TWO_SIDED),
        .wireframe = flags.has(MDLRT_MATERIAL_WIREFRAME),
        .depth_test = flags.has(MDLRT_MATERIAL_DEPTH_TEST),
        .depth_write = flags.has(MDLRT_MATERIAL_DEPTH_WRITE),
        .fog = flags.has(MDLRT_MATERIAL_FOG)};
}

float step_from(float seconds) {
    require(finite(seconds, "seconds") >= 0.0F, "seconds");
    return seconds;
}

Environment environment_from(const mdlrt_environment& given, std::vector<Light>& lights) {
    Environment result{read_array<mdlrt_light>(given.lights, "lights", lights, light_from),
                       vector_from(given.wind, "wind")};
    if (given.trace != nullptr) result.trace = [&given](const Segment& segment) { return ask_host(given, segment); };
    return result;
}

}  // namespace mdlrt::c
