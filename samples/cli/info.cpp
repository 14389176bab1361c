#include "cli/commands.hpp"
#include "common/words.hpp"

#include <mdlrt/engine/odyssey/model.hpp>
#include <mdlrt/engine/source/model.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace {

void print_summary(const ModelRef& model) {
    std::string_view format = "Source";
    if (const auto* kotor = model->as<odyssey::Model>())
        format = kotor->image().game() == odyssey::Game::k1 ? "Odyssey, KotOR 1" : "Odyssey, KotOR 2";
    const glm::vec3 size = model->bounds().empty() ? glm::vec3{0.0F} : model->bounds().max - model->bounds().min;
    std::size_t vertices = 0;
    for (const MeshInfo& mesh : model->meshes())
        vertices += mesh.vertex_count;

    fmt::print("{} ({})\n", printable(model->name()), format);
    fmt::print("  size    {:.4g} x {:.4g} x {:.4g}\n", size.x, size.y, size.z);
    fmt::print("  meshes  {}{}\n", model->meshes().size(),
               model->meshes().empty() ? "" : ", with " + samples::counted(vertices, "vertex", "vertices"));
    fmt::print("  blob    {} bytes\n", model->memory_use().blob);
}

void print_chain(const Model& model) {
    std::string chain, scales;
    for (const std::string_view name : model.chain())
        chain += (chain.empty() ? "" : " > ") + printable(name);
    fmt::print("  chain   {}\n", chain);
    for (const auto* link = model.as<odyssey::Model>(); link != nullptr; link = link->supermodel()) {
        scales += fmt::format("{}{} {:.4g}", scales.empty() ? "" : ", ", printable(link->name()),
                              link->image().header().animation_scale.get());
    }
    if (!scales.empty()) fmt::print("  animation scale  {}\n", scales);
}

void print_source_parts(const Model& model) {
    const auto* const studio = model.as<source::Model>();
    if (studio == nullptr) return;
    const source::Header& header = studio->image().header();
    for (std::size_t folder = 0; folder < header.material_folders.size(); ++folder)
        fmt::print("  material folder  \"{}\"\n", printable(header.material_folder(folder)));
    if (header.skin_count > 1) fmt::print("  skins   {}\n", header.skin_count.get());
    for (const source::BodyPart& part : header.body_parts()) {
        if (part.models().size() < 2) continue;
        fmt::print("  body group  {}: choices 0 to {}, times {} in --body\n", printable(part.name()),
                   part.models().size() - 1, part.base.get());
    }
    for (const source::AttachmentInfo& attachment : studio->attachments())
        fmt::print("  attachment  {}, on {}\n", printable(attachment.name),
                   printable(model.nodes()[attachment.bone].name));
}

void print_lods(const ModelRef& model) {
    std::string variants;
    for (int level = 1; level < model.lod_count(); ++level) {
        if (const Model* variant = model.variant(level))
            variants += fmt::format("{}{} at level {}", variants.empty() ? ", with " : " and ",
                                    printable(variant->name()), level);
    }
    fmt::print("  LODs    {}{}\n", model.lod_count(), variants);
}

std::string describe_node(const Model& model, std::size_t index) {
    const auto* const kotor = model.as<odyssey::Model>();
    if (kotor == nullptr) return {};
    const odyssey::Node& node = kotor->node(index);
    std::string text = fmt::format("  [{} #{}", to_string(node.type), node.number.get());
    if (const odyssey::MeshNode* mesh = as_mesh(node))
        text +=
            fmt::format(", {}{}", samples::counted(mesh->faces.size(), "face"), mesh->render != 0 ? "" : ", hidden");
    return text + ']';
}

void print_nodes(const Model& model) {
    const std::span<const NodeInfo> nodes = model.nodes();
    fmt::print("\nNodes ({})\n", nodes.size());

    // Source's bones come after their parents, but not depth first.
    std::vector<std::vector<std::size_t>> children(nodes.size() + 1);
    for (std::size_t index = nodes.size(); index-- > 0;)
        children[nodes[index].parent + 1].push_back(index);
    std::vector<std::pair<std::size_t, int>> pending;
    for (const std::size_t root : children[0])
        pending.emplace_back(root, 1);
    while (!pending.empty()) {
        const auto [index, depth] = pending.back();
        pending.pop_back();
        fmt::print("{:{}}{}{}\n", "", 2 * depth, printable(nodes[index].name), describe_node(model, index));
        for (const std::size_t child : children[index + 1])
            pending.emplace_back(child, depth + 1);
    }
}

/// Of a column of names. One freak name does not widen every row.
template <class Named>
std::size_t name_width(std::span<Named> rows) {
    constexpr std::size_t narrowest = 28, widest = 64;
    std::size_t width = narrowest;
    for (const Named& row : rows)
        width = std::max(width, row.name.size());
    return std::min(width, widest);
}

void print_clips(const Model& model) {
    fmt::print("\nClips ({})\n", model.clips().size());
    const std::size_t width = name_width(model.clips());
    for (const ClipInfo& clip : model.clips())
        fmt::print("  {:<{}} {:8.3f} s  {}\n", printable(clip.name), width, clip.duration, printable(clip.owner));
}

void print_files(const Model& model) {
    const std::vector<Dependency> files = model.dependencies();
    const auto missing =
        std::count_if(files.begin(), files.end(), [](const auto& file) { return file.origin.empty(); });
    fmt::print("\nFiles ({}, {} missing)\n", files.size(), missing);
    const std::size_t width = name_width(std::span{files});
    for (const Dependency& file : files) {
        fmt::print("  {:<15} {:<{}} {}\n", file.kind, printable(file.name), width,
                   file.origin.empty() ? "MISSING" : printable(file.origin));
    }
}

}  // namespace

int run_info(const ModelArguments& arguments) {
    const auto session = need(Session::start(arguments.game, arguments.model));
    const ModelRef model = need(session->open(arguments.model, {.supermodel = arguments.supermodel}));
    print_summary(model);
    print_chain(*model);
    print_lods(model);
    print_source_parts(*model);
    print_nodes(*model);
    print_clips(*model);
    print_files(*model);
    return 0;
}

}  // namespace mdlrt::cli
