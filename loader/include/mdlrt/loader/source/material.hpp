/// Source's materials (.vmt), resolved as a modern PC would: patches applied, conditions decided.
/// A `Vmt` is a plain value. These functions keep no state and are safe from any thread.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>
#include <mdlrt/loader/source/key_values.hpp>

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <map>
#include <optional>

namespace mdlrt::source {

/// Look-ups take a parameter's name in lower case, with its `$`, and return only finite numbers.
struct Vmt {
    std::string origin;  ///< The file it came from.
    std::string shader;  ///< In lower case, without a mod's `sdk_`: "vertexlitgeneric". Empty if the file has none.
    std::map<std::string, std::string, std::less<>> parameters;
    std::vector<KeyValues> proxies;  ///< The blocks within `Proxies`, in file order.

    [[nodiscard]] bool has(std::string_view name) const noexcept;
    /// The number that the value begins with, which is 0 for a word.
    [[nodiscard]] float number(std::string_view name, float fallback = 0) const noexcept;
    [[nodiscard]] bool flag(std::string_view name) const noexcept { return number(name) != 0; }
    /// `[r g b]` as written, `{r g b}` divided by 255, or one number for all three. Missing components are 0.
    [[nodiscard]] glm::vec3 vector(std::string_view name, glm::vec3 fallback = glm::vec3{1}) const noexcept;
    /// A matrix for (u, v, 1); the identity if the parameter is absent.
    [[nodiscard]] glm::mat3 uv_transform(std::string_view name) const noexcept;
    /// The resource that a texture parameter names, as "materials/models/alyx/eye.vtf", to pass to
    /// `load_texture`. Empty if it is absent, blank, or one that the game supplies (`env_cubemap`, `_rt_...`).
    [[nodiscard]] std::string texture(std::string_view name) const;
};

/// Reads `file`, and through `provider` what a patch includes. Broken text is a warning, and what was read is kept.
[[nodiscard]] Result<Vmt> load_vmt(const Resource& file, const ResourceProvider& provider,
                                   const LoadOptions& options = {});

/// The resource that a model's material `name` would be in one of its folders. Empty if that leaves the search path.
[[nodiscard]] std::optional<std::string> vmt_path(std::string_view folder, std::string_view name);

/// Finds a model's material `name` in the first of its `folders` (cdtextures) that has it, else directly under
/// "materials/". Fails with `ErrorCode::not_found`, naming what was tried. Nothing is cached.
[[nodiscard]] Result<Vmt> find_vmt(const ResourceProvider& provider, std::span<const std::string_view> folders,
                                   std::string_view name, const LoadOptions& options = {});

}  // namespace mdlrt::source
