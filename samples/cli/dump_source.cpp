#include "cli/dump.hpp"

#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::cli {
namespace {

template <class Records, class Describe>
Json list_of(const Records& records, Describe describe) {
    Json list = Json::array();
    for (const auto& record : records)
        list.push_back(describe(record));
    return list;
}

Json dump_bone(const source::Bone& bone) {
    Json entry;
    entry["name"] = bone.name();
    entry["parent"] = bone.parent.get();
    entry["position"] = json_of(bone.position.get());
    entry["orientation"] = json_of(bone.rotation.get());
    return entry;
}

Json dump_hitbox(const source::Hitbox& hitbox) {
    Json entry;
    entry["bone"] = hitbox.bone.get();
    entry["group"] = hitbox.group.get();
    entry["min"] = json_of(hitbox.min.get());
    entry["max"] = json_of(hitbox.max.get());
    return entry;
}

Json dump_lod(const source::Image& image, const source::Submodel& model, std::span<const source::vtx::Mesh> meshes) {
    std::size_t total = 0;
    glm::dvec3 sum{0.0};
    std::vector<std::uint32_t> corners;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        corners.clear();
        image.append_triangles(meshes[mesh], corners);
        total += corners.size();
        for (const std::uint32_t corner : corners)
            sum += glm::dvec3{image.vertices(model)[model.meshes()[mesh].first_vertex + corner].position.get()};
    }
    return {{"triangles", total / 3}, {"corner_sum", json_of(sum)}};
}

Json dump_models(const source::Image& image) {
    Json models = Json::array();
    const auto parts = image.header().body_parts();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t number = 0; number < parts[part].models().size(); ++number) {
            const source::Submodel& model = parts[part].models()[number];
            Json lods = Json::array();
            for (int lod = 0; lod < image.lod_count(); ++lod)
                lods.push_back(dump_lod(image, model, image.lod_meshes(part, number, lod)));
            models.push_back(
                {{"name", model.name.get()}, {"body_part", parts[part].name()}, {"lods", std::move(lods)}});
        }
    }
    return models;
}

}  // namespace

Json dump_source(const Arena& arena, const ModelFiles& files, const LoadOptions& options) {
    const source::Image image = need(source::Image::load(arena, files, options));
    const source::Header& header = image.header();
    const auto name_of = [](const auto& record) { return record.name(); };
    Json model;
    model["format"] = to_string(Format::source);
    model["version"] = header.version.get();
    model["name"] = header.name();
    model["checksum"] = header.checksum.get();
    model["flags"] = header.flags.get();
    model["mass"] = header.mass.get();
    model["contents"] = header.contents.get();
    model["surface_property"] = header.surface_property();
    model["key_values"] = header.key_values();
    model["bone_total"] = header.bones.size();
    model["bones"] = list_of(header.bones(), dump_bone);
    model["sequences"] = list_of(header.sequences(), [](const source::Sequence& sequence) {
        return Json{{"name", sequence.name()}, {"activity", sequence.activity()}};
    });
    model["includes"] = list_of(header.includes(), name_of);
    model["materials"] = list_of(header.materials(), name_of);
    model["flex_controllers"] = list_of(header.flex_controllers(), name_of);
    model["attachments"] = list_of(header.attachments(), [](const source::Attachment& attachment) {
        return Json{{"name", attachment.name()}, {"bone", attachment.bone.get()}};
    });
    model["hitbox_sets"] = list_of(header.hitbox_sets(), [](const source::HitboxSet& set) {
        return Json{{"name", set.name()}, {"hitboxes", list_of(set.hitboxes(), dump_hitbox)}};
    });
    model["models"] = dump_models(image);
    Json& folders = model["material_folders"] = Json::array();
    for (std::size_t folder = 0; folder < header.material_folders.size(); ++folder)
        folders.push_back(header.material_folder(folder));
    return model;
}

}  // namespace mdlrt::cli
