// Models, and the tables that turn their names into numbers.
#include "handles.hpp"

#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <algorithm>

namespace mdlrt::c {
namespace {

static_assert(MDLRT_FORMAT_ODYSSEY == number_of(Format::odyssey) && MDLRT_FORMAT_SOURCE == number_of(Format::source));

std::span<const source::AttachmentInfo> attachment_points(const Model& model) {
    const auto* const studio = model.as<source::Model>();
    return studio != nullptr ? studio->attachments() : std::span<const source::AttachmentInfo>{};
}

mdlrt_control control_of(std::string_view name, float one_end, float other_end) {
    return {text_of(name), std::min(one_end, other_end), std::max(one_end, other_end)};
}

template <class Row>
std::optional<std::size_t> find_name(const std::vector<Row>& rows, std::string_view wanted) {
    for (std::size_t index = 0; index < rows.size(); ++index) {
        mdlrt_text name;
        if constexpr (std::is_same_v<Row, mdlrt_text>)
            name = rows[index];
        else
            name = rows[index].name;
        if (same_name({name.data, name.size}, wanted)) return index;
    }
    return std::nullopt;
}

std::int32_t found_or_throw(std::optional<std::size_t> index, const Model& model, std::string_view name) {
    if (!index) throw Error{ErrorCode::not_found, std::string{model.name()}, "has no '" + std::string{name} + "'"};
    return number_of(*index);
}

}  // namespace

struct ModelTables {
    explicit ModelTables(const Model& model) {
        for (const source::AttachmentInfo& point : attachment_points(model))
            hooks.push_back(text_of(point.name));
        for (const NodeInfo& node : model.nodes()) {
            nodes.push_back({text_of(node.name), node.parent});
            hooks.push_back(text_of(node.name));
        }
        for (const ClipInfo& clip : model.clips())
            clips.push_back({text_of(clip.name), text_of(clip.owner), clip.duration, clip.loops});
        for (const MeshInfo& mesh : model.meshes())
            meshes.push_back(text_of(mesh.name));

        const auto* const studio = model.as<source::Model>();
        if (studio == nullptr) return;
        for (const source::ParameterInfo& parameter : studio->parameters())
            parameters.push_back(control_of(parameter.name, parameter.start, parameter.end));
        for (const source::FlexController& flex : studio->image().header().flex_controllers())
            flexes.push_back(control_of(flex.name(), flex.min, flex.max));
        for (const source::BodyPart& part : studio->image().header().body_parts())
            body_groups.push_back({text_of(part.name()), 0.0F, static_cast<float>(part.models().size()) - 1.0F});
    }

    std::vector<mdlrt_node> nodes;
    std::vector<mdlrt_clip> clips;
    std::vector<mdlrt_text> hooks, meshes;
    std::vector<mdlrt_control> parameters, flexes, body_groups;
};

std::string_view hook_name(const Model& model, std::int32_t hook) {
    const auto points = attachment_points(model);
    const std::size_t index = index_below(points.size() + model.nodes().size(), hook, "hook");
    return index < points.size() ? points[index].name : model.nodes()[index - points.size()].name;
}

std::size_t skin_count(const Model& model) {
    const auto* const studio = model.as<source::Model>();
    return studio != nullptr ? std::max<std::int32_t>(studio->image().header().skin_count, 1) : 1;
}

}  // namespace mdlrt::c

using namespace mdlrt;
using namespace mdlrt::c;

mdlrt_status mdlrt_model_load(mdlrt_library* library, mdlrt_text name, const mdlrt_load_options* options, size_t size,
                              mdlrt_model** model) {
    return call([&] {
        mdlrt_model*& result = new_handle(model, "model");
        const std::shared_ptr<SharedLibrary>& from = need(library, "library").shared;
        const mdlrt_load_options given = read_struct(options, size, "options");
        const Flags flags{given.flags,
                          MDLRT_LOAD_PATH | MDLRT_LOAD_NO_LOD_VARIANTS | MDLRT_LOAD_PRELOAD | MDLRT_LOAD_PRELOAD_CLIPS};
        const FindOptions how{!flags.has(MDLRT_LOAD_NO_LOD_VARIANTS),
                              std::string{view_of(given.supermodel, "supermodel")}};
        const std::string_view wanted = view_of(name, "name");
        ModelRef loaded = take(flags.has(MDLRT_LOAD_PATH) ? from->library.open(path_from_utf8(wanted), how)
                                                          : from->library.find(wanted, how));
        if (flags.has(MDLRT_LOAD_PRELOAD_CLIPS)) {
            std::vector<std::string_view> clips;
            for (const ClipInfo& clip : loaded->clips())
                clips.push_back(clip.name);
            take(loaded.preload(clips));
        } else if (flags.has(MDLRT_LOAD_PRELOAD)) {
            take(loaded.preload());
        }
        result = new mdlrt_model{from, std::move(loaded)};
    });
}

void mdlrt_model_release(mdlrt_model* model) {
    delete model;
}

mdlrt_status mdlrt_model_describe(const mdlrt_model* model, mdlrt_model_info* info, size_t size) {
    return call([&] {
        const Model& self = model_of(model);
        const ModelTables& tables = model->tables.get(self);
        mdlrt_model_info result{.id = id_of(self),
                                .name = text_of(self.name()),
                                .nodes = array_of(tables.nodes),
                                .clips = array_of(tables.clips),
                                .hooks = array_of(tables.hooks),
                                .meshes = array_of(tables.meshes),
                                .parameters = array_of(tables.parameters),
                                .flexes = array_of(tables.flexes),
                                .body_groups = array_of(tables.body_groups),
                                .bounds = to_c(self.bounds()),
                                .format = number_of(self.format()),
                                .lod_count = model->model.lod_count(),
                                .skin_count = number_of(skin_count(self))};
        store(result.forward, self.forward());
        write_struct(info, size, result, "info");
    });
}

mdlrt_status mdlrt_model_find(const mdlrt_model* model, int32_t table, mdlrt_text name, int32_t* index) {
    return call([&] {
        const Model& self = model_of(model);
        std::int32_t& result = need(index, "index");
        const std::string_view wanted = view_of(name, "name");
        std::optional<std::size_t> found;
        switch (table) {
        case MDLRT_TABLE_NODES: found = self.find_node(wanted); break;
        case MDLRT_TABLE_CLIPS: found = self.find_clip(wanted); break;
        case MDLRT_TABLE_HOOKS: found = find_name(model->tables.get(self).hooks, wanted); break;
        case MDLRT_TABLE_MESHES: found = find_name(model->tables.get(self).meshes, wanted); break;
        case MDLRT_TABLE_PARAMETERS: found = find_name(model->tables.get(self).parameters, wanted); break;
        case MDLRT_TABLE_FLEXES: found = find_name(model->tables.get(self).flexes, wanted); break;
        case MDLRT_TABLE_BODY_GROUPS: found = find_name(model->tables.get(self).body_groups, wanted); break;
        default: require(false, "table");
        }
        result = found_or_throw(found, self, wanted);
    });
}

mdlrt_status mdlrt_model_choose_clip(const mdlrt_model* model, mdlrt_text activity, uint64_t seed, int32_t* clip) {
    return call([&] {
        const Model& self = model_of(model);
        std::int32_t& result = need(clip, "clip");
        const std::string_view wanted = view_of(activity, "activity");
        std::optional<std::size_t> found;
        if (const auto* const studio = self.as<source::Model>())
            found = studio->choose_clip(wanted, {}, seed != 0 ? std::optional{seed} : std::nullopt);
        result = found_or_throw(found, self, wanted);
    });
}
