#include "support/exercise.hpp"

#include "support/director.hpp"
#include "support/files.hpp"
#include "support/results.hpp"
#include "support/skinner.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/odyssey/controls.hpp>
#include <mdlrt/engine/source/controls.hpp>

#include <cmath>

namespace mdlrt::test {
namespace {

bool is_finite(const glm::vec3& point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

void check_pose(std::span<const Transform> pose) {
    for (const Transform& node : pose) {
        const glm::quat& turn = node.orientation;
        demand(is_finite(node.position) && is_finite({turn.x, turn.y, turn.z}) && is_finite({turn.w, node.scale, 0}),
               "a pose is finite");
    }
}

bool within(const Range& range, std::size_t size) {
    return std::uint64_t{range.first} + range.count <= size;
}

/// What a renderer relies on to stay inside its buffers.
void check_mesh(const DrawItem& item) {
    const Geometry& geometry = *item.geometry;
    demand(within(item.indices, geometry.indices.size()), "indices lie in the geometry");
    demand(item.stream.count == 0 || item.stream.count == item.vertex_count, "a stream has a vertex for each row");
    if (item.indices.count == 0) return;
    const auto* const first = geometry.indices.data() + item.indices.first;
    demand(*std::max_element(first, first + item.indices.count) < item.vertex_count, "an index names a row");

    const VertexLayout& layout = item.layout;
    const bool floats = layout.bone_format == BoneFormat::four_floats;
    const std::pair<Attribute, std::size_t> attributes[] = {{layout.position, 12},
                                                            {layout.normal, 12},
                                                            {layout.uv, 8},
                                                            {layout.lightmap_uv, 8},
                                                            {layout.bitangent, 12},
                                                            {layout.tangent, layout.bitangent ? 12 : 16},
                                                            {layout.weights, floats ? 16 : 12},
                                                            {layout.bones, floats ? 16 : 4}};
    for (const auto& [attribute, size] : attributes) {
        const std::uint64_t end = attribute.offset + std::uint64_t{item.vertex_count - 1} * attribute.stride + size;
        demand(!attribute || end <= geometry.vertices.size(), "an attribute lies in the vertex data");
    }
}

void check_draw_list(const DrawList& list, bool finite) {
    std::vector<StreamVertex> vertices;
    for (const DrawItem& item : list.items) {
        demand(within(item.stream, list.stream.size()), "a stream lies in the list");
        demand(within(item.palette, list.palettes.size()) && item.palette.count <= 256, "a palette lies in the list");
        demand(within(item.lights, list.lights.size()) && item.lights.count <= 3, "lights lie in the list");
        if (item.geometry != nullptr) check_mesh(item);
        vertices.resize(std::min<std::size_t>(list.skin(item, {}), finite ? 4096 : 64));
        list.skin(item, vertices);
        for (const StreamVertex& vertex : vertices)
            demand(!finite || is_finite(vertex.position), "a vertex is finite");
    }
}

void check_reach(const Bounds& reach, const DrawList& list) {
    std::vector<StreamVertex> vertices;
    for (const DrawItem& item : list.items) {
        vertices.resize(list.skin(item, {}));
        list.skin(item, vertices);
        Bounds with_vertices = reach;
        for (const StreamVertex& vertex : vertices)
            with_vertices.add(vertex.position);
        demand(with_vertices.min == reach.min && with_vertices.max == reach.max, "what is drawn lies within reach");
    }
}

void sample_and_skin(const Model& model, std::string_view clip, const Workout& workout) {
    const Result<std::unique_ptr<Sampler>> sampler = model.bind(clip);
    if (!sampler) return;
    std::vector<Transform> pose(model.nodes().size());
    for (const float seconds : {0.0F, 1e9F, NAN, 0.4F, 0.1F}) {
        demand((*sampler)->sample(seconds, pose), "a pose of the model's size is taken");
        if (workout.demand_finite) check_pose(pose);
    }
    if (!clip.empty()) return;
    std::vector<glm::vec3> positions;
    for (std::size_t mesh = 0; mesh < model.meshes().size(); ++mesh) {
        positions.resize(model.meshes()[mesh].vertex_count);
        model.skin(mesh, pose, positions);
    }
}

void work_the_controls(Instance& instance, int round) {
    const glm::vec3 target{1, 2, static_cast<float>(round)};
    if (auto* const kotor = instance.as<odyssey::Controls>()) {
        kotor->detonate();
        kotor->set_emitter_target(Transform{target});
        kotor->look_at({target, instance.model()->nodes().back().name});
    } else if (auto* const valve = instance.as<source::Controls>()) {
        valve->set_body(round);
        valve->set_skin(round);
        valve->set_eye_target(target);
        valve->set_bone_controller(0, 20);
        for (std::size_t index = 0; index < 4; ++index) {
            valve->set_parameter(index, 0.3F * static_cast<float>(round));
            valve->set_flex(index, 0.7F);
        }
    }
}

}  // namespace

std::size_t exercise(const ModelRef& model, const Workout& workout) {
    const Environment world{.wind = {1, 0, 0}, .trace = hit_slope};
    Camera camera;
    camera.frame(model->bounds(), {1, 1, 1});
    Instance instance{model};
    DrawList list;
    const auto run = [&](int round) {
        Bounds reach;
        for (int frame = 0; frame < workout.frames; ++frame) {
            instance.set_transform({{0.01F * static_cast<float>(frame), 0, 0}});
            instance.advance(workout.frame_seconds);
            reach = instance.reach();
            instance.evaluate(world);
            if (workout.demand_finite) check_pose(instance.pose());
        }
        list.clear();
        instance.force_lod(round % model.lod_count());
        instance.collect(camera, list);
        check_draw_list(list, workout.demand_finite);
        if (workout.demand_finite) check_reach(reach, list);
        std::ignore = instance.intersect({camera.position, instance.bounds().centre()});
        if (const auto* const valve = instance.as<source::Controls>()) {
            std::ignore = valve->sweep_hitboxes({camera.position, instance.bounds().centre()}, {1, 2, 3});
            std::ignore = valve->intersect_solids({camera.position, instance.bounds().centre()});
        }
    };

    check_parts(*model);
    sample_and_skin(*model, {}, workout);
    run(0);
    int played = 0;
    for (std::size_t clip = 0; clip < std::min(model->clips().size(), workout.most_clips); ++clip) {
        const std::string_view name = model->clips()[clip].name;
        std::ignore = model->clip_events(clip);
        sample_and_skin(*model, name, workout);
        if (!instance.play(name, {.speed = clip % 5 == 1 ? -1.0F : 1.0F, .overlay = clip % 5 == 2})) continue;
        work_the_controls(instance, ++played);
        run(played);
    }
    for (std::uint32_t seed = 1; seed <= 2; ++seed) {
        Instance fresh{model, {seed + 1}};
        demand(restores_exactly(instance, fresh, seed, workout.frames_restored / 2, workout.frames_restored),
               "a restored instance goes on as the saved one does");
    }
    return played;
}

void fuzz_model(const ResourceProvider& files, std::string_view name) {
    const LoadOptions options{{.file_bytes = 1 << 22, .particles = 512}, [](const Warning&) {}};
    const Library library{files, {options, {std::size_t{16} << 20}}};
    if (const Result<ModelRef> model = library.find(name)) {
        exercise(*model);
        if (const Result<ModelFiles> found = ModelFiles::find(files, name)) std::ignore = library.check(*found);
    }
    demand(library.arena()->bytes_in_use() == 0, "nothing stays in the arena");
}

void fuzz_model(std::span<const std::string_view> names, const std::uint8_t* data, std::size_t size) {
    MemoryFiles files;
    std::string_view rest{reinterpret_cast<const char*>(data), size};
    for (const std::string_view name : names) {
        const std::string_view file = rest.substr(0, rest.find(file_separator));
        rest.remove_prefix(std::min(rest.size(), file.size() + file_separator.size()));
        if (!file.empty()) files.add(name, file);
    }
    fuzz_model(files, names.front());
}

}  // namespace mdlrt::test
