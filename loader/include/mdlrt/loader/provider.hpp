/// Where bytes come from. A host with its own file system implements `ResourceProvider` and `Resource`;
/// the others use `Resources` (resources.hpp).
#pragma once

#include <mdlrt/loader/result.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace mdlrt {

/// The kind of place that holds a resource. Odyssey ranks them in this order to choose between a TPC and a TGA.
enum class Place { key, archive, rim, folder };

/// An open file. It stays readable after its provider is unmounted or destroyed.
class MDLRT_API Resource {
public:
    virtual ~Resource() = default;

    [[nodiscard]] virtual std::uint64_t size() const noexcept = 0;
    /// Fills all of `into` from `offset`, or fails. Must be safe from several threads at once.
    [[nodiscard]] virtual Result<void> read(std::uint64_t offset, std::span<std::byte> into) const = 0;
    /// For messages: any text, such as a path or "archive:entry". Lives as long as the resource.
    [[nodiscard]] virtual std::string_view origin() const noexcept = 0;
    [[nodiscard]] virtual Place place() const noexcept { return Place::folder; }

    /// The whole file, or `ErrorCode::limit_exceeded` if it is longer than `limit`.
    [[nodiscard]] Result<std::vector<std::byte>> read_all(std::size_t limit) const;
};

using ResourcePtr = std::unique_ptr<const Resource>;

class MDLRT_API ResourceProvider {
public:
    virtual ~ResourceProvider() = default;

    /// Opens a name with its extension, such as "c_hutt.mdx" or "materials/models/alyx/eye.vmt", or fails with
    /// `ErrorCode::not_found`. The libraries pass names as `normalise_name` spells them.
    /// Must be safe from several threads at once.
    [[nodiscard]] virtual Result<ResourcePtr> open(std::string_view name) const = 0;
    /// The places searched, in order, for messages about what is missing.
    [[nodiscard]] virtual std::vector<std::string> places() const { return {}; }
};

/// Bytes already in memory. Borrows both arguments.
class MDLRT_API MemoryResource final : public Resource {
public:
    MemoryResource(std::string_view origin, std::span<const std::byte> bytes) noexcept
        : origin_(origin), bytes_(bytes) {}

    [[nodiscard]] std::uint64_t size() const noexcept override { return bytes_.size(); }
    [[nodiscard]] Result<void> read(std::uint64_t offset, std::span<std::byte> into) const override;
    [[nodiscard]] std::string_view origin() const noexcept override { return origin_; }

private:
    std::string_view origin_;
    std::span<const std::byte> bytes_;
};

/// Opens a regular file, exactly as named.
[[nodiscard]] Result<ResourcePtr> open_file(const std::filesystem::path& path);

/// A model's .mdl, open, and the way to the files that go with it.
class ModelFiles {
public:
    /// By resource name, with or without ".mdl". Borrows `provider`.
    [[nodiscard]] static Result<ModelFiles> find(const ResourceProvider& provider, std::string_view name);
    /// By path. Companions are that path with another extension, in any letter case.
    [[nodiscard]] static Result<ModelFiles> at(const std::filesystem::path& path);
    /// The same, but a companion that is not beside it is looked for in `others`, as the game would name it: a mod may
    /// ship only the .mdl. Borrows `others`.
    [[nodiscard]] static Result<ModelFiles> at(const std::filesystem::path& path, const ResourceProvider& others);

    /// The resource name or the file's name, without its extension.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] const Resource& mdl() const noexcept { return *mdl_; }
    /// Null if it was opened by path.
    [[nodiscard]] const ResourceProvider* provider() const noexcept { return provider_; }
    /// Opens the companion with an extension such as ".mdx" or ".dx90.vtx". An error names the missing file.
    [[nodiscard]] Result<ResourcePtr> companion(std::string_view extension) const;

private:
    ModelFiles() = default;
    [[nodiscard]] Result<ResourcePtr> open_beside(const std::string& file_name) const;

    std::string name_;
    ResourcePtr mdl_;
    const ResourceProvider* provider_ = nullptr;
    std::filesystem::path folder_;
    const ResourceProvider* others_ = nullptr;
};

}  // namespace mdlrt
