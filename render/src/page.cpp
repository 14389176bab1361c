#include "page.hpp"

#include "blocks.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

namespace mdlrt::detail::render {
namespace {

/// What OpenGL 3.3 guarantees of a buffer texture, and the most that is used of a larger one: 1 MiB and 16 MiB.
constexpr GLint smallest_page = 1 << 16, largest_page = 1 << 20;
/// The part of a page that is kept for the model which is being added, so that few models straddle two pages.
constexpr std::uint32_t reserve_divisor = 16;
/// How many of the latest pieces are searched for a range that items share.
constexpr std::size_t pieces_searched = 8;
/// A piece of fewer bytes is copied in with its neighbours, which costs less than a GL call of its own.
constexpr std::size_t smallest_sent_alone = 32 << 10;
/// These keep a light's record from dividing by 0.
constexpr float least_light_radius = 0.1F, least_cone_edge = 1e-5F;
constexpr float light_falloff = 4.5F;  // As `Light` promises.
/// As many as 16-bit indices can reach.
constexpr std::uint32_t most_wrinkles = 1 << 16;

constexpr std::uint32_t most_fixed_texels =
    texels_in(sizeof(InstanceRecord) + sizeof(OwnRecord) + most_lights * sizeof(LightRecord) +
              most_bones * (sizeof(Matrix34) + sizeof(glm::vec4))) +
    cube_faces;
static_assert(most_fixed_texels + texels_in(longest_paged_stream * (sizeof(StreamVertex) + sizeof(float))) <=
              smallest_page);
static_assert(most_fixed_texels + texels_in(most_wrinkles * sizeof(float)) <= smallest_page);
static_assert(largest_page <= 1 << std::numeric_limits<float>::digits, "a float must hold any address");
static_assert(sizeof(StreamVertex) == sizeof(Matrix34) && offsetof(StreamVertex, colour) == 2 * sizeof(glm::vec4),
              "the shader reads a vertex as three texels");

std::uint32_t paged_vertices(const DrawItem& item) {
    return item.stream.count <= longest_paged_stream ? item.stream.count : 0;
}

template <class T>
std::span<const T> part_of(const std::vector<T>& array, std::uint32_t first, std::uint32_t count) {
    assert(count == 0 || std::uint64_t{first} + count <= array.size());
    return count == 0 ? std::span<const T>{} : std::span{array}.subspan(first, count);
}

LightRecord record_of(const Light& light) {
    const float radius = std::max(least_light_radius, light.radius);
    LightRecord record{.place = {light.position, 1.0F},
                       .colour = light.colour,
                       .ambient_only = light.ambient_only ? 1.0F : 0.0F,
                       .attenuation = {1.0F, 0.0F, light_falloff / (radius * radius)},
                       .cone_exponent = 1.0F,
                       .cone = {0.0F, 0.0F, 0.0F, 1.0F}};
    if (light.attenuation != glm::vec3{0.0F}) record.attenuation = light.attenuation;
    if (light.shape == Light::Shape::directional) {
        record.place = {-light.direction, 0.0F};
        record.attenuation = {1.0F, 0.0F, 0.0F};
    } else if (light.shape == Light::Shape::spot) {
        record.cone = glm::vec4{-light.direction, -light.outer_cosine} /
                      std::max(light.inner_cosine - light.outer_cosine, least_cone_edge);
        record.cone_exponent = light.cone_exponent;
    }
    return record;
}

/// Steps of the golden ratio round the colour wheel keep neighbouring slots apart.
glm::vec3 hue_of(int slot) {
    constexpr float golden_step = 0.618034F, rigid_grey = 0.5F;
    if (slot < 0) return glm::vec3{rigid_grey};
    const glm::vec3 turns = glm::fract(static_cast<float>(slot) * golden_step + glm::vec3{0, 2, 1} / 3.0F);
    return glm::clamp(glm::abs(6.0F * turns - 3.0F) - 1.0F, 0.0F, 1.0F);
}

}  // namespace

/// The ranges of neighbouring items mostly follow one another or are the same, so a list usually makes one piece.
std::uint32_t Page::Region::place(std::span<const std::byte> bytes) {
    if (bytes.empty()) return 0;
    const auto address = [](const std::byte* byte) { return reinterpret_cast<std::uintptr_t>(byte); };
    std::uint32_t start = texels;
    for (std::size_t back = 1; back <= std::min(pieces.size(), pieces_searched); ++back) {
        const std::span<const std::byte> piece = pieces[pieces.size() - back];
        start -= texels_in(piece.size());
        const std::size_t offset = address(bytes.data()) - address(piece.data());  // Huge if it starts earlier.
        if (offset < piece.size() && bytes.size() <= piece.size() - offset) return start + texels_in(offset);
    }
    if (!pieces.empty() && pieces.back().data() + pieces.back().size() == bytes.data())
        pieces.back() = {pieces.back().data(), pieces.back().size() + bytes.size()};
    else
        pieces.push_back(bytes);
    texels += texels_in(bytes.size());
    return texels - texels_in(bytes.size());
}

Page::Page(const Gl& gl, StateCache& cache, const BoneColour& bone_colour)
    : gl_(gl), cache_(cache), bone_colour_(bone_colour),
      capacity_(std::bit_floor<std::uint32_t>(
          std::clamp(gl.integer(GL_MAX_TEXTURE_BUFFER_SIZE), smallest_page, largest_page))) {
    gl.GenBuffers(1, &buffer_);
    gl.GenTextures(1, &texture_);
}

Page::~Page() {
    gl_.DeleteTextures(1, &texture_);
    gl_.DeleteBuffers(1, &buffer_);
}

void Page::clear() {
    batches_.clear();
    waiting_.clear();
    extras_.clear();
    last_lighting_.reset();
    for (Region* const region : {&palettes_, &streams_}) {
        region->pieces.clear();
        region->texels = 0;
    }
}

std::uint32_t Page::size() const {
    return record_texels() + static_cast<std::uint32_t>(extras_.size()) + palettes_.texels + streams_.texels;
}

bool Page::has_room_for(const DrawItem& item) const {
    const std::size_t stream = paged_vertices(item) * sizeof(StreamVertex);
    const std::size_t wrinkles = std::min(item.stream.count, most_wrinkles) * sizeof(float);
    return size() + most_fixed_texels + texels_in(stream + wrinkles) <= capacity_;
}

bool Page::nearly_full() const {
    return size() > capacity_ - capacity_ / reserve_divisor;
}

std::uint32_t Page::add_batch() {
    batches_.emplace_back();
    return static_cast<std::uint32_t>(batches_.size() - 1);
}

template <class Record>
void Page::append_extra(const Record& record) {
    const auto texels = std::bit_cast<std::array<glm::vec4, texels_in(sizeof(Record))>>(record);
    extras_.insert(extras_.end(), texels.begin(), texels.end());
}

void Page::place_wrinkles(BatchRecords& batch, const DrawItem& item, const DrawList& list) {
    const auto rest = std::span{list.wrinkles}.subspan(std::min<std::size_t>(item.stream.first, list.wrinkles.size()));
    const auto wrinkles = rest.first(std::min<std::size_t>({rest.size(), item.stream.count, most_wrinkles}));
    if (wrinkles.data() == batch.wrinkles.data() && wrinkles.size() == batch.wrinkles.size()) return;
    batch.wrinkles = wrinkles;
    batch.wrinkles_address = static_cast<std::uint32_t>(extras_.size());
    if (wrinkles.empty()) return;
    extras_.resize(extras_.size() + texels_in(wrinkles.size_bytes() + sizeof(glm::vec4) - 1));
    std::memcpy(static_cast<void*>(&extras_[batch.wrinkles_address]), wrinkles.data(), wrinkles.size_bytes());
}

void Page::place_bone_colours(const DrawItem& item, bool skinned) {
    const int end = skinned ? static_cast<int>(std::min(item.palette.count, most_bones)) : 0;
    for (int slot = skinned ? 0 : -1; slot < end; ++slot)
        extras_.emplace_back(bone_colour_ ? bone_colour_(item, slot) : hue_of(slot), 1.0F);
}

void Page::place_own_record(BatchRecords& batch, const DrawItem& item, const DrawList& list, const Features& features) {
    std::size_t table = extras_.size();
    if (features.view == SurfaceView::bone_weights)
        place_bone_colours(item, features.four_bones || features.three_bones);
    if (features.wrinkle_colours || features.wrinkle_normals) {
        place_wrinkles(batch, item, list);
        table = batch.wrinkles_address;
    }
    const auto& iris = item.material.iris_projection;
    append_extra(OwnRecord{{iris[0], iris[1]},
                           {item.eye_centre, 1.0F},
                           {-static_cast<float>(extras_.size() - table), batch.wrinkles.size(), 0, 0}});
    last_lighting_.reset();
}

/// The meshes of one instance share their lighting, and come one after another.
void Page::place_lighting(const Lighting& lighting) {
    if (lighting == last_lighting_) return;
    last_lighting_ = lighting;
    if (lighting.cube != nullptr) {
        for (const glm::vec3& side : lighting.cube->sides)
            extras_.emplace_back(decoded(side, lighting.cube_curve), 0.0F);
    }
    last_lights_address_ = static_cast<std::uint32_t>(extras_.size());
    for (const Light& light : std::span{lighting.first, lighting.count})
        append_extra(record_of(light));
    if (lighting.fourth != nullptr) append_extra(record_of(*lighting.fourth));
}

void Page::add_instance(std::uint32_t batch, const DrawItem& item, const DrawList& list, const Features& features) {
    assert(batch < batches_.size() && has_room_for(item));
    if (features.iris || features.wrinkle_colours || features.wrinkle_normals ||
        features.view == SurfaceView::bone_weights)
        place_own_record(batches_[batch], item, list, features);
    Lighting lighting;
    if (features.lit) {
        const auto lights = part_of(list.lights, item.lights.first, std::min(item.lights.count, most_lights - 1));
        lighting = {.cube = features.ambient_cube ? element_at(list.ambient_cubes, item.ambient_cube) : nullptr,
                    .cube_curve = features.curve,
                    .first = lights.data(),
                    .count = static_cast<std::uint32_t>(lights.size()),
                    .fourth = element_at(list.lights, item.fourth_light)};
    }
    place_lighting(lighting);

    const auto palette = part_of(list.palettes, item.palette.first, std::min(item.palette.count, most_bones));
    const auto stream = part_of(list.stream, item.stream.first, paged_vertices(item));
    const glm::vec4 links{palettes_.place(std::as_bytes(palette)), streams_.place(std::as_bytes(stream)),
                          last_lights_address_, lighting.count + (lighting.fourth != nullptr ? 1 : 0)};
    waiting_.push_back({{item.transform, item.material.colour, links}, batch});
    ++batches_[batch].instances;
}

/// A counting sort by batch, which keeps the order within each. Every batch fills from its end to its start.
void Page::stage_records() {
    constexpr std::uint32_t texels_each = texels_in(sizeof(InstanceRecord));
    std::uint32_t end = 0;
    for (BatchRecords& batch : batches_)
        batch.first_record = end += batch.instances * texels_each;
    assert(end == record_texels());

    const std::uint32_t first_stream = size() - streams_.texels;
    const glm::vec4 region_starts{first_stream - palettes_.texels, first_stream, end, 0};
    staged_.resize(end * sizeof(glm::vec4));
    std::for_each(waiting_.rbegin(), waiting_.rend(), [&](Waiting& each) {
        BatchRecords& batch = batches_[each.batch];
        batch.first_record -= texels_each;
        each.record.links += region_starts;
        std::memcpy(&staged_[batch.first_record * sizeof(glm::vec4)], &each.record, sizeof each.record);
    });
}

void Page::send_staged() {
    if (!staged_.empty()) gl_.BufferSubData(GL_TEXTURE_BUFFER, bytes_sent_, std::ssize(staged_), staged_.data());
    bytes_sent_ += std::ssize(staged_);
    staged_.clear();
}

void Page::send(std::span<const std::byte> bytes) {
    if (bytes.size() < smallest_sent_alone) {
        staged_.insert(staged_.end(), bytes.begin(), bytes.end());
        return;
    }
    send_staged();
    gl_.BufferSubData(GL_TEXTURE_BUFFER, bytes_sent_, std::ssize(bytes), bytes.data());
    bytes_sent_ += std::ssize(bytes);
}

void Page::upload() {
    assert(size() != 0 && size() <= capacity_);
    // New storage spares a wait for the draws that read the old. A driver can reuse it if it comes in few sizes.
    gl_.BindBuffer(GL_TEXTURE_BUFFER, buffer_);
    gl_.BufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(std::bit_ceil(size()) * sizeof(glm::vec4)), nullptr,
                   GL_STREAM_DRAW);
    bytes_sent_ = 0;
    stage_records();
    send(std::as_bytes(std::span{extras_}));
    for (const Region* const region : {&palettes_, &streams_}) {
        for (const std::span<const std::byte> piece : region->pieces)
            send(piece);
    }
    send_staged();
    cache_.select_texture(page_unit, {GL_TEXTURE_BUFFER, texture_});
    gl_.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer_);
}

}  // namespace mdlrt::detail::render
