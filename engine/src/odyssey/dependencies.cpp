// The files that a model needs.
#include "library/file_cache.hpp"
#include "odyssey/linked_model.hpp"

#include <mdlrt/loader/names.hpp>

#include <set>

namespace mdlrt::odyssey::runtime {
namespace {

class DependencyList {
public:
    explicit DependencyList(detail::FileCache& files) : files_(files) {}

    void add_file(const char* kind, std::string_view name, std::string_view extension, std::string_view node) {
        const std::string file = std::string{name}.append(extension);
        if (unless_null(name).empty() || !seen_.insert(fold_case(file)).second) return;
        const Result<ResourcePtr> found = files_.provider().open(file);
        add({kind, std::string{name}, found ? std::string{(*found)->origin()} : "", std::string{node}});
    }

    /// Returns the texture, if it is new to the list and was found.
    SharedTexture add_texture(const char* kind, std::string_view name, std::string_view node) {
        if (!names_texture(name) || !seen_.insert(fold_case(name)).second) return nullptr;
        const Result<SharedTexture> found = shared_texture(files_, name);
        // A texture that is there but damaged is not missing.
        std::string origin = found ? (*found)->texture->origin : "";
        if (!found && found.error().code != ErrorCode::not_found) origin = found.error().file;
        if (found && origin.empty()) origin = "the host";
        add({kind, std::string{name}, std::move(origin), std::string{node}});
        return found.value_or(nullptr);
    }

    void add_node(const Node& node, std::string_view name) {
        if (const MeshNode* const mesh = as_mesh(node); mesh != nullptr && is_drawn(*mesh)) {
            if (const SharedTexture base = add_texture("texture", mesh->texture.get(), name)) {
                add_texture("environment-map", base->txi.environment_map, name);
                add_texture("bump-map", base->txi.bump_map, name);
            }
            if (mesh->lightmapped != 0) add_texture("lightmap", mesh->lightmap.get(), name);
        } else if (const LightNode* const light = as_light(node)) {
            for (const Ptr32<char>& flare : light->flare_textures)
                add_texture("texture", flare ? flare.get() : "", name);
        } else if (const EmitterNode* const emitter = as_emitter(node)) {
            add_texture("texture", emitter->texture.get(), name);
            add_file("chunk", emitter->chunk_model.get(), ".mdl", name);
        } else if (const ReferenceNode* const reference = as_reference(node)) {
            add_file("reference", reference->model.get(), ".mdl", name);
        }
    }

    void add(Dependency dependency) { list_.push_back(std::move(dependency)); }
    std::vector<Dependency> take() { return std::move(list_); }

private:
    detail::FileCache& files_;
    std::set<std::string> seen_;
    std::vector<Dependency> list_;
};

}  // namespace

std::vector<Dependency> LinkedModel::dependencies() const {
    DependencyList list{files()};
    for (const LinkedModel* model = this; model != nullptr; model = model->supermodel()) {
        list.add({model == this ? "model" : "supermodel", model->name_, model->origin_});
        if (!model->companion_origin_.empty()) list.add({"companion", model->name_ + ".mdx", model->companion_origin_});
        if (!model->supermodel_) list.add_file("supermodel", model->supermodel_name_, ".mdl", {});
    }
    for (std::size_t index = 0; index < nodes_.size(); ++index)
        list.add_node(node(index), nodes()[index].name);
    return list.take();
}

}  // namespace mdlrt::odyssey::runtime
