// The distinct ways in which a frame's items are drawn. Items with the same state can be instances of one draw call.
#pragma once

#include "blocks.hpp"
#include "textures.hpp"
#include "vertex_arrays.hpp"

namespace mdlrt::detail::render {

/// All that GL is told for a draw call, apart from the page. It is hashed and compared as bytes, so a new term of the
/// shader cannot be forgotten there; every field is a whole number of four-byte words, which leaves no padding.
struct DrawState {
    GLuint program;
    Features features;
    VertexArrays::Found vertices;
    MaterialTextures textures;
    Pipeline pipeline;
    GLuint indexed;
    Range corners;  ///< Of the indices, or else of the stream.
    /// Whether its pixels hide what is behind them, provided that the item's colour and its stream have full alpha.
    GLuint solid_at_full_alpha;
    BatchBlock block;
};

static_assert(sizeof(Features) % sizeof(GLuint) == 0);

class DrawStates {
public:
    DrawStates(Programs& programs, VertexArrays& vertex_arrays, Textures& textures);

    /// Forgets the last frame's states, and the items that it borrowed.
    void begin_frame(const FrameSettings& frame);
    /// The number of the item's state, counted from 0 in each frame. Compiles and uploads whatever it needs.
    /// Borrows the item until the next frame.
    std::uint32_t find(const DrawItem& item, const DrawList& list);
    const DrawState& operator[](std::uint32_t number) const { return states_[number]; }

    /// Whether the item's pixels replace what is behind them and hide it from then on, so that the depth buffer alone
    /// decides between it and another solid item.
    bool is_solid(std::uint32_t number, const DrawItem& item, const DrawList& list);

private:
    struct Example {
        const DrawItem* item = nullptr;
        std::uint32_t number = 0;
        bool has_ambient_cube = false;
    };
    static constexpr int example_bits = 10;

    Material caster_material(const Material& material);
    DrawState state_of(DrawItem item, const DrawList& list);
    MaterialTextures textures_of(const Material& material, const Features& features);
    bool solid_at_full_alpha(const Material& material);
    std::uint32_t& slot_of(const DrawState& state);
    std::uint32_t intern(const DrawState& state);

    Programs& programs_;
    VertexArrays& vertex_arrays_;
    Textures& textures_;
    FrameSettings frame_;
    std::vector<DrawState> states_;
    std::vector<std::uint32_t> slots_;                 ///< A hash table of the states' numbers.
    std::array<Example, 1 << example_bits> examples_;  ///< The latest item of each `batch_id`, by a hash of the id.
    std::vector<const StreamVertex*> opaque_streams_;  ///< For each state, the last that was found so.
};

}  // namespace mdlrt::detail::render
