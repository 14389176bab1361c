// The files that a model needs: listing them, and reading them ahead of its first instance.
#include "library/registry.hpp"
#include "odyssey/linked_model.hpp"

#include <mdlrt/loader/names.hpp>

#include <set>

namespace mdlrt::odyssey::runtime {
namespace {

class DependencyList {
public:
    DependencyList(detail::FileCache& files, detail::Warner warn) : files_(files), warn_(warn) {}

    void add_file(const char* kind, std::string_view name, std::string_view extension, std::string_view node) {
        const std::string file = std::string{name}.append(extension);
        if (unless_null(name).empty() || !seen_.insert(fold_case(file)).second) return;
        const Result<ResourcePtr> found = files_.provider().open(file);
        add({kind, std::string{name}, found ? std::string{(*found)->origin()} : "", std::string{node}});
    }

    /// Returns the texture, if it is new to the list and was found.
    SharedTexture add_texture(const char* kind, std::string_view name, std::string_view node) {
        if (!names_texture(name) || !seen_.insert(fold_case(name)).second) return nullptr;
        const Result<SharedTexture> found = shared_texture(files_, name, warn_.listener);
        // A texture that is there but damaged is not missing.
        std::string origin = found ? (*found)->texture->origin : "";
        if (!found && !detail::is_miss(found)) {
            origin = found.error().file;
            warn_of_texture(warn_, name, found.error(), node, kind);
        }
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
    detail::Warner warn_;
    std::set<std::string> seen_;
    std::vector<Dependency> list_;
};

}  // namespace

std::vector<Dependency> LinkedModel::find_dependencies(const WarningHandler& listener) const {
    DependencyList list{files(), {listener, origin_}};
    for (const LinkedModel* model = this; model != nullptr; model = model->supermodel()) {
        list.add({model == this ? "model" : "supermodel", model->name_, model->origin_});
        if (!model->companion_origin_.empty()) list.add({"companion", model->name_ + ".mdx", model->companion_origin_});
        if (!model->supermodel_) list.add_file("supermodel", model->supermodel_name_, ".mdl", {});
    }
    for (std::size_t index = 0; index < nodes_.size(); ++index)
        list.add_node(node(index), nodes()[index].name);
    std::vector<Dependency> found = list.take();
    walkmeshes_.list(found);
    return found;
}

void LinkedModel::preload(detail::Preloaded& preloaded) const {
    std::ignore = draw_data();
    // What cannot be had is left for an instance to warn of.
    const auto hold_model = [&](std::string_view name) {
        if (unless_null(name).empty() || !preloaded.model_names.insert(fold_case(name)).second) return;
        if (detail::Loaded<ModelRef> found = registry_->find(name)) preloaded.models.push_back(std::move(*found));
    };
    std::set<std::string> textures;
    const auto hold_texture = [&](std::string_view name) {
        if (!files().loads_materials() || !names_texture(name) || !textures.insert(fold_case(name)).second) return;
        if (const Result<SharedTexture> found = shared_texture(files(), name)) preloaded.textures.push_back(*found);
    };
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        if (const ReferenceNode* const reference = as_reference(node(index))) hold_model(reference->model.get());
        if (const EmitterNode* const emitter = as_emitter(node(index))) {
            hold_texture(emitter->texture.get());
            hold_model(emitter->chunk_model.get());
        }
    }
}

}  // namespace mdlrt::odyssey::runtime
