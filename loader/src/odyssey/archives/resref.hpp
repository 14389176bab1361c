// The engine knows a resource by a resref of up to 16 bytes and a type number. We spell the pair "resref.ext".
#pragma once

#include <mdlrt/loader/fields.hpp>

#include <optional>
#include <string>

namespace mdlrt::odyssey {

using ResRef = Chars<16>;

/// A type with no known extension is spelt as its number.
[[nodiscard]] std::string resource_name(const ResRef& resref, std::uint32_t type);
/// Whether the engine has a type with this lower-case extension.
[[nodiscard]] bool is_resource_type(std::string_view extension) noexcept;
/// `name` with its resref cut to 16 bytes, as the engine would ask for it.
[[nodiscard]] std::string cut_resref(std::string_view name);
/// The resource that a loose file with this lower-case name stands for: "a.mdl.ascii" is "a.mdl".
/// Empty if the engine would skip the file.
[[nodiscard]] std::optional<std::string> loose_resource_name(std::string_view file_name);

}  // namespace mdlrt::odyssey
