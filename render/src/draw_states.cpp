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

template <class T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Never true of items whose states differ. Padding may make it false of others, which only costs time.
bool surely_alike(const DrawItem& a, const DrawItem& b) {
    return a.geometry == b.geometry && bytes_of(a.indices) == bytes_of(b.indices) && a.stream.count == b.stream.count &&
           a.palette.count == b.palette.count && bytes_of(a.layout) == bytes_of(b.layout) &&
           bytes_of(a.material) == bytes_of(b.material);
}

}  // namespace

DrawStates::DrawStates(Programs& programs, VertexArrays& vertex_arrays, Textures& textures)
    : programs_(programs), vertex_arrays_(vertex_arrays), textures_(textures), slots_(fewest_slots) {}

void DrawStates::begin_frame(const Fog& fog) {
    fog_ = fog;
    states_.clear();
    opaque_streams_.clear();
    std::fill(slots_.begin(), slots_.end(), empty_slot);
    examples_.fill({});
}

std::uint32_t DrawStates::find(const DrawItem& item) {
    Example& example = examples_[item.batch_id * golden_ratio_bits >> (id_bits - example_bits)];
    if (example.item == nullptr || !surely_alike(*example.item, item)) example = {&item, intern(state_of(item))};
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

DrawState DrawStates::state_of(const DrawItem& item) {
    const Features features = Features::of(item, fog_);
    return {
        .program = programs_.find(features),
        .vertices = vertex_arrays_.find(item, features),
        .textures = textures_of(item.material, features),
        .pipeline = Pipeline::of(item.material),
        .indexed = item.geometry != nullptr,
        .corners = item.geometry != nullptr ? item.indices : Range{0, item.stream.count},
        .solid_at_full_alpha = solid_at_full_alpha(item.material),
        .block = BatchBlock::of(item),
    };
}

MaterialTextures DrawStates::textures_of(const Material& material, const Features& features) {
    MaterialTextures units;
    units[base_unit] = textures_.find(GL_TEXTURE_2D, material.base, material.base_frame);
    if (features.lightmap) units[lightmap_unit] = textures_.find(GL_TEXTURE_2D, material.lightmap);
    if (features.normal_map)
        units[normal_unit] = textures_.find(GL_TEXTURE_2D, material.normal_map, material.normal_frame);
    if (features.cube_map) units[environment_unit] = textures_.find(GL_TEXTURE_CUBE_MAP, material.environment);
    if (features.sphere_map) units[environment_unit] = textures_.find(GL_TEXTURE_2D, material.environment);
    if (features.mask) units[mask_unit] = textures_.find(GL_TEXTURE_2D, material.mask);
    if (features.iris) units[iris_unit] = textures_.find(GL_TEXTURE_2D, material.iris);
    return units;
}

/// A game may blend every mesh, though few have any alpha to blend by. What an alpha test cuts out does not count,
/// since it leaves no depth either.
bool DrawStates::solid_at_full_alpha(const Material& material) {
    if (!material.depth_test || !material.depth_write || material.blend == Blend::additive) return false;
    return material.blend == Blend::opaque || !material.base_is_opacity ||
           textures_.opaque(material.base, material.base_frame);
}

bool DrawStates::is_solid(std::uint32_t number, const DrawItem& item, const DrawList& list) {
    if (states_[number].solid_at_full_alpha == 0) return false;
    if (item.material.blend == Blend::opaque) return true;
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
