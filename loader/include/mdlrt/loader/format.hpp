/// Tells a model's format from its first bytes. Keeps no state; safe from any thread.
#pragma once

#include <mdlrt/loader/provider.hpp>

namespace mdlrt {

enum class Format { odyssey, source };

/// "odyssey" or "source".
[[nodiscard]] std::string_view to_string(Format format) noexcept;

struct Signature {
    Format format = Format::odyssey;
    bool text = false;  ///< An Odyssey text model, which is compiled when loaded.
};

/// Many formats are called .mdl. The others are refused by name, with `ErrorCode::unsupported`.
[[nodiscard]] Result<Signature> identify(const Resource& mdl);

}  // namespace mdlrt
