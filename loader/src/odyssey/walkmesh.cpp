// A file may put its tables at any offset, so each is read to an aligned place of its own, where it is an array of
// plain numbers. The faces' stored planes are not read: in some placeables they disagree with the corners.
#include <mdlrt/loader/odyssey/walkmesh.hpp>

#include "memory/poison.hpp"
#include "resources/file_limit.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/fields.hpp>

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace mdlrt::odyssey {
namespace bwm {
namespace {

struct Array {
    U32 count, offset;
};

struct Header {
    Chars<8> signature;
    U32 is_room;
    Vec3 use_points[2];
    Vec3 absolute_use_points[2];
    Vec3 position;
    Array vertices;
    U32 face_count, corners, surfaces, normals, distances;
    Array tree;
    U32 root;
    Array neighbours, open_edges, perimeters;
};
static_assert(sizeof(Header) == 136 && offsetof(Header, vertices) == 72 && offsetof(Header, tree) == 100);
static_assert(sizeof(WalkmeshBox) == 44 && sizeof(OpenEdge) == 8);

bool is_finite(const glm::vec3& point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

Header read_header(const Resource& file) {
    Header header{};
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(file.size(), sizeof header));
    detail::take(file.read(0, std::as_writable_bytes(std::span{&header, 1}).first(size)));
    if (header.signature.get() != "BWM V1.0")
        throw Error{ErrorCode::unsupported, {}, "not a BWM V1.0 walkmesh", "header.signature", 0};
    if (size < sizeof header) {
        throw Error{ErrorCode::truncated,
                    {},
                    fmt::format("truncated: it needs {} bytes, and the file has {}", sizeof header, size),
                    "header",
                    0};
    }
    if (!is_finite(header.use_points[0]) || !is_finite(header.use_points[1]))
        throw Error{ErrorCode::malformed, {}, "not finite", "header.use_points", offsetof(Header, use_points)};
    if (!is_finite(header.position))
        throw Error{ErrorCode::malformed, {}, "not finite", "header.position", offsetof(Header, position)};
    if (header.neighbours.count > header.face_count) {
        throw Error{ErrorCode::bad_index,
                    {},
                    fmt::format("{} of {} faces are walkable", header.neighbours.count.get(), header.face_count.get()),
                    "header.neighbours",
                    offsetof(Header, neighbours)};
    }
    return header;
}

/// Gives each table its place in the block, and then reads them there.
class Reader {
public:
    template <class T>
    struct Table {
        const char* field;
        std::uint32_t offset;  ///< In the file.
        std::size_t count;
        std::size_t place;  ///< In the block.
    };

    Reader(const Resource& file, const Header& header) : file_(file), header_(header) {}

    /// `offset` is a field of the header.
    template <class T>
    Table<T> plan(const char* field, const U32& offset, std::uint64_t count, const Limits& limits) {
        const std::uint64_t bytes = count * sizeof(T);
        if (count != 0 && offset + bytes > file_.size()) {
            throw Error{ErrorCode::out_of_bounds,
                        {},
                        fmt::format("{} bytes at {:#x} leave the file's {}", bytes, offset.get(), file_.size()),
                        field,
                        static_cast<std::uint64_t>(offset.bytes - reinterpret_cast<const unsigned char*>(&header_))};
        }
        const std::size_t place = size_;
        require_file_bytes(place + bytes, limits.file_bytes);  // Tables can overlap, and so add up to more.
        size_ = start_after(place + static_cast<std::size_t>(bytes));
        return {field, offset, static_cast<std::size_t>(count), place};
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    template <class T>
    std::span<const T> read(const Table<T>& table, const Block& block) const {
        std::byte* const first = block.data() + table.place;
        const std::size_t bytes = table.count * sizeof(T);
        poison(first + bytes, start_after(table.place + bytes) - table.place - bytes);
        if (bytes != 0) detail::take(file_.read(table.offset, {first, bytes}));
        return {reinterpret_cast<const T*>(first), table.count};
    }

    /// Refuses the first entry that is not sound.
    template <class T, class IsSound>
    std::span<const T> read(const Table<T>& table, const Block& block, ErrorCode code, const char* fault,
                            IsSound is_sound) const {
        const std::span<const T> entries = read(table, block);
        for (std::size_t index = 0; index < entries.size(); ++index) {
            if (!is_sound(entries[index])) throw Error{code, {}, fault, table.field, table.offset + index * sizeof(T)};
        }
        return entries;
    }

private:
    const Resource& file_;
    const Header& header_;
    std::size_t size_ = 0;
};

/// Null for a sound tree. It is walked a level at a time, and the walk ends at the first node that is met twice.
const char* fault_of(std::span<const WalkmeshBox> tree, std::uint32_t root, std::size_t faces, int depth_limit) {
    if (tree.empty()) return nullptr;
    if (root != 0) return "does not begin with its root";
    for (const WalkmeshBox& box : tree) {
        if (!is_finite(box.min) || !is_finite(box.max)) return "has a box that is not finite";
        if (box.face < -1 || box.face >= std::int64_t(faces)) return "names a face that does not exist";
        if (std::min(box.left, box.right) < -1 || std::max(box.left, box.right) >= std::ssize(tree))
            return "names a node that does not exist";
    }
    std::vector<bool> met(tree.size());
    std::vector<std::int32_t> level{0}, below;
    for (int depth = 1; !level.empty(); ++depth) {
        if (depth > depth_limit) return "is deeper than the tree_depth limit";
        for (const std::int32_t node : level) {
            if (met[node]) return "has a node with two parents";
            met[node] = true;
            for (const std::int32_t child : {tree[node].left, tree[node].right}) {
                if (child >= 0) below.push_back(child);
            }
        }
        level.swap(below);
        below.clear();
    }
    return nullptr;
}

}  // namespace
}  // namespace bwm

Result<Walkmesh> Walkmesh::load(const Arena& arena, const Resource& file, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<Walkmesh> {
        const Limits& limits = options.limits;
        require_file_bytes(file.size(), limits.file_bytes);
        const bwm::Header header = bwm::read_header(file);
        const std::int64_t edges = std::int64_t{3} * header.face_count;

        bwm::Reader reader{file, header};
        const auto vertices = reader.plan<glm::vec3>("vertices", header.vertices.offset, header.vertices.count, limits);
        const auto corners = reader.plan<std::uint32_t>("corners", header.corners, edges, limits);
        const auto surfaces = reader.plan<std::uint32_t>("surfaces", header.surfaces, header.face_count, limits);
        const auto tree = reader.plan<WalkmeshBox>("tree", header.tree.offset, header.tree.count, limits);
        const auto neighbours = reader.plan<std::int32_t>("neighbours", header.neighbours.offset,
                                                          std::uint64_t{3} * header.neighbours.count, limits);
        const auto open_edges =
            reader.plan<OpenEdge>("open_edges", header.open_edges.offset, header.open_edges.count, limits);
        const auto perimeters =
            reader.plan<std::uint32_t>("perimeters", header.perimeters.offset, header.perimeters.count, limits);

        Walkmesh mesh;
        mesh.block_ = detail::take(arena.allocate(reader.size()));
        mesh.is_room_ = header.is_room != 0;
        mesh.position_ = header.position;
        mesh.use_points_ = {header.use_points[0], header.use_points[1]};
        mesh.vertices_ = reader.read(vertices, mesh.block_, ErrorCode::malformed, "not finite", bwm::is_finite);
        mesh.corners_ = reader.read(corners, mesh.block_, ErrorCode::bad_index, "there is no such vertex",
                                    [&](std::uint32_t vertex) { return vertex < vertices.count; });
        mesh.surfaces_ = reader.read(surfaces, mesh.block_);
        mesh.neighbours_ = reader.read(neighbours, mesh.block_, ErrorCode::bad_index, "there is no such edge",
                                       [&](std::int32_t edge) { return edge >= -1 && edge < edges; });
        mesh.open_edges_ = reader.read(open_edges, mesh.block_, ErrorCode::bad_index, "there is no such edge",
                                       [&](const OpenEdge& open) { return open.edge < edges; });
        std::uint32_t last_end = 0;
        mesh.perimeters_ = reader.read(
            perimeters, mesh.block_, ErrorCode::bad_index, "the loop ends out of order or out of range",
            [&](std::uint32_t end) { return end >= std::exchange(last_end, end) && end <= open_edges.count; });
        mesh.tree_ = reader.read(tree, mesh.block_);
        if (const char* const fault = bwm::fault_of(mesh.tree_, header.root, surfaces.count, limits.tree_depth)) {
            mesh.tree_ = {};
            detail::warn(options.on_warning, detail::Rule::walkmesh_tree, file.origin(),
                         fmt::format("its tree {}, so rays try every face", fault));
        }
        return mesh;
    });
}

}  // namespace mdlrt::odyssey
