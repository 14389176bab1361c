/// Checks: what the game will make of a file, and why. Models are checked by `Library::check`, and other files here.
/// Findings are plain values that own their text. These functions keep no state and are safe from any thread.
#pragma once

#include <mdlrt/loader/provider.hpp>

namespace mdlrt {

struct Dependency;

enum class Severity {
    note,     ///< Harmless, but perhaps not meant.
    warning,  ///< The game loads it, and it looks or plays wrong, or may crash later.
    error,    ///< The game would crash on it or fail to load it.
};

/// "note", "warning" or "error".
[[nodiscard]] std::string_view to_string(Severity severity) noexcept;

struct Finding {
    /// Where the fault lies: in `file`, or in another that `file` needs.
    enum class Subject { itself, missing_file, damaged_file };

    Severity severity = Severity::warning;
    std::string rule;
    std::string file;
    std::string message;
    std::string node;    ///< The node, bone or clip concerned, if any.
    std::string effect;  ///< What the game will do.
    std::string remedy;  ///< What to do about it.
    Subject subject = Subject::itself;
    std::string missing;  ///< The name of a `missing_file`, if it has one.
};

struct CheckOptions {
    int kotor_version = 0;   ///< Of the install that the model is meant for: 1, 2, or 0 if unknown.
    std::string supermodel;  ///< Odyssey: check the model as if it named this supermodel ("NULL" for none).
    /// Hears of each file that the checked one needs, found or not. May be empty.
    std::function<void(const Dependency&)> on_dependency;
};

/// What the `rule` of a `Finding` or a `Warning` stands for. The views are never empty, and never expire.
struct RuleDescription {
    std::string_view name;
    Severity severity = Severity::warning;  ///< A finding that is harmless in its place may have a lower one.
    std::string_view meaning, effect, remedy;
};

/// Every rule, in the manual's order.
[[nodiscard]] std::span<const RuleDescription> all_rules() noexcept;

/// Whether `check_file` reads a file of this name: a texture, a VMT, a TXI, a layout, a VIS, a walkmesh, a 2DA or a
/// LIP.
[[nodiscard]] bool can_check_file(std::string_view name) noexcept;

/// What the game would make of a file that is not a model. Its kind is told by the extension of its origin, and any
/// other kind is an error. The textures and rooms that it names are looked for in `others`, but are not read.
[[nodiscard]] std::vector<Finding> check_file(const Resource& file, const ResourceProvider& others,
                                              const CheckOptions& options = {});

}  // namespace mdlrt
