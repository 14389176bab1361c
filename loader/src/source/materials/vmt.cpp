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

void apply_patch(KeyValues& patch, Vmt& vmt) {
    for (KeyValues& block : patch.children) {
        const bool inserts = same_name(block.key, "insert");
        if (!inserts && !same_name(block.key, "replace")) continue;
        Vmt changes;
        gather(block, vmt.shader, changes);
        if (!changes.proxies.empty() && (inserts || !vmt.proxies.empty())) vmt.proxies = std::move(changes.proxies);
        for (auto& [key, value] : changes.parameters) {
            if (inserts || vmt.has(key)) vmt.parameters[key] = std::move(value);
        }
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
        apply_patch(*root, vmt);
    } else {
        vmt.shader = std::move(shader);
        gather(*root, vmt.shader, vmt);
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
