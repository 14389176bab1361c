// KeyValues files that name other files with #include and #base.
#include <mdlrt/loader/source/key_values.hpp>

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/internal/rules.hpp>
#include <mdlrt/loader/names.hpp>

#include "text/scan.hpp"

#include <map>
#include <set>

namespace mdlrt::source {
namespace {

/// Gives `block` the keys of `base` that it lacks, at every depth.
void fill_in(KeyValues& block, KeyValues& base) {
    std::map<std::string, std::size_t> own;
    for (std::size_t index = 0; index < block.children.size(); ++index)
        own.emplace(fold_case(block.children[index].key), index);
    for (KeyValues& child : base.children) {
        const auto found = own.find(fold_case(child.key));
        if (found == own.end()) {
            block.children.push_back(std::move(child));
        } else if (found->second < block.children.size() && block.children[found->second].is_block) {
            fill_in(block.children[found->second], child);
            found->second = std::string::npos;  // Once is enough, however often the base repeats the key.
        }
    }
}

class Includer {
public:
    Includer(const ResourceProvider& provider, const LoadOptions& options) : provider_(provider), options_(options) {}

    Result<KeyValues> load(const std::string& name) {
        seen_.insert(name);
        Result<ResourcePtr> file = provider_.open(name);
        if (!file) return detail::pass_on(file);
        KeyValues parsed =
            detail::take(parse_key_values(text::read(**file, options_.limits), (*file)->origin(), options_.on_warning));
        KeyValues roots{.is_block = true};
        std::vector<std::string> includes;
        std::vector<std::string> bases;
        for (KeyValues& root : parsed.children) {
            if (same_name(root.key, "#include"))
                includes.push_back(root.value);
            else if (same_name(root.key, "#base"))
                bases.push_back(root.value);
            else
                roots.children.push_back(std::move(root));
        }
        for (const std::string& include : includes)
            for (KeyValues& root : load_beside(name, include).children)
                roots.children.push_back(std::move(root));
        for (const std::string& base : bases) {
            KeyValues defaults = load_beside(name, base);
            if (roots.children.empty())
                roots = std::move(defaults);
            else if (!defaults.children.empty())
                fill_in(roots.children.front(), defaults.children.front());
        }
        return roots;
    }

private:
    KeyValues load_beside(const std::string& owner, const std::string& relative) {
        const std::string name = normalise_name(owner + "/../" + relative).value_or("");
        Result<KeyValues> loaded = detail::guarded(name, [&]() -> Result<KeyValues> {
            if (name.empty()) return fail(ErrorCode::not_found, {}, "not found");
            if (seen_.contains(name)) return fail(ErrorCode::cycle, {}, "already included");
            if (std::ssize(seen_) > options_.limits.chain_depth)
                return fail(ErrorCode::limit_exceeded, {}, "more files than the chain_depth limit");
            return load(name);
        });
        if (loaded) return std::move(*loaded);
        detail::warn(options_.on_warning, detail::Rule::keyvalues_include, owner,
                     "left out " + relative + ": " + loaded.error().message);
        return {.is_block = true};
    }

    const ResourceProvider& provider_;
    const LoadOptions& options_;
    std::set<std::string> seen_;
};

}  // namespace

Result<KeyValues> load_key_values(const ResourceProvider& provider, std::string_view name, const LoadOptions& options) {
    return detail::guarded(name, [&]() -> Result<KeyValues> {
        const std::optional<std::string> normal = normalise_name(name);
        if (!normal) return fail(ErrorCode::not_found, std::string{name}, "not found");
        Result<KeyValues> loaded = Includer{provider, options}.load(*normal);
        if (!loaded && loaded.error().file.empty()) loaded.error().file = name;
        return loaded;
    });
}

}  // namespace mdlrt::source
