// A crowd comes copy by copy (A1 B1 A2 B2) and must be drawn mesh by mesh (A1 A2, B1 B2). So an item joins the latest
// batch that has its state, which moves it ahead of all later batches. Three rules keep the picture as it would be if
// the items were drawn one by one:
//
// - Only a solid item moves, and only past other solid items, since the depth buffer sorts those. Anything else is a
//   barrier: it goes last, and nothing passes it.
// - Where depths are equal the later item wins, and authors lay one mesh over another on purpose. So within a run,
//   which is the meshes of one copy of a model, an item never passes an earlier one.
// - A run with no `batch_id` and no skin may be a host's own tile or decal, which can lie flat on anything, so it does
//   not move at all. A character whose texture the host has changed has no id either, but it has a skin.
//
// What is left to differ is a pixel at which two separately placed models have exactly the same depth.
#include "batcher.hpp"

#include <mdlrt/internal/prefetch.hpp>

#include <algorithm>
#include <cassert>
#include <cstring>

namespace mdlrt::detail::render {
namespace {

/// Bounds the buffer of uniform blocks, whatever the size of the frame.
constexpr std::size_t most_batches_in_page = 4096;
/// The widest vertex row, in bytes, that every driver accepts.
constexpr std::uint32_t widest_row = 2048;
constexpr std::uint32_t triangle_corners = 3;
/// In items: enough work to cover a read from memory.
constexpr std::size_t prefetch_distance = 16;

bool fits(const Range& range, std::size_t size) {
    return range.count == 0 || std::uint64_t{range.first} + range.count <= size;
}

bool drawable(const DrawItem& item, const DrawList& list) {
    if (!fits(item.stream, list.stream.size()) || !fits(item.palette, list.palettes.size()) ||
        !fits(item.lights, list.lights.size()))
        return false;
    if (item.geometry == nullptr) return item.stream.count != 0;
    const bool placed = item.stream.count != 0 ? item.stream.count >= item.vertex_count : bool{item.layout.position};
    return placed && item.layout.position.stride <= widest_row && item.indices.count != 0 &&
           fits(item.indices, item.geometry->indices.size());
}

bool same_place(const DrawItem& a, const DrawItem& b) {
    return std::equal(std::begin(a.transform.rows), std::end(a.transform.rows), std::begin(b.transform.rows));
}

/// A model's meshes lie in its indices in drawing order, so a step back or another geometry starts a new run. But what
/// starts again in the very same place is a second layer, such as a highlight or a garment, and stays in the run.
std::size_t length_of_run(std::span<const ListedItem> items) {
    assert(!items.empty());
    const DrawItem* last = items.front().item;
    std::size_t length = 1;
    for (; length < items.size(); ++length) {
        const DrawItem& next = *items[length].item;
        if (next.shadow_only) continue;
        const bool follows = next.geometry == last->geometry && next.indices.first > last->indices.first;
        if (!follows && !same_place(next, *items.front().item)) break;
        last = &next;
    }
    return length;
}

std::size_t aligned_block_size(const Gl& gl) {
    const auto alignment = static_cast<std::size_t>(std::max(gl.integer(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT), 1));
    return (std::max(sizeof(SceneBlock), sizeof(BatchBlock)) + alignment - 1) / alignment * alignment;
}

}  // namespace

Batcher::Batcher(const Gl& gl, StateCache& cache, DrawStates& states, const VertexArrays& vertex_arrays,
                 const BoneColour& bone_colour)
    : gl_(gl), cache_(cache), states_(states), vertex_arrays_(vertex_arrays), page_(gl, cache, bone_colour),
      block_stride_(aligned_block_size(gl)) {
    gl.GenBuffers(1, &block_buffer_);
}

Batcher::~Batcher() {
    gl_.DeleteBuffers(1, &block_buffer_);
}

void Batcher::begin(const FrameSettings& frame, const SceneBlock& scene) {
    states_.begin_frame(frame);
    scene_ = scene;
    clear();  // The last frame may have failed half way.
}

void Batcher::clear() {
    page_.clear();
    batches_.clear();
    barrier_ = cursor_ = 0;
}

std::uint32_t Batcher::last_batch() const {
    return batches_.empty() ? 0 : static_cast<std::uint32_t>(batches_.size() - 1);
}

void Batcher::add_pass(std::span<const ListedItem> items) {
    barrier_ = last_batch();
    while (!items.empty()) {
        const std::size_t length = items.front().item->shadow_only ? 1 : length_of_run(items);
        for (std::size_t ahead = prefetch_distance; ahead < std::min(prefetch_distance + length, items.size()); ++ahead)
            detail::prefetch_bytes(items[ahead].item, sizeof(DrawItem));
        add_run(items.first(length));
        items = items.subspan(length);
    }
}

void Batcher::add_unordered(std::span<const ListedItem> items) {
    for (const ListedItem& listed : items) {
        cursor_ = barrier_;
        if (drawable(*listed.item, *listed.list)) add_item(*listed.item, *listed.list);
    }
}

void Batcher::add_run(std::span<const ListedItem> run) {
    if (page_.nearly_full()) flush();
    const auto of_a_model = [](const ListedItem& listed) {
        return listed.item->batch_id != 0 || listed.item->palette.count != 0;
    };
    cursor_ = std::any_of(run.begin(), run.end(), of_a_model) ? barrier_ : last_batch();
    for (const ListedItem& listed : run)
        if (!listed.item->shadow_only && drawable(*listed.item, *listed.list)) add_item(*listed.item, *listed.list);
}

void Batcher::add_item(const DrawItem& item, const DrawList& list) {
    if (!page_.has_room_for(item) || batches_.size() == most_batches_in_page) flush();
    const std::uint32_t state = states_.find(item, list);
    if (state >= latest_batches_.size()) latest_batches_.resize(state + 1);
    std::uint32_t& batch = latest_batches_[state];

    const bool solid = states_.is_solid(state, item, list);
    const bool long_stream = item.stream.count > longest_paged_stream;
    const std::uint32_t earliest = solid ? cursor_ : last_batch();
    if (long_stream || batch < earliest || batch >= batches_.size() || batches_[batch].state != state) {
        batch = page_.add_batch();
        batches_.push_back({state});
        if (long_stream) batches_.back().long_stream = {&list.stream[item.stream.first], item.stream.count};
    }
    page_.add_instance(batch, item, list, states_[state].features);

    assert(barrier_ <= cursor_ && cursor_ <= batch);
    cursor_ = batch;
    if (!solid) barrier_ = batch;
}

void Batcher::flush() {
    if (batches_.empty()) return;
    page_.upload();
    upload_blocks();
    for (std::uint32_t number = 0; number < batches_.size(); ++number)
        draw(number);
    clear();
}

void Batcher::upload_blocks() {
    blocks_.resize((1 + batches_.size()) * block_stride_);
    std::memcpy(blocks_.data(), &scene_, sizeof scene_);
    for (std::uint32_t number = 0; number < batches_.size(); ++number) {
        BatchBlock block = states_[batches_[number].state].block;
        block.first_record = static_cast<GLint>(page_.first_record(number));
        std::memcpy(&blocks_[(1 + number) * block_stride_], &block, sizeof block);
    }
    gl_.BindBuffer(GL_UNIFORM_BUFFER, block_buffer_);
    gl_.BufferData(GL_UNIFORM_BUFFER, std::ssize(blocks_), blocks_.data(), GL_STREAM_DRAW);
    gl_.BindBufferRange(GL_UNIFORM_BUFFER, scene_block, block_buffer_, 0, sizeof(SceneBlock));
}

void Batcher::draw(std::uint32_t number) {
    const Batch& batch = batches_[number];
    const DrawState& state = states_[batch.state];
    if (!batch.long_stream.empty()) vertex_arrays_.upload_long_stream(batch.long_stream);
    cache_.use_program(state.program);
    cache_.bind_vertex_array(state.vertices.name);
    cache_.bind_textures(state.textures);
    cache_.set_pipeline(state.pipeline);
    gl_.BindBufferRange(GL_UNIFORM_BUFFER, batch_block, block_buffer_,
                        static_cast<GLintptr>((1 + number) * block_stride_), sizeof(BatchBlock));

    const auto corners = static_cast<GLsizei>(state.corners.count);
    const auto instances = static_cast<GLsizei>(page_.instance_count(number));
    if (state.indexed != 0)
        gl_.DrawElementsInstancedBaseVertex(GL_TRIANGLES, corners, GL_UNSIGNED_SHORT,
                                            as_pointer(state.corners.first * sizeof(std::uint16_t)), instances,
                                            state.vertices.base_vertex);
    else
        gl_.DrawArraysInstanced(GL_TRIANGLES, 0, corners, instances);
    ++stats_.draw_calls;
    stats_.triangles += std::size_t{state.corners.count / triangle_corners} * page_.instance_count(number);
}

}  // namespace mdlrt::detail::render
