// mdlrt list: the resources of a game, and which copy of each wins.
#include "cli/commands.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

/// Null if no copy can be read.
const ResourceCopy* winner_of(const ListedResource& resource) {
    const auto winner = std::find_if(resource.copies.begin(), resource.copies.end(),
                                     [](const ResourceCopy& copy) { return copy.fault.empty(); });
    return winner == resource.copies.end() ? nullptr : &*winner;
}

/// KotOR also chooses between a texture's types. Returns the file that it uses instead of this one, or nothing.
std::string preferred_texture(const Resources& files, const ListedResource& resource) {
    constexpr std::string_view types[] = {".tpc", ".dds", ".tga"};
    const std::string stem = resource.name.substr(0, resource.name.rfind('.'));
    const auto is_this = [&](std::string_view type) { return resource.name.ends_with(type); };
    const auto is_rival = [&](std::string_view type) { return !is_this(type) && files.open(stem + std::string{type}); };
    if (std::none_of(std::begin(types), std::end(types), is_this) ||
        std::none_of(std::begin(types), std::end(types), is_rival))
        return {};
    const auto found = odyssey::find_texture(files, stem);
    const ResourceCopy* winner = winner_of(resource);
    return found && winner != nullptr && found->texture->origin != winner->origin ? found->texture->origin : "";
}

Json listing_json(const Resources& files, const ListedResource& resource) {
    Json copies = Json::array();
    for (const ResourceCopy& copy : resource.copies) {
        copies.push_back({{"origin", copy.origin}, {"size", copy.size}, {"wins", &copy == winner_of(resource)}});
        if (!copy.fault.empty()) copies.back()["fault"] = copy.fault;
    }
    Json listed{{"name", resource.name}, {"copies", std::move(copies)}};
    if (const std::string other = preferred_texture(files, resource); !other.empty()) listed["outranked_by"] = other;
    return listed;
}

void print_copies(const ListedResource& resource, std::size_t width) {
    std::string label = printable(resource.name);
    for (const ResourceCopy& copy : resource.copies) {
        std::string_view origin = copy.origin;
        if (origin.ends_with(':' + resource.name)) origin.remove_suffix(resource.name.size() + 1);
        if (!copy.fault.empty())
            fmt::print("{:<{}} {:>10}  {}\n", label, width, "unreadable", printable(copy.fault));
        else if (&copy == winner_of(resource))
            fmt::print("{:<{}} {:>10}  {}\n", label, width, copy.size, printable(origin));
        else
            fmt::print("{:<{}} {:>10}  {}\n", "  (hidden)", width, copy.size, printable(origin));
        label = "  (next copy)";
    }
}

void print_table(const Resources& files, const std::vector<ListedResource>& resources) {
    constexpr std::size_t narrowest = 13, widest = 60;
    std::size_t width = narrowest;
    for (const ListedResource& resource : resources)
        width = std::clamp(resource.name.size(), width, widest);
    for (const ListedResource& resource : resources) {
        print_copies(resource, width);
        if (const std::string other = preferred_texture(files, resource); !other.empty())
            fmt::print("  (unused: the game prefers {})\n", printable(other));
    }
}

}  // namespace

int run_list(const ListArguments& arguments) {
    const auto session = need(Session::start(arguments.game));
    int status = 0;
    const std::vector<ListedResource> resources =
        need(session->files().list(arguments.pattern, [&](const Error& error) {
            fmt::print(stderr, "error: {}\n", to_string(error));
            status = 1;
        }));
    if (resources.empty() && !arguments.pattern.empty()) {
        std::string similar;
        for (const std::string& name : session->files().suggest(arguments.pattern))
            similar += (similar.empty() ? "; similar: " : ", ") + name;
        throw Error{ErrorCode::not_found, arguments.pattern, "no resource matches" + similar};
    }
    if (arguments.json) {
        Json listed = Json::array();
        for (const ListedResource& resource : resources)
            listed.push_back(listing_json(session->files(), resource));
        print_json({{"resources", std::move(listed)}});
    } else {
        print_table(session->files(), resources);
    }
    return status;
}

}  // namespace mdlrt::cli
