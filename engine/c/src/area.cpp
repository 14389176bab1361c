// KotOR's areas.
#include "handles.hpp"

#include <mdlrt/engine/odyssey/area.hpp>
#include <mdlrt/loader/names.hpp>

using namespace mdlrt;
using namespace mdlrt::c;

struct mdlrt_area {
    std::shared_ptr<const SharedLibrary> library;
    odyssey::Area area;
    std::vector<mdlrt_text> rooms;
    std::vector<std::int32_t> rows;

    std::vector<Light> given_lights;
    std::vector<mdlrt_light> lights;
};

namespace {

static_assert(MDLRT_OPAQUE_SURFACES == odyssey::opaque_surfaces);

mdlrt_hit area_hit_to_c(const std::optional<odyssey::AreaHit>& found) {
    mdlrt_hit hit = to_c(found ? std::optional{found->hit} : std::nullopt);
    if (found) hit.room = number_of(found->room);
    return hit;
}

}  // namespace

mdlrt_status mdlrt_area_load(mdlrt_library* library, mdlrt_text name, mdlrt_area** area) {
    return call([&] {
        mdlrt_area*& result = new_handle(area, "area");
        const std::shared_ptr<SharedLibrary>& from = need(library, "library").shared;
        const std::optional<std::string> stem = normalise_name(view_of(name, "name"));
        require(stem.has_value(), "name");
        const LoadOptions& options = from->load_options;
        const odyssey::AreaLayout layout = take(odyssey::load_lyt(*take(from->files->open(*stem + ".lyt")), options));
        odyssey::AreaVisibility visibility;
        if (Result<ResourcePtr> file = from->files->open(*stem + ".vis");
            file || file.error().code != ErrorCode::not_found)
            visibility = take(odyssey::load_vis(*take(std::move(file)), options));

        mdlrt_area loaded{
            from, take(odyssey::Area::load(from->library, layout, visibility, {.on_warning = options.on_warning}))};
        for (const Instance& room : loaded.area.rooms())
            loaded.rooms.push_back(text_of(room.model()->name()));
        for (int row = 0; row < number_of(layout.rooms.size()); ++row) {
            const std::optional<std::size_t> room = loaded.area.room_of_row(row);
            loaded.rows.push_back(room ? number_of(*room) : MDLRT_NONE);
        }
        result = new mdlrt_area{std::move(loaded)};
    });
}

void mdlrt_area_release(mdlrt_area* area) {
    delete area;
}

mdlrt_status mdlrt_area_describe(mdlrt_area* area, mdlrt_area_info* info, size_t size) {
    return call([&] {
        mdlrt_area& self = need(area, "area");
        const mdlrt_area_info result{array_of(self.rooms), array_of(self.rows),
                                     write_array(self.area.lights(), self.lights, each_to_c), to_c(self.area.bounds())};
        write_struct(info, size, result, "info");
    });
}

mdlrt_status mdlrt_area_update(mdlrt_area* area, float seconds, const mdlrt_environment* environment, size_t size) {
    return call([&] {
        mdlrt_area& self = need(area, "area");
        const mdlrt_environment given = read_struct(environment, size, "environment");
        self.area.update(step_from(seconds), environment_from(given, self.given_lights));
    });
}

mdlrt_status mdlrt_area_collect(mdlrt_area* area, const mdlrt_camera* camera, size_t size, mdlrt_draw_list* list) {
    return call([&] {
        odyssey::Area& self = need(area, "area").area;
        const Camera view = camera_from(camera, size);
        append_to(list, [&](DrawList& into) { self.collect(view, into); });
    });
}

mdlrt_status mdlrt_area_trace(const mdlrt_area* area, const mdlrt_segment* segment, uint32_t surfaces, mdlrt_hit* hit) {
    return call(
        [&] { need(hit, "hit") = area_hit_to_c(need(area, "area").area.trace(segment_from(segment), surfaces)); });
}

mdlrt_status mdlrt_area_ground(const mdlrt_area* area, const float point[3], mdlrt_hit* hit) {
    return call([&] { need(hit, "hit") = area_hit_to_c(need(area, "area").area.ground(vector_from(point, "point"))); });
}

mdlrt_status mdlrt_area_line_of_sight(const mdlrt_area* area, const mdlrt_segment* segment, uint32_t surfaces,
                                      int32_t* clear) {
    return call([&] { need(clear, "clear") = need(area, "area").area.line_of_sight(segment_from(segment), surfaces); });
}
