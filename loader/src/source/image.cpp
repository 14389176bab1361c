// Loads a model into one block, as its .mdl, .vvd and .vtx in turn. Each is read straight into place and checked there.
#include <mdlrt/loader/source/image.hpp>

#include "memory/poison.hpp"
#include "resources/file_limit.hpp"
#include "source/mdl.hpp"
#include "source/reading.hpp"
#include "source/vtx.hpp"
#include "source/vvd.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/physics.hpp>

namespace mdlrt::source {
namespace {

/// Tells the format from the same read, which spares a system call.
void read_mdl_header(const Resource& mdl, Header& header) {
    const std::span bytes = std::as_writable_bytes(std::span{&header, 1})
                                .first(static_cast<std::size_t>(std::min<std::uint64_t>(mdl.size(), sizeof header)));
    detail::take(mdl.read(0, bytes));
    if (detail::take(identify(MemoryResource{mdl.origin(), bytes})).format != Format::source)
        refuse(ErrorCode::unsupported, mdl, "header.id", 0, "not a Source model");
    require_header<Header>(mdl);
    if (header.length > 0 && static_cast<std::uint64_t>(header.length) > mdl.size()) {
        refuse(ErrorCode::truncated, mdl, "header.length", offsetof(Header, length),
               fmt::format("truncated: it should have {} bytes, and has {}", header.length.get(), mdl.size()));
    }
}

/// The root LOD that the .mdl and .vtx allow. The shadow LOD is never one.
int finest_lod(const Header& mdl, const Resource& vtx, int wanted) {
    require_header<vtx::Header>(vtx);
    if (wanted <= 0) return 0;
    vtx::Header header;
    read_header(vtx, header);
    int choices = std::clamp(header.lod_count.get(), 1, max_lods);
    if ((mdl.flags & header_flag::has_shadow_lod) != 0) --choices;
    if (mdl.allowed_root_lods != 0) choices = std::min<int>(choices, mdl.allowed_root_lods);
    return std::clamp(wanted, 0, std::max(choices - 1, 0));
}

/// Empty if the file is too short to hold one.
std::optional<std::int32_t> word_at(const Resource& file, std::size_t offset) {
    I32 word;
    if (file.size() < offset + sizeof word) return std::nullopt;
    detail::take(file.read(offset, std::as_writable_bytes(std::span{&word, 1})));
    return word.get();
}

/// Null for a file that is not there.
ResourcePtr unless_missing(Result<ResourcePtr> file) {
    if (detail::is_miss(file)) return nullptr;
    return detail::take(std::move(file));
}

struct FoundVtx {
    ResourcePtr file;             ///< Null if there is no .vtx at all.
    ResourcePtr stale_preferred;  ///< The .dx90.vtx, if it was passed over.
};

/// A .vtx has no signature, so a file whose version and checksum are both wrong is taken for something else.
Error unmatched_vtx(const Resource& file, std::optional<std::int32_t> checksum, std::int32_t wanted) {
    const std::string origin{file.origin()};
    if (checksum && word_at(file, offsetof(vtx::Header, version)) != vtx_version)
        return {ErrorCode::unsupported, origin, describe_impostor(file, "a .vtx"), "header.version", 0};
    return {ErrorCode::mismatch, origin,
            checksum ? describe_checksums(*checksum, wanted) : "truncated before its checksum", "header.checksum",
            offsetof(vtx::Header, checksum)};
}

FoundVtx matching_vtx(const ModelFiles& files, std::int32_t wanted) {
    constexpr std::string_view preferred = ".dx90.vtx";
    std::optional<Error> first_stale;
    FoundVtx found;
    for (const std::string_view extension : {preferred, {".vtx"}, {".dx80.vtx"}, {".sw.vtx"}}) {
        found.file = unless_missing(files.companion(extension));
        if (!found.file) continue;
        const std::optional<std::int32_t> checksum = word_at(*found.file, offsetof(vtx::Header, checksum));
        if (checksum == wanted) return found;
        if (first_stale) continue;
        first_stale = unmatched_vtx(*found.file, checksum, wanted);
        if (extension == preferred) found.stale_preferred = std::move(found.file);
    }
    if (first_stale) throw Error{*first_stale};
    return found;
}

void warn_of_stale_physics(const ModelFiles& files, std::int32_t checksum, const LoadOptions& options) {
    const Result<ResourcePtr> file = files.companion(".phy");
    const std::optional<std::int32_t> found = file ? word_at(**file, offsetof(phy::Header, checksum)) : checksum;
    if (found == checksum) return;
    std::string why = found ? describe_checksums(*found, checksum) : "too short to hold a checksum";
    if (found && word_at(**file, offsetof(phy::Header, size)) != std::int32_t{sizeof(phy::Header)})
        why = describe_impostor(**file, "a .phy");
    detail::warn(options.on_warning, detail::Rule::phy_checksum, (*file)->origin(), std::move(why));
}

/// The game opens the .dx90.vtx if there is one, whatever its checksum.
void warn_of_stale_vtx(const FoundVtx& vtx, const LoadOptions& options) {
    if (!vtx.stale_preferred) return;
    detail::warn(options.on_warning, detail::Rule::vtx_checksum, vtx.stale_preferred->origin(),
                 fmt::format("its checksum is not the .mdl's, so {} is used instead", vtx.file->origin()));
}

void warn_of_missing_geometry(const Header& header, std::string_view origin, bool has_vvd, bool has_vtx,
                              const LoadOptions& options) {
    const auto has_meshes = [](const BodyPart& part) {
        const auto models = part.models();
        return std::any_of(models.begin(), models.end(),
                           [](const Submodel& model) { return model.meshes.size() != 0; });
    };
    const auto parts = header.body_parts();
    if ((has_vvd && has_vtx) || !options.on_warning || std::none_of(parts.begin(), parts.end(), has_meshes)) return;
    detail::warn(options.on_warning, detail::Rule::missing_geometry, origin,
                 fmt::format("has meshes but no {}, so only its skeleton and clips are loaded",
                             has_vvd ? ".vtx" : (has_vtx ? ".vvd" : ".vvd or .vtx")));
}

}  // namespace

Image Image::read(const Arena& arena, const Resource& mdl, const Header& stored, const Resource* vvd,
                  const Resource* vtx, const LoadOptions& options) {
    const bool geometry = vvd != nullptr && vtx != nullptr && stored.body_parts.count > 0;
    require_file_bytes(mdl.size(), options.limits.file_bytes);
    std::optional<VvdReader> vertex_file;
    if (geometry) {
        require_file_bytes(std::max({vvd->size(), vtx->size(), mdl.size() + vvd->size() + vtx->size()}),
                           options.limits.file_bytes);
        vertex_file.emplace(*vvd, stored.checksum, finest_lod(stored, *vtx, options.root_lod));
    }

    Image image;
    image.mdl_size_ = static_cast<std::size_t>(mdl.size());
    const std::size_t vvd_at = start_after(image.mdl_size_);
    const std::size_t vvd_end = vvd_at + (geometry ? vertex_file->resident_size() : 0), vtx_at = start_after(vvd_end);
    image.block_ =
        detail::take(arena.allocate(geometry ? vtx_at + static_cast<std::size_t>(vtx->size()) : image.mdl_size_));
    const std::span block{image.block_.data(), image.block_.size()};
    const std::span mdl_bytes = block.first(image.mdl_size_);
    detail::take(mdl.read(0, mdl_bytes));

    auto& header = *reinterpret_cast<Header*>(block.data());
    header.unused_virtual_model = header.unused_block_model = 0;
    header.vertex_file.set(geometry ? at_offset<vvd::Header>(block.data(), vvd_at) : nullptr);
    header.index_file.set(geometry ? at_offset<vtx::Header>(block.data(), vtx_at) : nullptr);
    header.root_lod = static_cast<U8>(geometry ? vertex_file->root_lod() : 0);
    if (header.root_lod != 0 &&
        apply_root_lod(mdl.origin(), mdl_bytes, header.root_lod) != vertex_file->vertex_count()) {
        detail::warn(options.on_warning, detail::Rule::root_lod_ignored, mdl.origin(),
                     "its vertex counts for each LOD disagree with the .vvd's, so every LOD is kept");
        image = Image{};
        return read(arena, mdl, stored, vvd, vtx, {options.limits, options.on_warning});
    }
    convert_mdl(mdl.origin(), mdl_bytes, options);
    check_mdl(mdl.origin(), mdl_bytes, geometry ? std::optional{vertex_file->vertex_count()} : std::nullopt);
    if (!geometry) return image;

    poison(&block[image.mdl_size_], vvd_at - image.mdl_size_);
    poison(&block[vvd_end], vtx_at - vvd_end);
    vertex_file->read_into(&block[vvd_at], header.bones.size());
    image.vertices_ = header.vertex_file->vertices(vertex_file->vertex_count());
    image.tangents_ = header.vertex_file->tangents(vertex_file->vertex_count());
    detail::take(vtx->read(0, block.subspan(vtx_at)));
    image.vtx_padding_ = check_vtx(vtx->origin(), block.subspan(vtx_at), header);
    return image;
}

Result<Image> Image::load(const Arena& arena, std::string_view name, std::span<const std::byte> mdl,
                          std::span<const std::byte> vvd, std::span<const std::byte> vtx, const LoadOptions& options) {
    // The companions' full names are made only for an error, since that takes the heap.
    const MemoryResource mdl_file{name, mdl}, vvd_file{".vvd", vvd}, vtx_file{".vtx", vtx};
    return detail::guarded(name, [&]() -> Result<Image> {
        try {
            Header header;
            read_mdl_header(mdl_file, header);
            Image image = read(arena, mdl_file, header, vvd.empty() ? nullptr : &vvd_file,
                               vtx.empty() ? nullptr : &vtx_file, options);
            warn_of_missing_geometry(image.header(), name, !vvd.empty(), !vtx.empty(), options);
            return image;
        } catch (Error& error) {
            if (error.file == vvd_file.origin() || error.file == vtx_file.origin())
                error.file.insert(0, name.substr(0, name.size() - (name.ends_with(".mdl") ? 4 : 0)));
            throw;
        }
    });
}

Result<Image> Image::load(const Arena& arena, const ModelFiles& files, const LoadOptions& options, Parts parts) {
    return detail::guarded(files.mdl().origin(), [&]() -> Result<Image> {
        Header header;
        read_mdl_header(files.mdl(), header);
        if (parts == Parts::mdl_only) return read(arena, files.mdl(), header, nullptr, nullptr, options);
        const ResourcePtr vvd = header.body_parts.count > 0 ? unless_missing(files.companion(".vvd")) : nullptr;
        const FoundVtx vtx = header.body_parts.count > 0 ? matching_vtx(files, header.checksum) : FoundVtx{};
        Image image = read(arena, files.mdl(), header, vvd.get(), vtx.file.get(), options);
        warn_of_missing_geometry(image.header(), files.mdl().origin(), vvd != nullptr, vtx.file != nullptr, options);
        if (!options.on_warning) return image;
        warn_of_stale_vtx(vtx, options);
        warn_of_stale_physics(files, header.checksum, options);
        return image;
    });
}

Result<ResourcePtr> find_vtx(const ModelFiles& files) {
    return detail::guarded(files.mdl().origin(), [&]() -> Result<ResourcePtr> {
        Header header;
        read_header(files.mdl(), header);
        if (ResourcePtr file = matching_vtx(files, header.checksum).file) return file;
        return fail(ErrorCode::not_found, files.name() + ".dx90.vtx", "no such file");
    });
}

Result<Block> Image::load_block(const Arena& arena, const Resource& ani, int index, const Limits& limits) const {
    return detail::guarded(ani.origin(), [&]() -> Result<Block> {
        Chars<4> id;
        read_header(ani, id);
        if (id.get() != "IDAG") refuse(ErrorCode::unsupported, ani, "header.id", 0, describe_impostor(ani, "an .ani"));
        const auto blocks = header().animation_blocks();
        if (index < 1 || static_cast<std::size_t>(index) >= blocks.size())
            throw Error{ErrorCode::bad_index, {}, fmt::format("the model has no animation block {}", index)};
        const std::int64_t start = blocks[index].start, end = blocks[index].end;
        if (start < 0 || end < start || static_cast<std::uint64_t>(end) > ani.size()) {
            throw Error{ErrorCode::out_of_bounds,
                        {},
                        fmt::format("block {} runs from {:#x} to {:#x}, and the file has {} bytes: it is truncated, or "
                                    "was not compiled with this model",
                                    index, start, end, ani.size())};
        }
        require_file_bytes(static_cast<std::uint64_t>(end - start), limits.file_bytes);
        Block block = detail::take(arena.allocate(static_cast<std::size_t>(end - start)));
        detail::take(ani.read(static_cast<std::uint64_t>(start), {block.data(), block.size()}));
        return block;
    });
}

}  // namespace mdlrt::source
