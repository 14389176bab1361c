#include <mdlrt/loader/provider.hpp>

#include "resources/file_limit.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cstring>

namespace mdlrt {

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

Result<ResourcePtr> ModelFiles::companion(std::string_view extension) const {
    return detail::guarded(name_, [&]() -> Result<ResourcePtr> {
        const std::string wanted = name_ + std::string{extension};
        Result<ResourcePtr> exact =
            provider_ != nullptr ? provider_->open(wanted) : open_file(folder_ / path_from_utf8(wanted));
        if (!exact && exact.error().file.empty()) exact.error().file = wanted;
        if (provider_ != nullptr || !detail::is_miss(exact)) return exact;

        std::error_code unreadable;
        for (const auto& entry : std::filesystem::directory_iterator{folder_.empty() ? "." : folder_, unreadable}) {
            const std::filesystem::path name = entry.path().filename();
            if (same_name(path_to_utf8(name), wanted)) return open_file(folder_ / name);
        }
        return exact;
    });
}

}  // namespace mdlrt
