// Edits a resident .mdl in place, as the engine does on loading, so that later code reads every version alike.
#include "source/mdl.hpp"

#include <mdlrt/internal/rules.hpp>

#include "source/file_checker.hpp"

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

/// Links yield const records, but this block is still ours to write.
template <class Record>
Record& writable(const Record& record) {
    return const_cast<Record&>(record);
}

/// Sections before version 46 have another layout. Like the engine, we keep one frame of nothing.
void drop_old_sections(Animation& animation) {
    auto* const bytes = reinterpret_cast<std::byte*>(&animation);
    std::fill(bytes + offsetof(Animation, frame_count), bytes + sizeof animation, std::byte{});
    animation.frame_count = 1;
    animation.data.block = -1;
}

/// Returns how many animations were lost.
int convert_animations(FileChecker& file, const Header& header) {
    const int version = header.version;
    int lost = 0;
    for (const Animation& stored : file.table(header.animations, "header.animations")) {
        Animation& animation = writable(stored);
        if (version < 46 && animation.section_frames != 0) {
            drop_old_sections(animation);
            ++lost;
        }
        if (version < 48) {
            animation.zero_frames_offset = 0;
            animation.zero_frame_span = 0;
        }
        animation.ik_zero_frames_offset = 0;
        animation.flags = animation.flags & ~clip_flag::frame_animation;
    }
    return lost;
}

/// Some compilers count a hitbox's name from the start of the file. It is then empty anyway.
void drop_stray_hitbox_names(FileChecker& file, const Header& header) {
    for (const HitboxSet& set : file.table(header.hitbox_sets, "header.hitbox_sets")) {
        for (const Hitbox& hitbox : file.table(set.hitboxes, "hitbox_set.hitboxes")) {
            if (hitbox.name && !file.is_text(hitbox.name)) writable(hitbox).name.offset = 0;
        }
    }
}

}  // namespace

void convert_mdl(std::string_view origin, std::span<std::byte> mdl, const LoadOptions& options) {
    FileChecker file{origin, mdl, sizeof(Header)};
    Header& header = *reinterpret_cast<Header*>(mdl.data());
    if (header.version < 47) header.unused4 = 0;
    if (header.version < 48) {
        for (const Sequence& sequence : file.table(header.sequences, "header.sequences"))
            writable(sequence).modifier_count = 0;
    }
    if (const int lost = header.version < 49 ? convert_animations(file, header) : 0) {
        detail::warn(options.on_warning, detail::Rule::obsolete_sections, origin,
                     fmt::format("animations in version {} sections, which the game also drops: {}",
                                 header.version.get(), lost));
    }
    drop_stray_hitbox_names(file, header);
}

std::uint64_t apply_root_lod(std::string_view origin, std::span<std::byte> mdl, int lod) {
    FileChecker file{origin, mdl, sizeof(Header)};
    const auto narrow = [](std::uint64_t value) { return static_cast<std::int32_t>(value); };  // Checked later.
    std::uint64_t total = 0;
    for (const BodyPart& part : file.table(at_offset<Header>(mdl.data(), 0)->body_parts, "header.body_parts")) {
        const std::uint64_t models = file.count(part.model_count, "body_part.models");
        for (const Submodel& model : file.array(part.model_list, models, "body_part.models")) {
            const std::uint64_t first = total;
            for (const Mesh& mesh : file.table(model.meshes, "model.meshes")) {
                const std::uint64_t count = file.count(mesh.lod_vertex_counts[lod], "mesh.lod_vertex_counts");
                writable(mesh).vertex_count = narrow(count);
                writable(mesh).first_vertex = narrow(total - first);
                total += count;
            }
            writable(model).vertex_count = narrow(total - first);
            writable(model).vertex_bytes = narrow(first * sizeof(Vertex));
            writable(model).tangent_bytes = narrow(first * sizeof(Tangent));
        }
    }
    return total;
}

}  // namespace mdlrt::source
