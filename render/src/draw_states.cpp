// An item's state is found in two ways. Its `batch_id` points to an earlier item that is probably alike, and comparing
// the two is quick. Failing that, the state is built and looked up by its bytes. Either way the id is never believed.
#include "draw_states.hpp"

#include <algorithm>
#include <cassert>

namespace mdlrt::detail::render {
namespace {

constexpr std::uint32_t empty_slot = ~std::uint32_t{0};
constexpr std::size_t fewest_slots = 256;  // A power of two, as the table's size must be.
/// Multiplying by this spreads any bits of an id over the top ones.
constexpr std::uint64_t golden_ratio_bits = 0x9E3779B97F4A7C15;
constexpr int id_bits = std::numeric_limits<std::uint64_t>::digits;
/// Where a blended caster's texture has no more alpha than this, light passes through.
constexpr float caster_cutoff = 0.5F;

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Never true of items whose states differ. Padding may make it false of others, which only costs time.
bool surely_alike(const DrawItem& a, const DrawItem& b) {
    return a.geometry == b.geometry && bytes_of(a.indices) == bytes_of(b.indices) && a.stream.count == b.stream.count &&
           a.palette.count == b.palette.count && bytes_of(a.layout) == bytes_of(b.layout) &&
           bytes_of(a.material) == bytes_of(b.material) && a.pass == b.pass && a.model == b.model;
}

/// What a `SurfaceView` needs of a material.
Material inspected(const Material& material, SurfaceView view) {
    Material plain{.shading = Shading::unlit, .two_sided = material.two_sided, .fog = false};
    if (view == SurfaceView::normal_map) {
        plain.normal_map = material.normal_map;
        plain.normal_frame = material.normal_frame;
        std::copy_n(material.uv_transform, std::size(plain.uv_transform), plain.uv_transform);
    }
    return plain;
}

bool changes_alpha(DetailBlend blend) {
    return blend == DetailBlend::fade || blend == DetailBlend::under || blend == DetailBlend::multiply ||
           blend == DetailBlend::multiply_alpha;
}

}  // namespace

DrawStates::DrawStates(Programs& programs, VertexArrays& vertex_arrays, Textures& textures)
    : programs_(programs), vertex_arrays_(vertex_arrays), textures_(textures), slots_(fewest_slots) {}

void DrawStates::begin_frame(const FrameSettings& frame) {
    frame_ = frame;
    states_.clear();
    opaque_streams_.clear();
    std::fill(slots_.begin(), slots_.end(), empty_slot);
    examples_.fill({});
}

std::uint32_t DrawStates::find(const DrawItem& item, const DrawList& list) {
    const auto slot = static_cast<std::size_t>(item.batch_id * golden_ratio_bits >> (id_bits - example_bits));
    Example& example = examples_[slot];
    const bool has_cube = element_at(list.ambient_cubes, item.ambient_cube) != nullptr;
    if (example.item == nullptr || example.has_ambient_cube != has_cube || !surely_alike(*example.item, item))
        example = {&item, intern(state_of(item, list)), has_cube};
    return example.number;
}

/// The slot that holds the state's number, or the empty one where it belongs.
std::uint32_t& DrawStates::slot_of(const DrawState& state) {
    assert(states_.size() < slots_.size());
    for (std::size_t place = std::hash<std::string_view>{}(bytes_of(state));; ++place) {
        std::uint32_t& slot = slots_[place & (slots_.size() - 1)];
        if (slot == empty_slot || bytes_of(states_[slot]) == bytes_of(state)) return slot;
    }
}

std::uint32_t DrawStates::intern(const DrawState& state) {
    if (2 * states_.size() >= slots_.size()) {  // Searches stay short while the table is half empty.
        slots_.assign(2 * slots_.size(), empty_slot);
        for (std::uint32_t number = 0; number < states_.size(); ++number)
            slot_of(states_[number]) = number;
    }
    std::uint32_t& slot = slot_of(state);
    if (slot == empty_slot) {
        states_.push_back(state);
        opaque_streams_.emplace_back();
        slot = static_cast<std::uint32_t>(states_.size() - 1);
    }
    return slot;
}

/// A caster keeps only what cuts holes in it. It has two sides, since an open mesh blocks light from either.
Material DrawStates::caster_material(const Material& material) {
    Material caster{.shading = Shading::unlit, .two_sided = true};
    const bool cut_out = material.alpha_cutoff >= 0.0F;
    if (!material.base_is_opacity || (!cut_out && material.blend == Blend::opaque) ||
        textures_.opaque(material.base, material.base_frame))
        return caster;
    caster.base = material.base;
    caster.base_frame = material.base_frame;
    caster.base_is_opacity = true;
    caster.alpha_cutoff =
        material.blend == Blend::opaque ? material.alpha_cutoff : std::max(material.alpha_cutoff, caster_cutoff);
    std::copy_n(material.uv_transform, std::size(caster.uv_transform), caster.uv_transform);
    return caster;
}

DrawState DrawStates::state_of(DrawItem item, const DrawList& list) {
    if (frame_.depth_only) item.material = caster_material(item.material);
    if (view_of(item, frame_) != SurfaceView::shaded) item.material = inspected(item.material, frame_.view);
    const Features features = Features::of(item, list, frame_);
    return {
        .program = programs_.find(features),
        .features = features,
        .vertices = vertex_arrays_.find(item, features),
        .textures = textures_of(item.material, features),
        .pipeline = Pipeline::of(item.material, features.linear_blending),
        .indexed = item.geometry != nullptr,
        .corners = item.geometry != nullptr ? item.indices : Range{0, item.stream.count},
        .solid_at_full_alpha = solid_at_full_alpha(item.material),
        .block = BatchBlock::of(item),
    };
}

MaterialTextures DrawStates::textures_of(const Material& material, const Features& features) {
    const ExtraTerms& terms = terms_of(material);
    MaterialTextures units;
    const auto fill = [&](bool used, Unit unit, const Texture* texture, int frame = 0) {
        if (used) units[unit] = textures_.find(GL_TEXTURE_2D, texture, frame);
    };
    fill(true, base_unit, material.base, material.base_frame);
    fill(features.lightmap, lightmap_unit, material.lightmap);
    fill(features.normal_map, normal_unit, material.normal_map, material.normal_frame);
    fill(features.sphere_map, environment_unit, material.environment);
    if (features.cube_map) units[environment_unit] = textures_.find(GL_TEXTURE_CUBE_MAP, material.environment);
    fill(features.mask, mask_unit, material.mask);
    fill(features.iris, iris_unit, material.iris);
    fill(features.detail, detail_unit, terms.detail, terms.detail_frame);
    fill(features.light_warp, light_warp_unit, terms.light_warp);
    fill(features.highlight_map, highlight_unit, terms.highlight_map);
    fill(features.highlight_warp, highlight_warp_unit, terms.highlight_warp);
    fill(features.wrinkle_colours, compressed_unit, terms.wrinkle_colours[0]);
    fill(features.wrinkle_colours, stretched_unit, terms.wrinkle_colours[1]);
    fill(features.wrinkle_normals, compressed_normal_unit, terms.wrinkle_normals[0]);
    fill(features.wrinkle_normals, stretched_normal_unit, terms.wrinkle_normals[1]);
    fill(features.cornea, cornea_unit, terms.cornea);
    fill(features.occlusion, occlusion_unit, terms.occlusion);
    fill(features.reflection_mask, reflection_mask_unit, terms.reflection_mask);
    return units;
}

/// A game may blend every mesh, though few have any alpha to blend by. What an alpha test cuts out does not count,
/// since it leaves no depth either.
bool DrawStates::solid_at_full_alpha(const Material& material) {
    if (!material.depth_test || !material.depth_write || material.blend == Blend::additive) return false;
    if (material.blend == Blend::opaque) return true;
    const ExtraTerms& terms = terms_of(material);
    if (terms.reflection_is_opacity) return false;
    if (!material.base_is_opacity) return true;
    return !(terms.detail != nullptr && changes_alpha(terms.detail_blend)) &&
           textures_.opaque(material.base, material.base_frame);
}

bool DrawStates::is_solid(std::uint32_t number, const DrawItem& item, const DrawList& list) {
    if (states_[number].solid_at_full_alpha == 0) return false;
    if (static_cast<Blend>(states_[number].pipeline.blend) == Blend::opaque) return true;
    if (item.material.colour.a != 1.0F) return false;
    if (item.stream.count == 0) return true;

    const auto stream = std::span{list.stream}.subspan(item.stream.first, item.stream.count);
    if (stream.data() == opaque_streams_[number]) return true;  // Streams of one state are of one length.
    if (!std::all_of(stream.begin(), stream.end(), [](const StreamVertex& each) { return each.colour.a == 1.0F; }))
        return false;
    opaque_streams_[number] = stream.data();
    return true;
}

}  // namespace mdlrt::detail::render
