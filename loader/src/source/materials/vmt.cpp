// From a VMT's KeyValues to one flat table of parameters: conditions are decided, and a patch is laid over its base.
#include <mdlrt/loader/source/material.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/source/key_values.hpp>

#include "text/scan.hpp"

#include <fmt/format.h>

namespace mdlrt::source {
namespace {

constexpr int deepest_patch = 10;

/// For a PC with DirectX 9 or later, the best graphics level and no HDR.
bool holds(std::string_view test) {
    constexpr std::string_view passing[]{"dx9", "ldr", "srgb", "srgb_pc"};
    constexpr std::string_view passing_starts[]{">=dx", ">dx", "gpu>"};
    const auto begins = [&](std::string_view start) { return test.starts_with(start); };
    return std::find(std::begin(passing), std::end(passing), test) != std::end(passing) ||
           std::any_of(std::begin(passing_starts), std::end(passing_starts), begins);
}

bool passes(std::string_view test) {
    const bool negated = test.starts_with('!');
    return holds(test.substr(negated ? 1 : 0)) != negated;
}

std::string shader_name(std::string_view key) {
    constexpr std::string_view mod_prefix = "sdk_";
    key = text::trimmed(key);
    return fold_case(same_name(key.substr(0, mod_prefix.size()), mod_prefix) ? key.substr(mod_prefix.size()) : key);
}

/// Among equals the first wins, so the strongest are gathered first: true blocks, true keys, then plain keys.
/// What is gathered is moved out of `block`.
void gather(KeyValues& block, std::string_view shader, Vmt& into) {
    for (KeyValues& entry : block.children) {
        if (!entry.is_block) continue;
        const std::string name = shader_name(entry.key);
        if (passes(name) || (name.starts_with(shader) && std::string_view{name}.substr(shader.size()) == "_dx9"))
            gather(entry, shader, into);
    }
    for (KeyValues& list : block.children) {
        if (!into.proxies.empty() || !same_name(text::trimmed(list.key), "proxies")) continue;
        into.proxies = std::move(list.children);
        std::erase_if(into.proxies, [](const KeyValues& proxy) { return !proxy.is_block; });
    }
    for (const bool conditional : {true, false}) {
        for (KeyValues& entry : block.children) {
            const std::string_view key = text::trimmed(entry.key);
            const std::size_t mark = key.find('?');
            if (entry.is_block || conditional != (mark != std::string_view::npos)) continue;
            if (!conditional)
                into.parameters.try_emplace(fold_case(key), std::move(entry.value));
            else if (passes(fold_case(key.substr(0, mark))))
                into.parameters.try_emplace(fold_case(key.substr(mark + 1)), std::move(entry.value));
        }
    }
}

bool mentions(const KeyValues& proxy, std::string_view parameter) {
    const std::string_view value = text::trimmed(proxy.value);
    return same_name(value.substr(0, value.find('[')), parameter) ||
           std::any_of(proxy.children.begin(), proxy.children.end(),
                       [&](const KeyValues& child) { return mentions(child, parameter); });
}

/// Empty unless `name` is one slip from a parameter that decides a material's look.
std::string_view parameter_meant_by(std::string_view name) {
    static constexpr std::string_view common[]{"$additive",
                                               "$alpha",
                                               "$alphatest",
                                               "$basetexture",
                                               "$bumpmap",
                                               "$color",
                                               "$color2",
                                               "$detail",
                                               "$envmap",
                                               "$envmapmask",
                                               "$envmaptint",
                                               "$halflambert",
                                               "$lightwarptexture",
                                               "$nocull",
                                               "$normalmap",
                                               "$phong",
                                               "$phongboost",
                                               "$phongexponent",
                                               "$phongexponenttexture",
                                               "$phongfresnelranges",
                                               "$rimlight",
                                               "$selfillum",
                                               "$selfillummask",
                                               "$translucent"};
    // Shaders number their layers, as in `$basetexture2`, and authors switch a line off with a mark before its `$`.
    if (name.empty() || (name.back() >= '0' && name.back() <= '9') || name.find('$', 1) != std::string_view::npos)
        return {};
    if (std::find(std::begin(common), std::end(common), name) != std::end(common)) return {};
    for (const std::string_view each : common) {
        const bool near_in_length = each.size() <= name.size() + 1 && name.size() <= each.size() + 1;
        if (near_in_length && text::one_slip_apart(name, each)) return each;
    }
    return {};
}

/// A material may have parameters of any name, so a near miss in `written` is a slip only if the `whole` material lacks
/// the parameter that was meant, and none of its proxies uses the other.
void check_spelling(const Vmt& written, const Vmt& whole, std::string_view file, const WarningHandler& on_warning) {
    if (!on_warning) return;
    constexpr int most_suspects = 8;  // Each costs a search of the proxies.
    int suspects = 0;
    for (const auto& parameter : written.parameters) {
        const std::string& name = parameter.first;
        const std::string_view meant = parameter_meant_by(name);
        if (meant.empty() || whole.has(meant)) continue;
        if (++suspects > most_suspects) return;
        const auto uses_it = [&](const KeyValues& proxy) { return mentions(proxy, name); };
        if (std::any_of(whole.proxies.begin(), whole.proxies.end(), uses_it)) continue;
        detail::warn(on_warning, detail::Rule::vmt_misspelt, file,
                     fmt::format("'{}' is not a parameter, and is ignored; is it '{}'?", name, meant));
    }
}

void apply_patch(KeyValues& patch, Vmt& vmt, std::string_view file, const WarningHandler& on_warning) {
    for (KeyValues& block : patch.children) {
        const bool inserts = same_name(block.key, "insert");
        if (!inserts && !same_name(block.key, "replace")) continue;
        Vmt changes;
        gather(block, vmt.shader, changes);
        if (!changes.proxies.empty() && (inserts || !vmt.proxies.empty())) vmt.proxies = std::move(changes.proxies);
        for (auto& [key, value] : changes.parameters) {
            if (inserts || vmt.has(key)) vmt.parameters[key] = std::move(value);
        }
        check_spelling(changes, vmt, file, on_warning);
    }
}

Vmt read_material(const Resource& file, const ResourceProvider& provider, const LoadOptions& options, int depth);

/// A patch whose base cannot be had still shows what it inserts.
Vmt read_included(const KeyValues& patch, const Resource& file, const ResourceProvider& provider,
                  const LoadOptions& options, int depth) {
    const std::string_view name = text::trimmed(patch.text("include"));
    Result<Vmt> included = detail::guarded(name, [&]() -> Result<Vmt> {
        if (depth >= deepest_patch) throw Error{ErrorCode::cycle, {}, fmt::format("patches nest over {} deep", depth)};
        Result<ResourcePtr> base = provider.open(normalise_name(name).value_or(""));
        if (!base) return detail::pass_on(base);
        return read_material(**base, provider, options, depth + 1);
    });
    if (included) return std::move(*included);
    detail::warn(options.on_warning, detail::Rule::material_patch, file.origin(),
                 fmt::format("cannot include \"{}\": {}", name, included.error().message));
    return {};
}

Vmt read_material(const Resource& file, const ResourceProvider& provider, const LoadOptions& options, int depth) {
    KeyValues roots =
        detail::take(parse_key_values(text::read(file, options.limits), file.origin(), options.on_warning));
    const auto root =
        std::find_if(roots.children.begin(), roots.children.end(), [](const KeyValues& each) { return each.is_block; });
    Vmt vmt;
    if (root == roots.children.end()) {
        detail::warn(options.on_warning, detail::Rule::empty_material, file.origin(),
                     "it has no shader and no block of parameters");
    } else if (std::string shader = shader_name(root->key); shader == "patch") {
        vmt = read_included(*root, file, provider, options, depth);
        apply_patch(*root, vmt, file.origin(), options.on_warning);
    } else {
        vmt.shader = std::move(shader);
        gather(*root, vmt.shader, vmt);
        check_spelling(vmt, vmt, file.origin(), options.on_warning);
    }
    vmt.origin = file.origin();
    return vmt;
}

}  // namespace

Result<Vmt> load_vmt(const Resource& file, const ResourceProvider& provider, const LoadOptions& options) {
    return detail::guarded(file.origin(), [&]() -> Result<Vmt> { return read_material(file, provider, options, 0); });
}

std::optional<std::string> vmt_path(std::string_view folder, std::string_view name) {
    const bool has_extension = same_name(name.substr(std::min(name.rfind('.'), name.size())), ".vmt");
    constexpr std::string_view root = "materials/", extension = ".vmt";
    const bool has_slash = folder.empty() || folder.ends_with('/') || folder.ends_with('\\');
    std::string path;
    path.reserve(root.size() + folder.size() + 1 + name.size() + extension.size());
    path.append(root).append(folder).append(has_slash ? "" : "/").append(name).append(has_extension ? "" : extension);
    return normalise_name(path);
}

Result<Vmt> find_vmt(const ResourceProvider& provider, std::span<const std::string_view> folders, std::string_view name,
                     const LoadOptions& options) {
    return detail::guarded(name, [&]() -> Result<Vmt> {
        constexpr std::size_t longest_list = 400;
        std::string tried;
        for (std::size_t index = 0; index <= folders.size(); ++index) {
            const std::optional<std::string> path = vmt_path(index < folders.size() ? folders[index] : "", name);
            if (!path) continue;
            Result<ResourcePtr> file = provider.open(*path);
            if (!detail::is_miss(file)) return load_vmt(*detail::take(std::move(file)), provider, options);
            if (tried.size() < longest_list) tried.append(tried.empty() ? "; tried " : ", ").append(*path);
        }
        return fail(ErrorCode::not_found, std::string{name}, "no such material" + tried);
    });
}

}  // namespace mdlrt::source
