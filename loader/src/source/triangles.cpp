// The geometry of a loaded image, as callers read it.
#include <mdlrt/loader/source/image.hpp>

#include <cassert>

namespace mdlrt::source {
namespace {

enum class Topology { triangles, strip, quads };

Topology topology_of(const vtx::Strip& strip, bool long_form) {
    constexpr U8 quad_lists = 2 | 4;
    if ((strip.flags & vtx::Strip::triangle_list) != 0) return Topology::triangles;
    if (long_form) return (strip.flags & quad_lists) != 0 ? Topology::quads : Topology::triangles;
    return (strip.flags & vtx::Strip::triangle_strip) != 0 ? Topology::strip : Topology::triangles;
}

void append(Topology topology, std::span<const U16> indices, std::span<const vtx::Vertex> vertices,
            std::vector<std::uint32_t>& corners) {
    const auto triangle = [&](std::size_t a, std::size_t b, std::size_t c) {
        for (const std::size_t corner : {a, b, c})
            corners.push_back(vertices[indices[corner]].mesh_vertex);
    };
    switch (topology) {
    case Topology::triangles: {
        // Nearly every real mesh, so the list grows once.
        const std::span<const U16> whole = indices.first(indices.size() - indices.size() % 3);
        corners.resize(corners.size() + whole.size());
        std::transform(whole.begin(), whole.end(), corners.end() - std::ssize(whole),
                       [&](const U16& index) { return vertices[index].mesh_vertex.get(); });
        return;
    }
    case Topology::strip:
        for (std::size_t at = 0; at + 3 <= indices.size(); ++at) {
            const std::uint16_t a = indices[at], b = indices[at + 1], c = indices[at + 2];
            // A repeated corner only joins two strips. Every other triangle is stored the other way round.
            if (a != b && b != c && a != c) triangle(at + at % 2, at + 1 - at % 2, at + 2);
        }
        return;
    case Topology::quads:
        for (std::size_t at = 0; at + 4 <= indices.size(); at += 4) {
            triangle(at, at + 1, at + 2);
            triangle(at, at + 2, at + 3);
        }
        return;
    }
}

}  // namespace

std::span<const Vertex> Image::vertices(const Submodel& model) const noexcept {
    if (!has_geometry() || model.vertex_count == 0) return {};
    return vertices_.subspan(static_cast<std::size_t>(model.vertex_bytes) / sizeof(Vertex), model.vertex_count);
}

std::span<const vtx::Mesh> Image::lod_meshes(std::size_t part, std::size_t model, int lod) const noexcept {
    if (lod < header().root_lod || lod >= lod_count()) return {};
    assert(part < header().body_parts().size() && model < header().body_parts()[part].models().size());
    return header().index_file->body_parts()[part].models()[model].lods()[lod].meshes();
}

void Image::append_triangles(const vtx::Mesh& mesh, std::vector<std::uint32_t>& corners) const {
    for (const vtx::StripGroup& group : strip_groups(mesh)) {
        for (const vtx::Strip& strip : strips(group)) {
            if (strip.index_count == 0) continue;
            append(topology_of(strip, vtx_padding_ != 0), group.indices().subspan(strip.first_index, strip.index_count),
                   group.vertices(), corners);
        }
    }
}

}  // namespace mdlrt::source
