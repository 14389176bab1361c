// Reads meshes, materials and a clip as plain arrays, as an importer would.
#include "recipes.hpp"

#include <mdlrt/engine/parts.hpp>

using namespace mdlrt;

void read_parts(const Library& library) {
    std::size_t triangles = 0;
    const auto add_surface = [&](const MeshData&, Range indices, const MaterialData& material) {
        if (material.found) triangles += indices.count / 3;
    };

    const ModelRef model = must(library.find("models/owl"));
    const std::vector<MaterialData> materials = must(read_materials(*model));
    for (std::size_t index = 0; index < model->meshes().size(); ++index) {
        const MeshData mesh = must(read_mesh(*model, index));
        if (!mesh.drawn || mesh.body_choice != 0) continue;  // Only what is shown by default.
        for (const Submesh& submesh : mesh.submeshes) {
            if (submesh.lod == 0) add_surface(mesh, submesh.indices, materials[submesh.materials[0]]);
        }
    }
    const BakedClip hover = must(bake_clip(*model, model->find_clip("hover").value(), {.rate = 30.0F}));

    std::printf("%zu triangles, and a clip of %zu keys\n", triangles, hover.times.size());
}
