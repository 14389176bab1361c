// One Source model on show, for the tests of drawing.
#pragma once

#include "support/catch.hpp"
#include "support/scene.hpp"

#include <glm/geometric.hpp>

namespace mdlrt::test {

struct Exhibit : Scene {
    convert::SourceModel model = one_square();
    std::optional<Instance> instance;
    Camera camera;
    DrawList list;

    convert::MeshDesc& mesh() { return model.body_parts[0].models[0].meshes[0]; }

    void add_material(const std::string& name, std::string_view text) {
        files.add("materials/models/props/" + name + ".vmt", text);
    }
    void add_vtf(const std::string& name) {
        files.add("materials/" + name + ".vtf", convert::write_vtf(1, 1, std::vector<std::uint8_t>(4, 255)));
    }

    /// Writes the model as it now is, and makes a new instance of it.
    source::Controls& show() {
        add_source(files, model);
        library.forget_all();
        return *instance.emplace(must(library.find("models/fixture"))).as<source::Controls>();
    }

    const std::vector<DrawItem>& draw() {
        list.clear();
        instance->update(0);
        instance->collect(camera, list);
        return list.items;
    }

    /// A vertex of the first item, as it would be drawn.
    StreamVertex drawn(std::size_t vertex) {
        const DrawItem& item = draw().at(0);
        std::vector<StreamVertex> vertices(item.vertex_count);
        list.skin(item, vertices);
        return vertices.at(vertex);
    }

    std::vector<Finding> check() {
        add_source(files, model);
        return library.check(must(ModelFiles::find(files, "models/fixture")));
    }
};

inline bool close(const glm::vec3& a, const glm::vec3& b) {
    UNSCOPED_INFO("(" << a.x << ", " << a.y << ", " << a.z << ")");
    return glm::distance(a, b) < 2e-3F;
}

}  // namespace mdlrt::test
