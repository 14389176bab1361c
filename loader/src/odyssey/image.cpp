#include <mdlrt/loader/odyssey/image.hpp>

#include "memory/poison.hpp"
#include "odyssey/relocate.hpp"
#include "text/scan.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/text.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

using detail::take;

FileHeader read_sizes(const Resource& mdl, const Limits& limits) {
    const auto refuse = [&](ErrorCode code, std::string message) {
        throw Error{code, {}, std::move(message), "file.content_size", offsetof(FileHeader, content_size)};
    };
    if (mdl.size() < sizeof(FileHeader) + sizeof(ModelHeader))
        refuse(ErrorCode::truncated, fmt::format("truncated: {} bytes cannot hold a model header", mdl.size()));
    FileHeader sizes{};
    take(mdl.read(0, std::as_writable_bytes(std::span{&sizes, 1})));

    const std::uint64_t content = sizes.content_size;
    const std::uint64_t available = mdl.size() - sizeof(FileHeader);
    if (content > available)
        refuse(ErrorCode::truncated,
               fmt::format("truncated: {} bytes are declared, and {} follow", content, available));
    if (content < sizeof(ModelHeader))
        refuse(ErrorCode::malformed, fmt::format("{} bytes cannot hold a model header", content));
    if (content + sizes.mdx_size > std::min<std::uint64_t>(limits.file_bytes, 1U << 31)) {
        refuse(ErrorCode::limit_exceeded, fmt::format("{} bytes with its MDX is past the file_bytes limit of {}",
                                                      content + sizes.mdx_size, limits.file_bytes));
    }
    return sizes;
}

/// Whether the model is text. Refuses any other format.
bool is_text(const Resource& mdl) {
    const Signature signature = take(identify(mdl));
    if (signature.format != Format::odyssey) throw Error{ErrorCode::unsupported, {}, "not an Odyssey model"};
    return signature.text;
}

template <class T>
Strided<T> packed(const Ptr32<Unaligned<T>>& first, std::uint32_t count) {
    return {reinterpret_cast<const std::byte*>(first.get()), sizeof(T), first ? count : 0};
}

}  // namespace

Result<Image> Image::load(const Arena& arena, std::string_view name, std::span<const std::byte> mdl,
                          std::span<const std::byte> mdx, const LoadOptions& options) {
    return detail::guarded(name, [&]() -> Result<Image> {
        const MemoryResource content{name, mdl};
        const MemoryResource rows{name, mdx};
        if (is_text(content)) throw Error{ErrorCode::unsupported, {}, "a text model must be compiled first"};
        const FileHeader sizes = read_sizes(content, options.limits);
        return read(arena, content, sizes, &rows, options);
    });
}

Result<Image> Image::load(const Arena& arena, const ModelFiles& files, const LoadOptions& options,
                          const ResourceProvider* others, const SupermodelFinder& find_supermodel) {
    return detail::guarded(files.mdl().origin(), [&]() -> Result<Image> {
        if (is_text(files.mdl())) {
            const std::string_view name = files.mdl().origin();
            const TextOptions compiling{.files = others != nullptr ? others : files.provider(),
                                        .load = options,
                                        .find_supermodel = find_supermodel};
            const WrittenModel binary =
                take(compile_text(name, mdlrt::text::read(files.mdl(), options.limits), compiling));
            Image image = take(load(arena, name, binary.mdl, binary.mdx, options));
            image.from_text_ = true;
            return image;
        }
        const FileHeader sizes = read_sizes(files.mdl(), options.limits);
        Result<ResourcePtr> mdx = sizes.mdx_size > 0 ? files.companion(".mdx") : nullptr;
        if (!mdx) return detail::pass_on(mdx);
        return read(arena, files.mdl(), sizes, mdx->get(), options);
    });
}

Image Image::read(const Arena& arena, const Resource& mdl, const FileHeader& sizes, const Resource* mdx,
                  const LoadOptions& options) {
    const std::size_t content_size = sizes.content_size;
    const std::size_t mdx_size = sizes.mdx_size;
    if (mdx_size > 0 && mdx->size() < mdx_size) {
        throw Error{
            ErrorCode::truncated, std::string{mdx->origin()},
            fmt::format("truncated: the model declares an MDX of {} bytes, and it has {}; it may be another build's",
                        mdx_size, mdx->size())};
    }

    Image image;
    const std::size_t mdx_start = start_after(content_size);
    image.block_ = take(arena.allocate(mdx_start + mdx_size));
    const std::span content{image.block_.data(), content_size};
    const std::span rows{image.block_.data() + mdx_start, mdx_size};
    poison(content.data() + content_size, mdx_start - content_size);

    const Block scratch = take(arena.allocate(Claims::scratch_bytes(content_size)));
    Relocation job{Blob{content, mdl, scratch.data()}, rows, mdl.origin(), options};
    relocate_model(job);
    if (mdx_size > 0) take(mdx->read(0, rows));

    image.vertex_data_ = job.vertex_data;
    image.content_size_ = content_size;
    image.node_total_ = job.node_total;
    image.game_ = job.game;
    return image;
}

std::string_view Image::supermodel_name() const noexcept {
    return unless_null(header().supermodel_name.get());
}

std::size_t Image::file_offset(const void* record) const noexcept {
    return static_cast<std::size_t>(static_cast<const std::byte*>(record) - block_.data()) + sizeof(FileHeader);
}

std::string_view Image::name(const Node& node) const noexcept {
    return header().names[node.name_index].get();
}

const MeshTail& Image::tail(const MeshNode& mesh) const noexcept {
    return *reinterpret_cast<const MeshTail*>(reinterpret_cast<const std::byte*>(&mesh) + mesh_header_size(game_) -
                                              sizeof(MeshTail));
}

const K2MeshFields* Image::k2_fields(const MeshNode& mesh) const noexcept {
    return game_ == Game::k2 ? reinterpret_cast<const K2MeshFields*>(&mesh + 1) : nullptr;
}

Rows Image::rows(const MeshNode& mesh) const noexcept {
    const std::uint32_t count = mesh.vertex_count;
    Rows rows;
    if (count == 0) return rows;
    if (const auto* saber = fields<SaberFields>(mesh))
        return {packed(saber->positions, count), packed(saber->normals, count), packed(saber->uvs, count)};

    const auto view = [&]<class T>(Strided<T>& into, const I32& stored, std::uint32_t size, std::uint32_t skip = 0) {
        const std::int32_t offset = row_offset(mesh, stored, size);
        if (offset >= 0) into = {vertex_data_.data() + tail(mesh).first_row + offset + skip, mesh.row_size, count};
    };
    view(rows.positions, mesh.row_offsets.position, sizeof(Vec3));
    view(rows.normals, mesh.row_offsets.normal, sizeof(Vec3));
    view(rows.uvs, mesh.row_offsets.uv[0], sizeof(Vec2));
    view(rows.lightmap_uvs, mesh.row_offsets.uv[1], sizeof(Vec2));
    view(rows.along_v, mesh.row_offsets.tangent_basis, 3 * sizeof(Vec3));
    view(rows.along_u, mesh.row_offsets.tangent_basis, 3 * sizeof(Vec3), sizeof(Vec3));
    if (const auto* skin = fields<SkinFields>(mesh)) {
        view(rows.weights, skin->weights_offset, sizeof(glm::vec4));
        view(rows.slots, skin->slots_offset, sizeof(glm::vec4));
    }
    return rows;
}

std::span<const U16> Image::indices(const MeshNode& mesh, std::size_t list) const noexcept {
    if (list >= mesh.index_offsets.size() || mesh.index_counts[list] == 0) return {};
    return {reinterpret_cast<const U16*>(block_.data() + mesh.index_offsets[list].get()),
            mesh.index_counts[list].get()};
}

const AabbBox* Image::aabb_tree(const MeshNode& mesh) const noexcept {
    const auto* const aabb = fields<AabbFields>(mesh);
    return aabb == nullptr || static_cast<const void*>(aabb->root.get()) == block_.data() ? nullptr : aabb->root.get();
}

void Image::link(const Image& supermodel) noexcept {
    reinterpret_cast<ModelHeader*>(block_.data())->supermodel.set(&supermodel.header());
}

void Image::set_reference_count(int count) noexcept {
    reinterpret_cast<ModelHeader*>(block_.data())->reference_count = count;
}

std::string_view unless_null(std::string_view name) noexcept {
    return same_name(name, "null") ? std::string_view{} : name;
}

}  // namespace mdlrt::odyssey
