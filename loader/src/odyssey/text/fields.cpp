// The keywords of each kind of geometry node.
#include "odyssey/text/slips.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::odyssey::text {
namespace {

constexpr std::pair<std::string_view, std::uint32_t> emitter_flags[] = {
    {"p2p", emitter_flag::point_to_point},
    {"p2p_sel", emitter_flag::bezier},
    {"affectedbywind", emitter_flag::wind},
    {"m_istinted", emitter_flag::tinted},
    {"bounce", emitter_flag::bounce},
    {"inherit", emitter_flag::inherit},
    {"inheritvel", emitter_flag::inherit_velocity},
    {"inherit_local", emitter_flag::inherit_local},
    {"splat", emitter_flag::splat},
    {"inherit_part", emitter_flag::inherit_part},
    {"depth_texture", emitter_flag::depth_texture},
    {"emitterflag13", emitter_flag::random_frames},
};

bool read_light(Reader& in, LightDesc& light) {
    const auto number = [&] { return in.number(0); };
    return in.field("lightpriority", light.priority) || in.field("ambientonly", light.ambient_only) ||
           in.field("ndynamictype", light.dynamic_type) || in.field("isdynamic", light.dynamic_type) ||
           in.field("affectdynamic", light.affects_dynamic) || in.field("shadow", light.shadow) ||
           in.field("generateflare", light.generate_flare) || in.field("flare", light.generate_flare) ||
           in.field("fadinglight", light.fading) || in.field("flareradius", light.flare_radius) ||
           in.list("texturenames", light.flare_textures, [&] { return std::string{in.word(0)}; }) ||
           in.list("flaresizes", light.flare_sizes, number) ||
           in.list("flarepositions", light.flare_positions, number) ||
           in.list("flarecolorshifts", light.flare_colour_shifts, [&] { return in.vec3(0); });
}

bool read_emitter_flag(Reader& in, std::uint32_t& flags) {
    for (const auto& [keyword, flag] : emitter_flags) {
        bool set = false;
        if (!in.field(keyword, set)) continue;
        if (set) flags |= flag;
        return true;
    }
    std::int32_t random = 0;
    if (!in.field("random", random)) return false;
    if ((random & 1) != 0) flags |= emitter_flag::random_first_frame;
    if ((random & 2) != 0) flags |= emitter_flag::random_frames;
    return true;
}

bool read_emitter(Reader& in, EmitterDesc& emitter) {
    return in.field("deadspace", emitter.dead_space) || in.field("blastradius", emitter.blast_radius) ||
           in.field("blastlength", emitter.blast_length) || in.field("numbranches", emitter.branch_count) ||
           in.field("controlptsmoothing", emitter.control_point_smoothing) || in.field("xgrid", emitter.grid_x) ||
           in.field("ygrid", emitter.grid_y) || in.field("spawntype", emitter.spawn_type) ||
           in.field("update", emitter.update) || in.field("render", emitter.render) ||
           in.field("blend", emitter.blend) || in.field("texture", emitter.texture) ||
           in.field("chunkname", emitter.chunk_model) || in.field("twosidedtex", emitter.two_sided) ||
           in.field("loop", emitter.loop) || in.field("renderorder", emitter.render_order) ||
           in.field("m_bframeblending", emitter.frame_blending) ||
           in.field("m_sdepthtexturename", emitter.depth_texture) || read_emitter_flag(in, emitter.flags);
}

bool read_material(Reader& in, MeshDesc& mesh, TextMesh& lists) {
    return in.field("bitmap", mesh.texture) || in.field("bitmap2", mesh.lightmap) ||
           in.field("lightmap", mesh.lightmap) || in.field("texture0", lists.texture0) ||
           in.field("texture1", lists.texture1) || in.field("diffuse", mesh.diffuse) ||
           in.field("ambient", mesh.ambient) || in.field("render", mesh.render) || in.field("shadow", mesh.shadow) ||
           in.field("transparencyhint", mesh.transparency_hint) || in.field("beaming", mesh.beaming) ||
           in.field("rotatetexture", mesh.rotate_texture) || in.field("lightmapped", *mesh.lightmapped) ||
           in.field("m_bisbackgroundgeometry", mesh.background) ||
           in.field("m_blsbackgroundgeometry", mesh.background) || in.field("tangentspace", lists.tangent_space) ||
           in.field("dirt_enabled", mesh.dirt) || in.field("dirt_texture", mesh.dirt_texture) ||
           in.field("dirt_worldspace", mesh.dirt_coordinate_space) ||
           in.field("hologram_donotdraw", mesh.hide_in_holograms);
}

/// Until `animateuv` is set the rest is junk that a decompiler copied, and may not even be numbers.
bool read_uv_animation(Reader& in, MeshDesc& mesh) {
    return in.field("animateuv", mesh.animate_uv) ||
           (mesh.animate_uv &&
            (in.field("uvdirectionx", mesh.uv_direction.x) || in.field("uvdirectiony", mesh.uv_direction.y) ||
             in.field("uvjitter", mesh.uv_jitter) || in.field("uvjitterspeed", mesh.uv_jitter_speed)));
}

Corners corners(const Reader& in, std::size_t first) {
    const auto index = [&](std::size_t word) { return static_cast<std::uint32_t>(in.integer(word)); };
    return {index(first), index(first + 1), index(first + 2)};
}

TextFace read_face(const Reader& in, TextMesh& lists) {
    const bool has_lightmap_corners = in.word_count() >= 11;  // MDLOps puts them before the material.
    TextFace face{.verts = corners(in, 0), .smoothing = static_cast<std::uint32_t>(in.integer(3)), .line = in.line()};
    face.tverts = corners(in, 4);
    if (has_lightmap_corners) lists.texindices[1].push_back(corners(in, 7));
    face.material = static_cast<std::int32_t>(in.integer(has_lightmap_corners ? 10 : 7));
    return face;
}

TextWeights read_weights(Reader& in) {
    TextWeights row;
    for (std::size_t i = 0; i < 4 && 2 * i < in.word_count(); ++i) {
        row.bones[i] = in.name(2 * i, "a bone's name");
        row.weights[i] = in.number(2 * i + 1);
    }
    if (in.word_count() >= 10)
        in.warn(detail::Rule::text_extra_weights, "a vertex has four bones at most; the rest are ignored");
    else
        check_weights(in, row);
    return row;
}

bool read_lists(Reader& in, TextMesh& lists) {
    const auto vec3 = [&] { return in.vec3(0); };
    const auto uv = [&] { return in.vec2(0); };
    const auto indices = [&] { return corners(in, 0); };
    return in.list("verts", lists.verts, vec3) || in.list("colors", lists.colours, vec3) ||
           in.list("faces", lists.faces, [&] { return read_face(in, lists); }) ||
           in.list("tverts", lists.tverts[0], uv) || in.list("tverts1", lists.tverts[1], uv) ||
           in.list("tverts2", lists.tverts[2], uv) || in.list("tverts3", lists.tverts[3], uv) ||
           in.list("texindices1", lists.texindices[1], indices) ||
           in.list("texindices2", lists.texindices[2], indices) ||
           in.list("texindices3", lists.texindices[3], indices) ||
           in.list("constraints", lists.constraints, [&] { return in.number(0); }) ||
           in.list("weights", lists.weights, [&] { return read_weights(in); }) ||
           in.field("bmin", lists.least_box.min) || in.field("bmax", lists.least_box.max);
}

/// The rows have no count and no end: the tree is over when every branch has its two children.
void read_boxes(Reader& in, std::vector<BoxDesc>& boxes) {
    const int opened = in.line();
    boxes.clear();
    std::size_t wanted = 1;
    for (std::size_t first = 1; wanted > 0; first = 0) {
        if (first == 1 && in.word_count() < 7) continue;
        if (first == 0 && !(in.next() && in.is_number(0))) break;
        BoxDesc& box = boxes.emplace_back();
        box.min = in.vec3(first);
        box.max = in.vec3(first + 3);
        box.face = static_cast<std::int32_t>(in.integer(first + 6));
        if (in.is_number(first + 7)) box.split_plane = static_cast<std::int32_t>(in.integer(first + 7));
        wanted = box.face == -1 ? wanted + 1 : wanted - 1;
    }
    if (wanted == 0) return;
    if (in.word_count() > 0) in.put_back();
    if (!boxes.empty())
        in.warn(detail::Rule::text_box_tree, "the aabb tree is incomplete, so a new one is built", opened);
    boxes.clear();
}

bool read_mesh(Reader& in, NodeType type, MeshDesc& mesh, TextMesh& lists) {
    if (type == NodeType::aabb && in.is("aabb")) {
        read_boxes(in, mesh.boxes);
        return true;
    }
    if (read_frames(in, lists.frames)) return true;
    if (in.is("animverts") || in.is("animtverts"))
        in.warn(detail::Rule::text_frames, "as in the game, a mesh's frames are not built");
    return read_material(in, mesh, lists) || read_uv_animation(in, mesh) || read_lists(in, lists) ||
           in.field("displacement", mesh.dangly.displacement) || in.field("tightness", mesh.dangly.tightness) ||
           in.field("period", mesh.dangly.period) || in.field("sampleperiod", mesh.frames.sample_period);
}

}  // namespace

void correct_modes(EmitterDesc& emitter) {
    for (const std::string_view spelling :
         {"Fountain", "Single", "Explosion", "Lightning", "Normal", "Linked", "Motion_Blur", "Billboard_to_Local_Z",
          "Billboard_to_World_Z", "Aligned_to_World_Z", "Aligned_to_Particle_Dir", "Lighten", "Punch-Through",
          "PunchThrough"}) {
        for (std::string* const mode : {&emitter.update, &emitter.render, &emitter.blend}) {
            if (same_name(*mode, spelling)) *mode = spelling;
        }
    }
}

bool read_frames(Reader& in, TextFrames& frames) {
    return in.is_decompiled() && (in.list("animverts", frames.positions, [&] { return in.vec3(0); }) ||
                                  in.list("animtverts", frames.uvs, [&] { return in.vec2(0); }));
}

bool read_node_field(Reader& in, NodeDesc& node, TextMesh& mesh) {
    if (is_mesh(node.type)) return read_mesh(in, node.type, node.mesh, mesh);
    if (node.type == NodeType::light) return read_light(in, node.light);
    if (node.type == NodeType::emitter) return read_emitter(in, node.emitter);
    return node.type == NodeType::reference &&
           (in.field("refmodel", node.reference.model) || in.field("reattachable", node.reference.reattachable));
}

}  // namespace mdlrt::odyssey::text
