/// Valve's KeyValues text, as in gameinfo.txt, materials and a model's `mdlkeyvalue`.
///
/// A tree is a plain value that owns its text. The functions keep no state and are safe from any thread.
/// Like the engine's, this reader keeps what it has read when it meets a mistake, and reports the mistake as a
/// warning with a line and column.
#pragma once

#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace mdlrt::source {

/// Either `key value` or `key { children }`.
struct KeyValues {
    std::string key;
    std::string value;
    std::vector<KeyValues> children;  ///< In file order. Keys may repeat.
    bool is_block = false;

    /// The first child with this key in any letter case, or null.
    [[nodiscard]] const KeyValues* find(std::string_view child_key) const noexcept;
    /// The value of that child, or `fallback` if there is none or it is a block.
    [[nodiscard]] std::string_view text(std::string_view child_key, std::string_view fallback = {}) const noexcept;
};

/// Returns a nameless block whose children are the roots of `text`, which is UTF-8, UTF-16 with its mark, or plain
/// bytes. `file` names it in warnings (rules "keyvalues-syntax" and "vmt-value"). Entries whose `[condition]` is false
/// on a Windows PC are dropped, a bare `[1 .5 .5]` is one value, and `#include` and `#base` stay as roots. Fails only
/// past 262,144 entries, or when memory runs out.
[[nodiscard]] Result<KeyValues> parse_key_values(std::string_view text, std::string_view file = {},
                                                 const WarningHandler& on_warning = {});

/// Opens and parses `name`, then applies its `#include` and `#base` files, which are named relative to it.
/// Each file is read once; one that is missing is a warning (rule "keyvalues-include").
[[nodiscard]] Result<KeyValues> load_key_values(const ResourceProvider& provider, std::string_view name,
                                                const LoadOptions& options = {});

}  // namespace mdlrt::source
