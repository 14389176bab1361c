/// The records of a Source studio model, versions 44 to 49. These structs are both the file and the loaded model,
/// and are safe to read from any thread for as long as their `Image` lives.
///
/// Unless a comment says "unchecked" or a name says "unused", loading guarantees that:
/// - every table and text lies inside its file, and no text is longer than `max_name_length`;
/// - every number that names a bone, attachment, sequence, node, material, flex weight, flex controller or vertex
///   is in range, and there are at most `max_bones` bones;
/// - the tables of all records together, weight lists aside, are at most four times the file, however they are shared.
/// Floats and flags are never checked, and any table may be empty.
#pragma once

#include <mdlrt/loader/source/animation_layout.hpp>
#include <mdlrt/loader/source/mesh_layout.hpp>

namespace mdlrt::source {

inline constexpr std::size_t max_name_length = 1023;

namespace header_flag {
inline constexpr std::uint32_t generated_hitboxes = 0x1, uses_cube_map = 0x2, force_opaque = 0x4,
                               translucent_two_pass = 0x8, static_prop = 0x10, uses_frame_buffer = 0x20,
                               has_shadow_lod = 0x40, uses_bump_maps = 0x80, shadow_lod_materials = 0x100,
                               obsolete = 0x200, no_forced_fade = 0x800, phoneme_cross_fade = 0x1000,
                               constant_directional_light = 0x2000, flexes_converted = 0x4000, preview_build = 0x8000,
                               ambient_boost = 0x10000, casts_no_shadows = 0x20000, casts_texture_shadows = 0x40000,
                               subdivision_surface = 0x80000, no_animation_events = 0x100000, has_flex_scale = 0x200000;
}

struct SecondHeader {
    I32 source_transform_count;
    I32 source_transforms_offset;  ///< From the start of the file: see `Header::source_transforms`.
    I32 illumination_attachment;   ///< From 1; 0 is none. Unchecked.
    F32 max_eye_deflection;        ///< A cosine; 0 means that of 30 degrees.
    Offset<LinearBones, 16> linear_bones;
    Text<20> name;
    Table<BoneFlexDriver, 24> flex_drivers;
    I32 unused[56];
};

struct Header {
    Chars<4> id;
    I32 version;  ///< As in the file, though older records have been converted.
    I32 checksum;
    Chars<64> short_name;
    I32 length;
    Vec3 eye_position, illumination_position;
    Vec3 hull_min, hull_max, view_min, view_max;
    U32 flags;  ///< As in the file.
    Table<Bone, 156> bones;
    Table<BoneController, 164> bone_controllers;
    Table<HitboxSet, 172> hitbox_sets;
    Table<Animation, 180> animations;
    Table<Sequence, 188> sequences;
    I32 unused_index_versions[2];
    Table<MaterialName, 204> materials;
    Table<I32, 212> material_folders;  ///< See `material_folder`.
    I32 skin_columns, skin_count;
    Offset<I16, 228> skin_table;
    Table<BodyPart, 232> body_parts;
    Table<Attachment, 240> attachments;
    I32 node_count;
    Offset<U8, 252> transition_table;
    Offset<I32, 256> node_names;  ///< See `node_name`.
    Table<Name, 260> flex_weights;
    Table<FlexController, 268> flex_controllers;
    Table<FlexRule, 276> flex_rules;
    Table<IkChain, 284> ik_chains;
    Table<Mouth, 292> mouths;
    Table<PoseParameter, 300> pose_parameters;
    Text<308> surface_property;
    SizedText<312> key_values;
    Table<IkLock, 320> autoplay_locks;
    F32 mass;
    U32 contents;
    Table<Include, 336> includes;
    U32 unused_virtual_model;                     ///< Cleared by loading.
    Text<348> animation_file;                     ///< As "models/antlion.ani", in any case and with either slash.
    Table<AnimationBlock, 352> animation_blocks;  ///< Their ranges are checked by `Image::load_block`.
    U32 unused_block_model;                       ///< Cleared by loading.
    I32 unused_bone_order;
    Ptr32<vvd::Header> vertex_file;  ///< Set by loading; both are null in a skeleton.
    Ptr32<vtx::Header> index_file;
    U8 directional_light;
    U8 root_lod;  ///< Set by loading.
    U8 allowed_root_lods;
    U8 padding;
    I32 unused4;
    Table<FlexSlider, 384> flex_sliders;
    F32 flex_scale;  ///< With `header_flag::has_flex_scale`.
    I32 unused3;
    Offset<SecondHeader, 400> second;
    I32 unused2;

    /// The second header's long name if there is one. Either is the compiler's, and often not the file's.
    [[nodiscard]] std::string_view name() const noexcept {
        return second && second()->name ? second()->name() : short_name.get();
    }
    /// One for each of this file's bones; empty if the sequence has no list.
    [[nodiscard]] std::span<const F32> weights(const Sequence& sequence) const noexcept {
        return sequence.weight_list(bones.size());
    }
    /// The material of each skin column. `family` is below `skin_count`.
    [[nodiscard]] std::span<const I16> skin(std::size_t family) const noexcept {
        const std::size_t columns = static_cast<std::uint32_t>(skin_columns);
        return skin_table((family + 1) * columns).last(columns);
    }
    /// `index` is below `material_folders.size()`.
    [[nodiscard]] std::string_view material_folder(std::size_t index) const noexcept {
        return text_at(material_folders()[index]);
    }
    /// The next node on the way from one to another, or 0, is at `(from - 1) * node_count + (to - 1)`.
    [[nodiscard]] std::span<const U8> transitions() const noexcept {
        return transition_table(static_cast<std::size_t>(node_count) * static_cast<std::size_t>(node_count));
    }
    /// `index` counts from 0, and is below `node_count`.
    [[nodiscard]] std::string_view node_name(std::size_t index) const noexcept { return text_at(node_names()[index]); }
    [[nodiscard]] std::span<const BoneFlexDriver> flex_drivers() const noexcept {
        return second ? second()->flex_drivers() : std::span<const BoneFlexDriver>{};
    }
    [[nodiscard]] std::span<const SourceBoneTransform> source_transforms() const noexcept {
        if (!second || second()->source_transform_count == 0) return {};
        return {at_offset<SourceBoneTransform>(this, second()->source_transforms_offset),
                static_cast<std::uint32_t>(second()->source_transform_count)};
    }

private:
    [[nodiscard]] std::string_view text_at(std::int32_t offset) const noexcept {
        return offset != 0 ? at_offset<char>(this, offset) : "";
    }
};

}  // namespace mdlrt::source
