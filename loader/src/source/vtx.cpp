#include "source/vtx.hpp"

#include "source/file_checker.hpp"
#include "source/reading.hpp"
#include "source/scans.hpp"

namespace mdlrt::source {
namespace {

class VtxChecker : FileChecker {
public:
    VtxChecker(std::string_view origin, std::span<const std::byte> vtx, const Header& mdl)
        : FileChecker(origin, vtx, sizeof(vtx::Header)), header_(*at_offset<vtx::Header>(vtx.data(), 0)), mdl_(mdl) {}

    void check_header() {
        if (header_.version != vtx_version) {
            refuse(ErrorCode::unsupported, &header_.version, "header.version",
                   fmt::format("version {}; only {} is supported", header_.version.get(), vtx_version));
        }
        if (header_.checksum != mdl_.checksum) {
            refuse(ErrorCode::mismatch, &header_.checksum, "header.checksum",
                   describe_checksums(header_.checksum, mdl_.checksum));
        }
        index(header_.lod_count, max_lods + 1, "header.lod_count", 1);
        if (!header_.replacement_lists) return;
        for (const auto& list : array(header_.replacement_lists, header_.lod_count, "header.replacement_lists")) {
            for (const vtx::Replacement& replacement : table(list.replacements, "lod.replacements"))
                text(replacement.name, "replacement.name");
        }
    }

    /// Compilers write all strip groups in one run and the strips straight after, which gives away a group's size.
    std::optional<std::size_t> padding_from_layout() {
        std::int64_t groups = 0;
        const vtx::StripGroup* first = nullptr;
        for_each_mesh([&](const vtx::Mesh& mesh, const Mesh*) {
            const auto own = table(mesh.groups, sizeof(vtx::StripGroup), "mesh.strip_groups");
            if (first == nullptr && !own.empty()) first = &own[0];
            groups += static_cast<std::int64_t>(own.size());
        });
        for (const std::size_t padding : {std::size_t{0}, vtx::long_form_bytes}) {
            const auto group_size = static_cast<std::int64_t>(sizeof(vtx::StripGroup) + padding);
            if (first == nullptr || first->strips.offset == groups * group_size) return padding;
        }
        return std::nullopt;
    }

    /// Returns whether the strips of every group cover its indices exactly.
    bool check_groups(std::size_t padding) {
        bool tiled = true;
        for_each_mesh([&](const vtx::Mesh& mesh, const Mesh* vertices_of) {
            for (const auto& group : table(mesh.groups, sizeof(vtx::StripGroup) + padding, "mesh.strip_groups")) {
                check_indices(group, vertices_of);
                tiled &= check_strips(group, padding);
            }
        });
        return tiled;
    }

private:
    template <class T, int At>
    std::span<const T> mirror(const Table<T, At>& link, std::size_t expected, const char* field) {
        if (link.size() != expected) {
            refuse(ErrorCode::mismatch, &link, field,
                   fmt::format("has a count of {}, and should have {}", link.count.get(), expected));
        }
        return table(link, field);
    }

    /// Pairs each mesh of each LOD with the .mdl's, or with null if the root LOD has dropped its vertices.
    template <class Visit>
    void for_each_mesh(Visit&& visit) {
        const BodyPart* part = mdl_.body_parts().data();
        for (const vtx::BodyPart& vtx_part : mirror(header_.body_parts, mdl_.body_parts.size(), "header.body_parts")) {
            const auto models = part++->models();
            const Submodel* model = models.data();
            for (const vtx::Model& vtx_model : mirror(vtx_part.models, models.size(), "body_part.models")) {
                const auto meshes = model++->meshes();
                const auto lods = mirror(vtx_model.lods, header_.lod_count, "model.lods");
                for (std::size_t lod = 0; lod < lods.size(); ++lod) {
                    const auto vtx_meshes = mirror(lods[lod].meshes, meshes.size(), "lod.meshes");
                    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
                        visit(vtx_meshes[mesh], lod >= mdl_.root_lod ? &meshes[mesh] : nullptr);
                }
            }
        }
    }

    void check_indices(const vtx::StripGroup& group, const Mesh* mesh) {
        const auto vertices = table(group.vertices, "strip_group.vertices");
        const auto indices = table(group.indices, "strip_group.indices");
        // The slow loops run only to find what a scan has already seen.
        if (mesh != nullptr && largest_mesh_vertex(vertices) >= static_cast<unsigned>(mesh->vertex_count)) {
            for (const vtx::Vertex& vertex : vertices)
                index(vertex.mesh_vertex, mesh->vertex_count, "strip_group.vertex");
        }
        if (largest_index(indices) >= vertices.size()) {
            for (const U16& corner : indices)
                index(corner, vertices.size(), "strip_group.index");
        }
    }

    bool check_strips(const vtx::StripGroup& group, std::size_t padding) {
        std::int64_t covered = 0;
        bool in_order = true;
        for (const vtx::Strip& strip : table(group.strips, sizeof(vtx::Strip) + padding, "strip_group.strips")) {
            subrange(strip.first_index, strip.index_count, group.indices.size(), "strip.indices");
            in_order &= strip.first_index == covered;
            covered += strip.index_count;
            if (covered > group.indices.count)
                refuse(ErrorCode::overlap, &strip, "strip.indices", "the strips use more indices than their group has");
        }
        return in_order && covered == group.indices.count;
    }

    const vtx::Header& header_;
    const Header& mdl_;
};

bool tiles(VtxChecker checker, std::size_t padding) {
    try {
        return checker.check_groups(padding);
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

std::size_t check_vtx(std::string_view origin, std::span<const std::byte> vtx, const Header& mdl) {
    VtxChecker checker{origin, vtx, mdl};
    checker.check_header();
    std::optional<std::size_t> padding = VtxChecker{checker}.padding_from_layout();
    if (!padding) {
        const std::size_t usual = mdl.version >= 49 ? vtx::long_form_bytes : 0, other = vtx::long_form_bytes - usual;
        padding = !tiles(checker, usual) && tiles(checker, other) ? other : usual;
    }
    checker.check_groups(*padding);
    return *padding;
}

}  // namespace mdlrt::source
