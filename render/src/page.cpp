#include "page.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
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
/// Keeps the shader from dividing by 0.
constexpr float least_light_radius = 0.1F;

constexpr std::uint32_t most_fixed_texels =
    texels_in(sizeof(InstanceRecord) + most_lights * sizeof(LightRecord) + most_bones * sizeof(Matrix34));
static_assert(most_fixed_texels + texels_in(longest_paged_stream * sizeof(StreamVertex)) <= smallest_page);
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

Page::Page(const Gl& gl, StateCache& cache)
    : gl_(gl), cache_(cache), capacity_(std::bit_floor<std::uint32_t>(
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
    record_texels_ = 0;
    lights_.clear();
    last_lights_ = {};
    for (Region* const region : {&palettes_, &streams_}) {
        region->pieces.clear();
        region->texels = 0;
    }
}

std::uint32_t Page::size() const {
    return record_texels_ + texels_in(lights_.size() * sizeof(LightRecord)) + palettes_.texels + streams_.texels;
}

bool Page::has_room_for(const DrawItem& item) const {
    return size() + most_fixed_texels + texels_in(paged_vertices(item) * sizeof(StreamVertex)) <= capacity_;
}

bool Page::nearly_full() const {
    return size() > capacity_ - capacity_ / reserve_divisor;
}

std::uint32_t Page::add_batch(bool has_iris) {
    batches_.push_back({texels_in(has_iris ? sizeof(InstanceRecord) : offsetof(InstanceRecord, iris_projection))});
    return static_cast<std::uint32_t>(batches_.size() - 1);
}

/// The meshes of one instance share their lights, and come one after another.
std::uint32_t Page::place_lights(std::span<const Light> lights) {
    if (lights.empty()) return 0;
    if (lights.data() != last_lights_.data() || lights.size() != last_lights_.size()) {
        for (const Light& light : lights)
            lights_.push_back({light.position, std::max(least_light_radius, light.radius), light.colour,
                               light.ambient_only ? 1.0F : 0.0F});
        last_lights_ = lights;
    }
    return texels_in((lights_.size() - lights.size()) * sizeof(LightRecord));
}

void Page::add_instance(std::uint32_t batch, const DrawItem& item, const DrawList& list) {
    assert(batch < batches_.size() && has_room_for(item));
    const auto palette = part_of(list.palettes, item.palette.first, std::min(item.palette.count, most_bones));
    const auto stream = part_of(list.stream, item.stream.first, paged_vertices(item));
    const auto lights = part_of(list.lights, item.lights.first, std::min(item.lights.count, most_lights));
    const glm::vec4 links{palettes_.place(std::as_bytes(palette)), streams_.place(std::as_bytes(stream)),
                          place_lights(lights), lights.size()};
    const auto& iris = item.material.iris_projection;
    waiting_.push_back({{item.transform, item.material.colour, links, {iris[0], iris[1]}}, batch});
    ++batches_[batch].instances;
    record_texels_ += batches_[batch].texels_each;
}

/// A counting sort by batch, which keeps the order within each. Every batch fills from its end to its start.
void Page::stage_records() {
    std::uint32_t end = 0;
    for (BatchRecords& batch : batches_)
        batch.first_record = end += batch.instances * batch.texels_each;
    assert(end == record_texels_);

    const std::uint32_t first_stream = size() - streams_.texels;
    const glm::vec4 region_starts{first_stream - palettes_.texels, first_stream, record_texels_, 0};
    staged_.resize(record_texels_ * sizeof(glm::vec4));
    std::for_each(waiting_.rbegin(), waiting_.rend(), [&](Waiting& each) {
        BatchRecords& batch = batches_[each.batch];
        batch.first_record -= batch.texels_each;
        each.record.links += region_starts;
        std::memcpy(&staged_[batch.first_record * sizeof(glm::vec4)], &each.record,
                    batch.texels_each * sizeof(glm::vec4));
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
    send(std::as_bytes(std::span{lights_}));
    for (const Region* const region : {&palettes_, &streams_}) {
        for (const std::span<const std::byte> piece : region->pieces)
            send(piece);
    }
    send_staged();
    cache_.select_texture(page_unit, {GL_TEXTURE_BUFFER, texture_});
    gl_.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer_);
}

}  // namespace mdlrt::detail::render
