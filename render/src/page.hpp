// All that differs between the instances of a batch, gathered for one buffer texture of four floats a texel. A frame
// takes as many pages as it needs. A page has four regions:
//
//     records | extras | palettes | streams
//
// Each instance has a record, which holds the addresses of the rest. A batch's records lie together, so that the shader
// finds one from gl_InstanceID. Its extras lie together too, and its record points to the last of them:
//
//     table | own record | ambient cube | lights
//
// Each is there only if the shader's features need it. The table holds wrinkle weights, or the colours of bones.
#pragma once

#include "features.hpp"
#include "state_cache.hpp"

#include <cstddef>

namespace mdlrt::detail::render {

inline constexpr std::uint32_t most_bones = 256, most_lights = 4;
/// With its record, lights and palette, a stream of this many vertices fits the smallest page. A longer one is drawn
/// from a vertex buffer instead.
inline constexpr std::uint32_t longest_paged_stream = 16384;

struct InstanceRecord {
    Matrix34 transform;
    glm::vec4 colour;
    /// The addresses of its palette, its stream and its lights, and the number of lights. Floats hold them exactly.
    glm::vec4 links;
};

/// What few instances need.
struct OwnRecord {
    glm::vec4 iris_projection[2];
    glm::vec4 eye_centre;
    glm::vec4 table;  ///< Its address, counted from this record, and the number of its entries.
};

/// Any shape of light. With L the direction to it and d the distance, it gives
/// colour x sat(cone.(L, 1))^cone_exponent / attenuation.(1, d, d^2).
struct LightRecord {
    glm::vec4 place;  ///< A position with w = 1, or the direction to it with w = 0.
    glm::vec3 colour;
    float ambient_only;
    glm::vec3 attenuation;
    float cone_exponent;
    glm::vec4 cone;
};

using BoneColour = decltype(DrawOptions::bone_colour);

constexpr std::uint32_t texels_in(std::size_t bytes) {
    return static_cast<std::uint32_t>(bytes / sizeof(glm::vec4));
}

class Page {
public:
    /// Borrows `bone_colour`, which may be empty.
    Page(const Gl& gl, StateCache& cache, const BoneColour& bone_colour);
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page();

    void clear();
    [[nodiscard]] bool has_room_for(const DrawItem& item) const;
    /// Whether a whole model may no longer fit.
    [[nodiscard]] bool nearly_full() const;

    /// Returns its number, counted from 0 in each page.
    std::uint32_t add_batch();
    /// Borrows the list's palettes and stream until `upload`.
    void add_instance(std::uint32_t batch, const DrawItem& item, const DrawList& list, const Features& features);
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
        std::uint32_t instances = 0, first_record = 0;
        std::span<const float> wrinkles;  ///< The last that were placed, since copies with one face share them.
        std::uint32_t wrinkles_address = 0;
    };
    /// What lights an instance.
    struct Lighting {
        const AmbientCube* cube = nullptr;
        Curve cube_curve = Curve::none;
        const Light* first = nullptr;
        std::uint32_t count = 0;  ///< Without the fourth.
        const Light* fourth = nullptr;

        bool operator==(const Lighting&) const = default;
    };
    struct Waiting {
        InstanceRecord record;  ///< Its addresses count from the starts of their regions.
        std::uint32_t batch;
    };

    [[nodiscard]] std::uint32_t size() const;
    template <class Record>
    void append_extra(const Record& record);
    void place_own_record(BatchRecords& batch, const DrawItem& item, const DrawList& list, const Features& features);
    void place_wrinkles(BatchRecords& batch, const DrawItem& item, const DrawList& list);
    void place_bone_colours(const DrawItem& item, bool skinned);
    void place_lighting(const Lighting& lighting);
    [[nodiscard]] std::uint32_t record_texels() const { return texels_in(waiting_.size() * sizeof(InstanceRecord)); }
    void stage_records();
    void send(std::span<const std::byte> bytes);
    void send_staged();

    const Gl& gl_;
    StateCache& cache_;
    const BoneColour& bone_colour_;
    GLuint buffer_ = 0, texture_ = 0;
    std::uint32_t capacity_;  ///< In texels, like all sizes and addresses here.

    std::vector<BatchRecords> batches_;
    std::vector<Waiting> waiting_;  ///< In the order of their items.
    std::vector<glm::vec4> extras_;
    std::optional<Lighting> last_lighting_;  ///< That which ends the extras, if any does.
    std::uint32_t last_lights_address_ = 0;
    Region palettes_, streams_;

    std::vector<std::byte> staged_;
    GLintptr bytes_sent_ = 0;
};

}  // namespace mdlrt::detail::render
