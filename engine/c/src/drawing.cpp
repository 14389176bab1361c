// Draw lists, and the textures that they point to.
#include "handles.hpp"

#include <mdlrt/engine/parts.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

using namespace mdlrt;
using namespace mdlrt::c;

namespace {

// The host reads these two where they lie.
static_assert(sizeof(mdlrt_matrix) == sizeof(Matrix34));
static_assert(sizeof(mdlrt_vertex) == sizeof(StreamVertex) && alignof(mdlrt_vertex) % alignof(StreamVertex) == 0 &&
              offsetof(mdlrt_vertex, normal) == offsetof(StreamVertex, normal) &&
              offsetof(mdlrt_vertex, uv) == offsetof(StreamVertex, uv) &&
              offsetof(mdlrt_vertex, colour) == offsetof(StreamVertex, colour));
static_assert(MDLRT_PASS_TRANSLUCENT == number_of(Pass::translucent) && MDLRT_PASS_FLARES == number_of(Pass::flares));
static_assert(MDLRT_PIXELS_BC1 == number_of(PixelFormat::bc1) && MDLRT_PIXELS_BC3 == number_of(PixelFormat::bc3));
static_assert(MDLRT_BONES_THREE_BYTES == number_of(BoneFormat::three_bytes));

std::size_t vertex_count_of(const DrawItem& item) {
    return item.geometry != nullptr ? item.vertex_count : item.stream.count;
}

mdlrt_draw_item item_to_c(const mdlrt_draw_list& handle, std::size_t index) {
    const DrawItem& item = handle.list.items[index];
    assert(item.model != nullptr);
    return {.batch = item.batch_id,
            .material = &handle.materials[index],
            .indices = item.geometry != nullptr ? stretch_of(item.geometry->indices, item.indices)
                                                : array_of(std::span<const std::uint16_t>{}),
            .stream = stretch_of(handle.list.stream, item.stream),
            .palette = stretch_of(handle.list.palettes, item.palette),
            .lights = stretch_of(handle.lights, item.lights),
            .transform = to_c(item.transform),
            .vertex_count = number_of(vertex_count_of(item)),
            .pass = number_of(item.pass),
            .distance = item.distance,
            .flags = flag_if(item.casts_shadow, MDLRT_ITEM_CASTS_SHADOW),
            .model = id_of(*item.model),
            .model_name = text_of(item.model->name()),
            .node = item.node,
            .mesh = item.mesh,
            .submesh = item.submesh,
            .material_index = item.material_index};
}

/// Converts what has been added since the last time. Earlier items are done again only if an array has moved.
void catch_up(mdlrt_draw_list& handle) {
    const DrawList& list = handle.list;
    while (handle.lights.size() < list.lights.size())
        handle.lights.push_back(to_c(list.lights[handle.lights.size()]));
    while (handle.materials.size() < list.items.size())
        handle.materials.push_back(to_c(list.items[handle.materials.size()].material));

    const std::array<const void*, 4> now{handle.lights.data(), handle.materials.data(), list.stream.data(),
                                         list.palettes.data()};
    if (std::exchange(handle.pointed_into, now) != now) handle.items.clear();
    while (handle.items.size() < list.items.size())
        handle.items.push_back(item_to_c(handle, handle.items.size()));
}

const DrawItem& item_from(const mdlrt_draw_list* list, std::int32_t item) {
    const std::vector<DrawItem>& items = need(list, "list").list.items;
    return items[index_below(items.size(), item, "item")];
}

mdlrt_geometry geometry_to_c(const DrawItem& item) {
    if (item.geometry == nullptr) return {};
    const auto column = [&](Attribute attribute) {
        if (!attribute) return mdlrt_array{};
        return mdlrt_array{item.geometry->vertices.data() + attribute.offset, item.vertex_count, attribute.stride};
    };
    return {.id = item.geometry->id,
            .buffer = array_of(item.geometry->vertices),
            .index_buffer = array_of(item.geometry->indices),
            .positions = column(item.layout.position),
            .normals = column(item.layout.normal),
            .uvs = column(item.layout.uv),
            .lightmap_uvs = column(item.layout.lightmap_uv),
            .tangents = column(item.layout.tangent),
            .bitangents = column(item.layout.bitangent),
            .weights = column(item.layout.weights),
            .bones = column(item.layout.bones),
            .bone_format = number_of(item.layout.bone_format)};
}

const Texture& texture_with(const mdlrt_texture* texture, std::int32_t frame, std::int32_t face, std::int32_t level) {
    const Texture& self = texture_from(texture);
    index_below(self.frames, frame, "frame");
    index_below(self.faces, face, "face");
    index_below(self.levels, level, "level");
    return self;
}

}  // namespace

mdlrt_status mdlrt_instance_tint(mdlrt_instance* instance, const float rgb[3]) {
    return call([&] { instance_of(instance).set_tint(vector_from(rgb, "rgb")); });
}

mdlrt_status mdlrt_instance_replace_material(mdlrt_instance* instance, int32_t index, const mdlrt_material* material,
                                             size_t size) {
    return call([&] {
        Instance& self = instance_of(instance);
        if (!instance->material_count) instance->material_count = take(read_materials(*self.model())).size();
        const std::size_t which = index_below(*instance->material_count, index, "index");
        if (material == nullptr) return self.replace_material(which, std::nullopt);
        self.replace_material(which, material_from(read_struct(material, size, "material")));
    });
}

mdlrt_status mdlrt_draw_list_create(mdlrt_draw_list** list) {
    return call([&] {
        mdlrt_draw_list*& result = new_handle(list, "list");
        result = new mdlrt_draw_list;
    });
}

void mdlrt_draw_list_release(mdlrt_draw_list* list) {
    delete list;
}

mdlrt_status mdlrt_draw_list_clear(mdlrt_draw_list* list) {
    return call([&] {
        mdlrt_draw_list& self = need(list, "list");
        self.list.clear();
        self.items.clear();
        self.materials.clear();
        self.lights.clear();
    });
}

mdlrt_status mdlrt_instance_collect(mdlrt_instance* instance, const mdlrt_camera* camera, size_t size,
                                    mdlrt_draw_list* list) {
    return call([&] {
        Instance& self = instance_of(instance);
        const Camera view = camera_from(camera, size);
        append_to(list, [&](DrawList& into) { self.collect(view, into); });
    });
}

mdlrt_status mdlrt_draw_list_items(mdlrt_draw_list* list, mdlrt_array* items) {
    return call([&] {
        catch_up(need(list, "list"));
        need(items, "items") = array_of(list->items);
    });
}

mdlrt_status mdlrt_draw_list_order(mdlrt_draw_list* list, mdlrt_array* order) {
    return call([&] {
        mdlrt_draw_list& self = need(list, "list");
        self.list.sort_into(self.order);
        need(order, "order") = array_of(self.order);
    });
}

mdlrt_status mdlrt_draw_list_skin(const mdlrt_draw_list* list, int32_t item, mdlrt_vertex* vertices, size_t capacity) {
    return call([&] {
        const DrawItem& skinned = item_from(list, item);
        const std::size_t count = vertex_count_of(skinned);
        require(capacity >= count, "capacity");
        list->list.skin(skinned, {&need(reinterpret_cast<StreamVertex*>(vertices), "vertices"), count});
    });
}

mdlrt_status mdlrt_draw_list_geometry(const mdlrt_draw_list* list, int32_t item, mdlrt_geometry* geometry,
                                      size_t size) {
    return call([&] { write_struct(geometry, size, geometry_to_c(item_from(list, item)), "geometry"); });
}

mdlrt_status mdlrt_texture_describe(const mdlrt_texture* texture, mdlrt_texture_info* info, size_t size) {
    return call([&] {
        const Texture& self = texture_from(texture);
        const mdlrt_texture_info result{
            .id = self.id,
            .origin = text_of(self.origin),
            .format = number_of(self.format),
            .width = self.width,
            .height = self.height,
            .frames = self.frames,
            .faces = self.faces,
            .levels = self.levels,
            .flags = flag_if(self.clamp_u, MDLRT_TEXTURE_CLAMP_U) | flag_if(self.clamp_v, MDLRT_TEXTURE_CLAMP_V) |
                     flag_if(self.smooth, MDLRT_TEXTURE_SMOOTH) | flag_if(self.mipmap, MDLRT_TEXTURE_MIPMAP) |
                     flag_if(self.bottom_up, MDLRT_TEXTURE_BOTTOM_UP)};
        write_struct(info, size, result, "info");
    });
}

mdlrt_status mdlrt_texture_pixels(const mdlrt_texture* texture, int32_t frame, int32_t face, int32_t level,
                                  mdlrt_array* bytes) {
    return call([&] {
        need(bytes, "bytes") = array_of(texture_with(texture, frame, face, level).surface(frame, face, level).bytes);
    });
}

mdlrt_status mdlrt_texture_decode(const mdlrt_texture* texture, int32_t frame, int32_t face, int32_t level, void* rgba,
                                  size_t size) {
    return call([&] {
        std::byte& first = need(static_cast<std::byte*>(rgba), "rgba");
        const std::vector<std::byte> pixels = texture_with(texture, frame, face, level).rgba(frame, face, level);
        require(size >= pixels.size(), "size");
        std::copy(pixels.begin(), pixels.end(), &first);
    });
}
