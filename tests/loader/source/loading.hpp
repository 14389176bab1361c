// What the tests of Source's load path share.
#pragma once

#include "support/results.hpp"
#include "support/source_shapes.hpp"

#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::test {

inline Result<source::Image> load(const convert::SourceFiles& files, const LoadOptions& options = {}) {
    static const Arena arena = must(Arena::create({.capacity = 16 << 20}));
    return source::Image::load(arena, "fixture.mdl", files.mdl, files.vvd, files.vtx, options);
}

inline source::Image loaded(const convert::SourceModel& model, const LoadOptions& options = {}) {
    return must(load(convert::write_source(model), options));
}

/// To damage a file through its own links.
template <class Record>
Record& edit(const Record& record) {
    return const_cast<Record&>(record);
}

template <class Header>
Header& header_of(Bytes& file) {
    return *reinterpret_cast<Header*>(file.data());
}

/// The position of every corner of one model at one LOD.
inline std::vector<glm::vec3> corners_of(const source::Image& image, std::size_t part, std::size_t number, int lod) {
    const source::Submodel& model = image.header().body_parts()[part].models()[number];
    const source::Mesh* mesh = model.meshes().data();
    std::vector<glm::vec3> positions;
    for (const source::vtx::Mesh& triangles : image.lod_meshes(part, number, lod)) {
        std::vector<std::uint32_t> corners;
        image.append_triangles(triangles, corners);
        for (const std::uint32_t corner : corners)
            positions.push_back(image.vertices(model)[mesh->first_vertex + corner].position);
        ++mesh;
    }
    return positions;
}

inline std::vector<glm::vec3> corners_of(const convert::SubmodelDesc& model, std::size_t lod) {
    std::vector<glm::vec3> positions;
    for (const convert::MeshDesc& mesh : model.meshes) {
        for (const std::uint16_t corner : mesh.lods[std::min(lod, mesh.lods.size() - 1)])
            positions.push_back(mesh.vertices[corner].position);
    }
    return positions;
}

}  // namespace mdlrt::test
