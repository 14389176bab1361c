#include <mdlrt/loader/provider.hpp>

#include "resources/file_limit.hpp"
#include "resources/folder.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cstring>

namespace mdlrt {
namespace {

/// What a game would call `file`: its path from the nearest "models" folder, if it is below one.
std::optional<std::string> name_below_models(const std::filesystem::path& file) {
    std::error_code unknown;
    const std::string path = fold_case(path_to_utf8(std::filesystem::absolute(file, unknown).lexically_normal()));
    const std::string normal = '/' + normalise_name(path).value_or("");
    const std::size_t models = normal.rfind("/models/");
    return models != std::string::npos ? std::optional{normal.substr(models + 1)} : std::nullopt;
}

}  // namespace

Result<std::vector<std::byte>> Resource::read_all(std::size_t limit) const {
    return detail::guarded(origin(), [&]() -> Result<std::vector<std::byte>> {
        require_file_bytes(size(), limit);
        std::vector<std::byte> bytes(static_cast<std::size_t>(size()));
        detail::take(read(0, bytes));
        return bytes;
    });
}

Result<void> MemoryResource::read(std::uint64_t offset, std::span<std::byte> into) const {
    if (offset > bytes_.size() || into.size() > bytes_.size() - offset) {
        return fail(ErrorCode::truncated, std::string{origin_},
                    fmt::format("truncated: {} bytes are needed at {:#x}, and it has {}", into.size(), offset, size()));
    }
    if (!into.empty()) std::memcpy(into.data(), bytes_.data() + offset, into.size());
    return {};
}

Result<ModelFiles> ModelFiles::find(const ResourceProvider& provider, std::string_view name) {
    return detail::guarded(name, [&]() -> Result<ModelFiles> {
        ModelFiles files;
        files.provider_ = &provider;
        files.name_ = normalise_name(name).value_or("");
        if (files.name_.ends_with(".mdl")) files.name_.resize(files.name_.rfind('.'));
        if (files.name_.empty()) return fail(ErrorCode::not_found, std::string{name}, "not the name of a model");
        Result<ResourcePtr> mdl = files.companion(".mdl");
        if (!mdl) return detail::pass_on(mdl);
        files.mdl_ = std::move(*mdl);
        return files;
    });
}

Result<ModelFiles> ModelFiles::at(const std::filesystem::path& path) {
    return detail::guarded({}, [&]() -> Result<ModelFiles> {
        ModelFiles files;
        files.name_ = path_to_utf8(path.stem());
        files.folder_ = path.parent_path();
        Result<ResourcePtr> mdl = open_file(path);
        if (!mdl) return detail::pass_on(mdl);
        files.mdl_ = std::move(*mdl);
        return files;
    });
}

Result<ModelFiles> ModelFiles::at(const std::filesystem::path& path, const ResourceProvider& others) {
    Result<ModelFiles> files = at(path);
    if (files) files->others_ = &others;
    return files;
}

Result<ResourcePtr> ModelFiles::companion(std::string_view extension) const {
    return detail::guarded(name_, [&]() -> Result<ResourcePtr> {
        const std::string wanted = name_ + std::string{extension};
        Result<ResourcePtr> beside = provider_ != nullptr ? provider_->open(wanted) : open_beside(wanted);
        if (!beside && beside.error().file.empty()) beside.error().file = wanted;
        const ResourceProvider* const others = provider_ != nullptr ? provider_ : others_;
        if (!detail::is_miss(beside) || others == nullptr) return beside;

        // The games look each file up alone: KotOR by its bare name, wherever a mod keeps it, and Source by its path.
        const std::string bare = fold_case(wanted.substr(wanted.rfind('/') + 1));
        std::optional<std::string> name;
        if (extension == ".mdx") {
            if (provider_ == nullptr || bare != wanted) name = bare;
        } else if (provider_ == nullptr) {
            name = name_below_models(folder_ / path_from_utf8(wanted));
        }
        if (!name) return beside;
        Result<ResourcePtr> elsewhere = others->open(*name);
        return detail::is_miss(elsewhere) ? std::move(beside) : std::move(elsewhere);
    });
}

Result<ResourcePtr> ModelFiles::open_beside(const std::string& file_name) const {
    Result<ResourcePtr> exact = open_file(folder_ / path_from_utf8(file_name));
    if (!detail::is_miss(exact)) return exact;
    const std::optional<std::filesystem::path> other_case = Listing::recent(folder_)->file(fold_case(file_name));
    return other_case ? open_file(*other_case) : std::move(exact);
}

}  // namespace mdlrt
