// A model's meshes, materials and clips as plain data.
#include "handles.hpp"

#include <mdlrt/engine/parts.hpp>

using namespace mdlrt;
using namespace mdlrt::c;

/// Whatever one result points to.
struct mdlrt_part {
    mdlrt_part() = default;
    explicit mdlrt_part(const mdlrt_model& from) : library(from.library), model(from.model) {}

    /// Takes over a value, whose arrays then stay where they are.
    template <class T>
    const T& keep(T value) {
        const auto kept = std::make_shared<const T>(std::move(value));
        values.push_back(kept);
        return *kept;
    }

    template <class Values, class Convert>
    mdlrt_array keep_each(const Values& originals, Convert convert) {
        return array_of(keep(converted(originals, convert)));
    }

    std::shared_ptr<const SharedLibrary> library;
    std::optional<ModelRef> model;
    std::vector<std::shared_ptr<const void>> values;
};

namespace {

static_assert(MDLRT_TRACK_ALPHA == number_of(BakedTrack::Property::alpha) &&
              MDLRT_TRACK_VERTEX_UVS == number_of(BakedTrack::Property::vertex_uvs));

/// Hands out a new part, if `fill` succeeds.
template <class Fill>
void make_part(const mdlrt_model* model, mdlrt_part** part, Fill fill) {
    mdlrt_part*& result = new_handle(part, "part");
    auto made = std::make_unique<mdlrt_part>(need(model, "model"));
    fill(**made->model, *made);
    result = made.release();
}

std::vector<float> floats_from(const mdlrt_array& given, const char* name) {
    std::vector<float> values;
    if (given.count == 0) return values;
    need(static_cast<const std::byte*>(given.data), name);
    require(given.stride % alignof(float) == 0, name);
    values.reserve(given.count);
    for (std::size_t index = 0; index < given.count; ++index)
        values.push_back(finite(*MDLRT_AT(float, given, index), name));
    return values;
}

mdlrt_mesh mesh_to_c(const MeshData& mesh, mdlrt_part& part) {
    const auto submesh_to_c = [&](const Submesh& submesh) {
        return mdlrt_submesh{stretch_of(mesh.indices, submesh.indices), array_of(submesh.materials), submesh.lod};
    };
    const auto target_to_c = [](const MorphTarget& target) {
        return mdlrt_morph_target{text_of(target.name), array_of(target.vertices), array_of(target.positions),
                                  array_of(target.normals)};
    };
    return {.name = text_of(mesh.name),
            .positions = array_of(mesh.positions),
            .normals = array_of(mesh.normals),
            .tangents = array_of(mesh.tangents),
            .uvs = array_of(mesh.uvs),
            .lightmap_uvs = array_of(mesh.lightmap_uvs),
            .joints = array_of(mesh.joints),
            .weights = array_of(mesh.weights),
            .joint_nodes = array_of(mesh.joint_nodes),
            .inverse_binds = array_of(mesh.inverse_binds),
            .submeshes = part.keep_each(mesh.submeshes, submesh_to_c),
            .morph_targets = part.keep_each(mesh.morph_targets, target_to_c),
            .node = mesh.node,
            .body_group = mesh.body_group,
            .body_choice = mesh.body_choice,
            .drawn = mesh.drawn};
}

mdlrt_track track_to_c(const BakedTrack& track) {
    const std::size_t keys = track.width != 0 ? track.values.size() / track.width : 0;
    return {{track.values.data(), keys, track.width * sizeof(float)}, number_of(track.node), number_of(track.property)};
}

}  // namespace

void mdlrt_part_release(mdlrt_part* part) {
    delete part;
}

mdlrt_status mdlrt_model_read_mesh(const mdlrt_model* model, int32_t index, mdlrt_mesh* mesh, size_t size,
                                   mdlrt_part** part) {
    return call([&] {
        make_part(model, part, [&](const Model& self, mdlrt_part& made) {
            const MeshData& data = made.keep(take(read_mesh(self, index_below(self.meshes().size(), index, "index"))));
            write_struct(mesh, size, mesh_to_c(data, made), "mesh");
        });
    });
}

mdlrt_status mdlrt_model_read_morph_weights(const mdlrt_model* model, int32_t mesh, const mdlrt_array* flexes,
                                            mdlrt_array* weights, mdlrt_part** part) {
    return call([&] {
        make_part(model, part, [&](const Model& self, mdlrt_part& made) {
            const std::size_t index = index_below(self.meshes().size(), mesh, "mesh");
            const std::vector<float> values = floats_from(flexes != nullptr ? *flexes : mdlrt_array{}, "flexes");
            need(weights, "weights") = array_of(made.keep(take(morph_weights(self, index, values))));
        });
    });
}

mdlrt_status mdlrt_model_read_rest_pose(const mdlrt_model* model, mdlrt_array* pose, mdlrt_part** part) {
    return call([&] {
        make_part(model, part, [&](const Model& self, mdlrt_part& made) {
            need(pose, "pose") = made.keep_each(take(local_rest_pose(self)), each_to_c);
        });
    });
}

mdlrt_status mdlrt_model_read_materials(const mdlrt_model* model, mdlrt_array* materials, mdlrt_part** part) {
    return call([&] {
        make_part(model, part, [&](const Model& self, mdlrt_part& made) {
            need(materials, "materials") = made.keep_each(take(read_materials(self)), [&](const MaterialData& each) {
                return mdlrt_named_material{text_of(each.name), &made.keep(to_c(each.terms)), each.found, each.drawn};
            });
        });
    });
}

mdlrt_status mdlrt_model_bake_clip(const mdlrt_model* model, int32_t clip, const mdlrt_bake_options* options,
                                   size_t options_size, mdlrt_baked_clip* baked, size_t size, mdlrt_part** part) {
    return call([&] {
        make_part(model, part, [&](const Model& self, mdlrt_part& made) {
            const std::size_t index = index_below(self.clips().size(), clip, "clip");
            const mdlrt_bake_options given = read_struct(options, options_size, "options");
            const std::vector<float> parameters = floats_from(given.parameters, "parameters");
            const BakeOptions how{or_default(given.rate, BakeOptions{}.rate), parameters};
            const BakedClip& data = made.keep(take(bake_clip(self, index, how)));
            const mdlrt_baked_clip result{
                .times = array_of(data.times),
                .tracks = made.keep_each(data.tracks, track_to_c),
                .events = made.keep_each(data.events, [&](const Event& event) { return to_c(event, self); }),
                .root_motion = made.keep_each(data.root_motion, each_to_c)};
            write_struct(baked, size, result, "baked");
        });
    });
}

mdlrt_status mdlrt_texture_create(int32_t width, int32_t height, const void* rgba, size_t size, uint32_t flags,
                                  const mdlrt_texture** texture, mdlrt_part** part) {
    return call([&] {
        mdlrt_part*& owner = new_handle(part, "part");
        const mdlrt_texture*& result = need(texture, "texture");
        const std::byte* const first = &need(static_cast<const std::byte*>(rgba), "rgba");
        const Flags has{flags, MDLRT_TEXTURE_CLAMP_U | MDLRT_TEXTURE_CLAMP_V | MDLRT_TEXTURE_SMOOTH |
                                   MDLRT_TEXTURE_MIPMAP | MDLRT_TEXTURE_BOTTOM_UP};
        require(width > 0 && height > 0, "a side");
        require(size == std::uint64_t{4} * static_cast<std::uint64_t>(width) * static_cast<std::uint64_t>(height),
                "size");

        const auto made = std::make_shared<Texture>();
        made->width = width;
        made->height = height;
        made->clamp_u = has.has(MDLRT_TEXTURE_CLAMP_U);
        made->clamp_v = has.has(MDLRT_TEXTURE_CLAMP_V);
        made->smooth = has.has(MDLRT_TEXTURE_SMOOTH);
        made->mipmap = has.has(MDLRT_TEXTURE_MIPMAP);
        made->bottom_up = has.has(MDLRT_TEXTURE_BOTTOM_UP);
        made->pixels.assign(first, first + size);
        auto holder = std::make_unique<mdlrt_part>();
        holder->values.push_back(made);
        result = reinterpret_cast<const mdlrt_texture*>(made.get());
        owner = holder.release();
    });
}
