// All that differs between the instances of a batch, gathered for one buffer texture of four floats a texel. A frame
// takes as many pages as it needs. A page has four regions:
//
//     records | lights | palettes | streams
//
// Each instance has a record, which holds the addresses of the rest. A batch's records lie together, so that the shader
// finds one from gl_InstanceID.
#pragma once

#include "state_cache.hpp"

#include <cstddef>

namespace mdlrt::detail::render {

inline constexpr std::uint32_t most_bones = 256, most_lights = 3;
/// With its record, lights and palette, a stream of this many vertices fits the smallest page. A longer one is drawn
/// from a vertex buffer instead.
inline constexpr std::uint32_t longest_paged_stream = 16384;

struct InstanceRecord {
    Matrix34 transform;
    glm::vec4 colour;
    /// The addresses of its palette, its stream and its lights, and the number of lights. Floats hold them exactly.
    glm::vec4 links;
    glm::vec4 iris_projection[2];  ///< Left out of the page unless the batch has an iris.
};

struct LightRecord {
    glm::vec3 position;
    float radius;
    glm::vec3 colour;
    float ambient_only;
};

constexpr std::uint32_t texels_in(std::size_t bytes) {
    return static_cast<std::uint32_t>(bytes / sizeof(glm::vec4));
}

class Page {
public:
    Page(const Gl& gl, StateCache& cache);
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page();

    void clear();
    [[nodiscard]] bool has_room_for(const DrawItem& item) const;
    /// Whether a whole model may no longer fit.
    [[nodiscard]] bool nearly_full() const;

    /// Returns its number, counted from 0 in each page.
    std::uint32_t add_batch(bool has_iris);
    /// Borrows the list's palettes and stream until `upload`.
    void add_instance(std::uint32_t batch, const DrawItem& item, const DrawList& list);
    /// Sends the page to GL, and binds it.
    void upload();

    [[nodiscard]] std::uint32_t instance_count(std::uint32_t batch) const { return batches_[batch].instances; }
    /// Known after `upload`.
    [[nodiscard]] std::uint32_t first_record(std::uint32_t batch) const { return batches_[batch].first_record; }

private:
    /// Stretches of the lists' arrays, which GL reads where they lie.
    struct Region {
        std::vector<std::span<const std::byte>> pieces;
        std::uint32_t texels = 0;

        /// Returns the address within the region.
        std::uint32_t place(std::span<const std::byte> bytes);
    };
    struct BatchRecords {
        std::uint32_t texels_each = 0, instances = 0, first_record = 0;
    };
    struct Waiting {
        InstanceRecord record;  ///< Its addresses count from the starts of their regions.
        std::uint32_t batch;
    };

    [[nodiscard]] std::uint32_t size() const;
    std::uint32_t place_lights(std::span<const Light> lights);
    void stage_records();
    void send(std::span<const std::byte> bytes);
    void send_staged();

    const Gl& gl_;
    StateCache& cache_;
    GLuint buffer_ = 0, texture_ = 0;
    std::uint32_t capacity_;  ///< In texels, like all sizes and addresses here.

    std::vector<BatchRecords> batches_;
    std::vector<Waiting> waiting_;  ///< In the order of their items.
    std::uint32_t record_texels_ = 0;
    std::vector<LightRecord> lights_;
    std::span<const Light> last_lights_;
    Region palettes_, streams_;

    std::vector<std::byte> staged_;
    GLintptr bytes_sent_ = 0;
};

}  // namespace mdlrt::detail::render
