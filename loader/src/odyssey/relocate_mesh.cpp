#include "odyssey/relocate.hpp"

#include <mdlrt/internal/simd.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

// The sizes in bytes of a vertex's attributes.
constexpr std::uint32_t vec2 = 2 * sizeof(F32), vec3 = 3 * sizeof(F32), vec4 = 4 * sizeof(F32);

// Indices are checked eight at a time, with no branch. SSE2 has no unsigned comparison, but it can subtract down to 0:
// taking the last valid index from each leaves something only of those that are too large. What is left is gathered
// with `|` and tested once.
using Shorts = simd::Vector<std::uint16_t>;

Shorts excess(const void* indices, Shorts last) {
    return simd::excess(simd::load_bytes<std::uint16_t>(indices), last);
}

bool all_below(std::span<const U16> indices, std::uint16_t count) {
    if (count == 0 || indices.size() < Shorts::size)
        return std::all_of(indices.begin(), indices.end(), [&](std::uint16_t index) { return index < count; });
    const Shorts last(static_cast<std::uint16_t>(count - 1));
    // The last eight may overlap those before, which saves a loop for the remainder.
    Shorts over = excess(&indices[indices.size() - Shorts::size], last);
    for (std::size_t at = 0; at + Shorts::size < indices.size(); at += Shorts::size)
        over |= excess(&indices[at], last);
    return simd::all(over == Shorts(0));
}

bool all_below(std::span<const Face> faces, std::uint16_t count) {
    if (count == 0) return faces.empty();
    // The corners are the last three of the eight lanes that end a face.
    static_assert(offsetof(Face, material) + sizeof(Shorts) == sizeof(Face));
    constexpr std::uint16_t any = UINT16_MAX;
    const auto top = static_cast<std::uint16_t>(count - 1);
    const Shorts last{any, any, any, any, any, top, top, top};
    Shorts over(0);
    for (const Face& face : faces)
        over |= excess(&face.material, last);
    return simd::all(over == Shorts(0));
}

/// The slow way, to say where.
void blame_index(const Blob& blob, const char* name, std::span<const U16> indices, std::uint16_t count) {
    for (const U16& index : indices) {
        if (index >= count) blob.refuse_index({name, &index}, index, count);
    }
}

void relocate_triangles(Blob& blob, MeshNode& mesh) {
    const std::uint16_t vertices = mesh.vertex_count;
    const std::span<const Face> faces = blob.relocate_checked(mesh.faces, "mesh.faces");
    if (!all_below(faces, vertices)) {
        for (const Face& face : faces)
            blame_index(blob, "face.vertices", face.vertices, vertices);
    }

    const std::span<const U32> counts = blob.relocate_checked(mesh.index_counts, "mesh.index_counts");
    const std::span<const U32> offsets = blob.relocate_checked(mesh.index_offsets, "mesh.index_offsets");
    if (counts.size() < offsets.size()) {
        blob.refuse(ErrorCode::malformed, {"mesh.index_counts", &mesh.index_counts},
                    fmt::format("its length is {}, and that of the index lists {}", counts.size(), offsets.size()));
    }
    for (std::size_t list = 0; list < offsets.size(); ++list) {
        const std::uint32_t count = counts[list];
        if (count == 0) continue;
        const std::span indices{blob.checked<U16>(offsets[list], count, {"mesh.index_offsets", &offsets[list]}), count};
        if (!all_below(indices, vertices)) blame_index(blob, "mesh.indices", indices, vertices);
    }

    blob.relocate_bounded(mesh.index_handles, "mesh.index_handles");
    blob.relocate_bounded(mesh.compiler_triangles, "mesh.compiler_triangles");
    for (Ptr32<std::byte>& list : blob.relocate_owned(mesh.compiler_index_lists, "mesh.compiler_index_lists"))
        blob.relocate_bounded(list, 0, "mesh.compiler_index_lists");
}

/// An attribute that is said to be there must fit its row. One that is not is left out by `row_offset`.
void check_attribute(const Blob& blob, const MeshNode& mesh, const char* name, const I32& stored, std::uint32_t size) {
    if (stored < 0 || std::uint64_t{size} + static_cast<std::uint32_t>(stored) <= mesh.row_size) return;
    blob.refuse(ErrorCode::out_of_bounds, {name, &stored},
                fmt::format("{} bytes at {} leave a row of {}", size, stored.get(), mesh.row_size.get()));
}

void check_rows(const Relocation& job, const MeshNode& mesh, const MeshTail& tail) {
    if (mesh.vertex_count == 0 || mesh.row_size == 0) return;
    const std::uint64_t end = tail.first_row + std::uint64_t{mesh.vertex_count} * mesh.row_size;
    if (end > job.vertex_data.size()) {
        job.blob.refuse(ErrorCode::out_of_bounds, {"mesh.first_row", &tail.first_row},
                        fmt::format("its rows end at {}, and the MDX has {} bytes", end, job.vertex_data.size()));
    }
    const auto check = [&](std::uint32_t flag, const I32& stored, std::uint32_t size) {
        if ((mesh.row_flags & flag) != 0) check_attribute(job.blob, mesh, "mesh.row_offsets", stored, size);
    };
    check(row_flag::position, mesh.row_offsets.position, vec3);
    check(row_flag::normal, mesh.row_offsets.normal, vec3);
    check(row_flag::uv0, mesh.row_offsets.uv[0], vec2);
    check(row_flag::uv1, mesh.row_offsets.uv[1], vec2);
    check(row_flag::tangent_basis, mesh.row_offsets.tangent_basis, 3 * vec3);
}

void relocate_skin(Blob& blob, const MeshNode& mesh, SkinFields& skin) {
    if (mesh.vertex_count > 0 && mesh.row_size > 0) {
        check_attribute(blob, mesh, "skin.weights_offset", skin.weights_offset, vec4);
        check_attribute(blob, mesh, "skin.slots_offset", skin.slots_offset, vec4);
    }
    blob.relocate_bounded(skin.bone_map, "skin.bone_map");
    blob.relocate_bounded(skin.bind_rotations, "skin.bind_rotations");
    blob.relocate_bounded(skin.bind_translations, "skin.bind_translations");
    blob.relocate_bounded(skin.unused, "skin.unused");
    if (std::min(skin.bind_rotations.size(), skin.bind_translations.size()) < skin.bone_map.size())
        blob.refuse(ErrorCode::malformed, {"skin.bone_map", &skin.bone_map}, "is longer than the skin's bind tables");
}

void relocate_dangly(Blob& blob, const MeshNode& mesh, DanglyFields& dangly) {
    blob.relocate_bounded(dangly.constraints, "dangly.constraints");
    if (mesh.vertex_count > 0) blob.relocate_bounded(dangly.rest_positions, mesh.vertex_count, "dangly.rest_positions");
}

void relocate_anim_mesh(Blob& blob, const MeshNode& mesh, AnimMeshFields& animated) {
    blob.relocate_bounded(animated.compiler_positions, "animmesh.compiler_positions");
    blob.relocate_bounded(animated.compiler_uvs, "animmesh.compiler_uvs");
    blob.relocate_bounded(animated.compiler_normals, "animmesh.compiler_normals");
    const auto relocate_frames = [&](auto& slot, std::uint64_t frames, const char* name) {
        if (frames == 0) return slot.set(nullptr);
        blob.relocate_bounded(slot, frames * mesh.vertex_count, name);
    };
    relocate_frames(animated.positions, animated.position_frames, "animmesh.positions");
    relocate_frames(animated.uvs, animated.uv_frames, "animmesh.uvs");
}

void relocate_box(Relocation& job, Ptr32<AabbBox>& slot, std::size_t faces, int depth) {
    const Field field{"aabb.box", &slot};
    job.check_depth(depth, field);
    AabbBox& box = *job.blob.owned<AabbBox>(slot.word, 1, field);
    slot.set(&box);
    if (box.face != -1 && static_cast<std::uint32_t>(box.face) >= faces) [[unlikely]]
        job.blob.refuse_index({"aabb.box.face", &box.face}, box.face, faces);
    if (box.left) relocate_box(job, box.left, faces, depth + 1);
    if (box.right) relocate_box(job, box.right, faces, depth + 1);
}

void relocate_aabb(Relocation& job, const MeshNode& mesh, AabbFields& aabb) {
    if (aabb.root) return relocate_box(job, aabb.root, mesh.faces.size(), 1);
    job.blob.relocate_bounded(aabb.root, 0, "aabb.root");
}

void relocate_saber(Blob& blob, const MeshNode& mesh, SaberFields& saber) {
    blob.relocate_bounded(saber.positions, mesh.vertex_count, "saber.positions");
    blob.relocate_bounded(saber.uvs, mesh.vertex_count, "saber.uvs");
    blob.relocate_bounded(saber.normals, mesh.vertex_count, "saber.normals");
    saber.buffer_handles[0] = saber.buffer_handles[1] = 0;
}

}  // namespace

std::int32_t row_offset(const MeshNode& mesh, const I32& stored, std::uint32_t size) {
    // One exporter writes no flags, and 0 for each attribute that is absent.
    const bool unset = stored == 0 && &stored != &mesh.row_offsets.position && mesh.row_flags == 0;
    const bool fits = stored >= 0 && std::uint64_t{size} + static_cast<std::uint32_t>(stored) <= mesh.row_size;
    return fits && !unset ? stored.get() : -1;
}

void relocate_mesh(Relocation& job, MeshNode& mesh, const char* name) {
    Blob& blob = job.blob;
    std::byte* const fields = reinterpret_cast<std::byte*>(&mesh) + mesh_header_size(job.game);
    auto& tail = *reinterpret_cast<MeshTail*>(fields - sizeof(MeshTail));

    mesh.function_addresses[0] = mesh.function_addresses[1] = 0;
    relocate_triangles(blob, mesh);
    check_rows(job, mesh, tail);
    if (mesh.vertex_count > 0 && tail.positions) {
        blob.relocate_bounded(tail.positions, mesh.vertex_count, "mesh.positions");
    } else {
        if (mesh.vertex_count > 0) job.warn_of_crash(name, "the mesh has no copy of its positions in the .mdl");
        tail.positions.set(nullptr);
    }
    if (mesh.index_handles.size() > mesh.index_offsets.size())
        job.warn_of_crash(name, "the mesh has more index buffers than index lists");

    switch (mesh.node.type.get()) {
    case NodeType::skin: return relocate_skin(blob, mesh, *reinterpret_cast<SkinFields*>(fields));
    case NodeType::dangly: return relocate_dangly(blob, mesh, *reinterpret_cast<DanglyFields*>(fields));
    case NodeType::anim_mesh: return relocate_anim_mesh(blob, mesh, *reinterpret_cast<AnimMeshFields*>(fields));
    case NodeType::aabb: return relocate_aabb(job, mesh, *reinterpret_cast<AabbFields*>(fields));
    case NodeType::saber: return relocate_saber(blob, mesh, *reinterpret_cast<SaberFields*>(fields));
    default: return;
    }
}

}  // namespace mdlrt::odyssey
