// Groups a frame's items into batches, and draws each batch with one instanced call.
#pragma once

#include "draw_states.hpp"
#include "frame_order.hpp"
#include "page.hpp"

namespace mdlrt::detail::render {

class Batcher {
public:
    Batcher(const Gl& gl, StateCache& cache, DrawStates& states, const VertexArrays& vertex_arrays,
            const BoneColour& bone_colour);
    Batcher(const Batcher&) = delete;
    Batcher& operator=(const Batcher&) = delete;
    ~Batcher();

    /// Starts a frame, or a layer of its shadow map.
    void begin(const FrameSettings& frame, const SceneBlock& scene);
    /// Takes the items of one pass, in order, and borrows them until `end`. Skips those that are hidden or cannot be
    /// drawn.
    void add_pass(std::span<const ListedItem> items);
    /// Likewise for items, hidden or not, whose order cannot show.
    void add_unordered(std::span<const ListedItem> items);
    /// Draws what is still waiting.
    void end() { flush(); }
    /// The counts of calls and triangles since this was last called.
    DrawStats take_stats() { return std::exchange(stats_, {}); }

private:
    struct Batch {
        std::uint32_t state;
        std::span<const StreamVertex> long_stream;
    };

    void add_run(std::span<const ListedItem> run);
    void add_item(const DrawItem& item, const DrawList& list);
    [[nodiscard]] std::uint32_t last_batch() const;
    void flush();
    void upload_blocks();
    void draw(std::uint32_t number);
    void clear();

    const Gl& gl_;
    StateCache& cache_;
    DrawStates& states_;
    const VertexArrays& vertex_arrays_;
    Page page_;

    SceneBlock scene_{};
    GLuint block_buffer_ = 0;
    std::size_t block_stride_;  ///< Of `blocks_`, which holds the scene's block and then one for each batch.
    std::vector<std::byte> blocks_;

    std::vector<Batch> batches_;                 ///< Those of the present page, in drawing order.
    std::vector<std::uint32_t> latest_batches_;  ///< For each state; stale unless that batch has the state.
    std::uint32_t barrier_ = 0;                  ///< The earliest batch that a new run may join.
    std::uint32_t cursor_ = 0;                   ///< The earliest batch that the present run may still join.
    DrawStats stats_;
};

}  // namespace mdlrt::detail::render
