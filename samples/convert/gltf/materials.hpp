// The nearest glTF material to each of the games'.
#pragma once

#include "convert/gltf/pictures.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/engine/parts.hpp>

namespace mdlrt::gltf {

/// A model as an instance shows it at rest. Only a drawn instance has a creature's textures, and the places of irises.
struct Look {
    /// A texture that the piece names and that cannot be had is left out.
    Look(Document& document, const Piece& piece, const Options& options);

    /// A submesh's terms as drawn or, if it was not, as the model has them.
    [[nodiscard]] const Material& terms(std::size_t mesh, std::size_t submesh, std::size_t material) const;

    Instance instance;
    std::vector<MaterialData> materials;
    std::vector<MaterialInfo> descriptions;

private:
    DrawList list_;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> items_;  ///< By mesh and submesh.
};

class Materials {
public:
    explicit Materials(Document& document) : document_(document), pictures_(document) {}

    /// Returns one of the file's materials. Those that come out alike are one.
    int add(const Material& terms, const MaterialInfo& description, Format format);

private:
    void set_colours(const Material& terms, Format format, tinygltf::Material& material);
    void set_surface(const Material& terms, Format format, tinygltf::Material& material);

    Document& document_;
    Pictures pictures_;
    std::map<std::string, std::vector<int>> by_name_;
};

}  // namespace mdlrt::gltf
