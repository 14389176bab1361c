// The rules about a model's header and names, and the order in which all the rules run.
#include "odyssey/check/report.hpp"

#include "library/file_cache.hpp"
#include "odyssey/linked_model.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <map>

namespace mdlrt::odyssey {
namespace runtime {
namespace {

void check_name(Inspection& inspection) {
    const Image& image = inspection.model.image();
    const std::string_view inside = image.header().geometry.name.get();
    std::string_view outside = inspection.model.name();
    outside.remove_prefix(outside.rfind('/') + 1);
    // Exporters add their own name to a text file's, as in "door-ascii.mdl".
    if (image.from_text()) outside = outside.substr(0, inside.size());
    if (same_name(inside, outside)) return;
    if (linked(&inspection.model)->files().provider().open(std::string{inside} + ".mdl")) {
        inspection.report.add(
            Rule::name_mismatch, {},
            fmt::format("the header calls it '{0}', so it may be shown in place of the real '{0}'", inside));
    } else {
        inspection.report.add_note(Rule::name_mismatch, {},
                                   fmt::format("the header calls it '{}'; no model of that name was found", inside));
    }
}

/// A head is a model of its own that plays its body's clips, from the neck up. It has the body's bones only that far.
void check_head_link(Inspection& inspection) {
    const Model& model = inspection.model;
    const Image& image = model.image();
    if (image.supermodel_name().empty() && model.supermodel() == nullptr) return;
    const std::optional<std::size_t> neck = model.find_node("neck_g");
    if (!neck || !model.find_node("talkdummy") || model.find_node("pelvis_g")) return;
    const Node* const linked_to = image.header().animation_root ? image.header().animation_root.get() : &image.root();
    if (linked_to == &model.node(*neck)) return;
    inspection.report.add(Rule::head_link, {},
                          fmt::format("it is a head, and its animation root is '{}' and not 'neck_g'",
                                      short_name(image, linked_to->name_index)));
}

/// Text names a node's parent, so a compiler hangs the children of every namesake from the first. Many real models
/// repeat the names of childless meshes, which does no harm.
void check_repeated_names(Inspection& inspection) {
    const Model& model = inspection.model;
    if (model.image().from_text()) return;  // The parser has said so, with the line.
    std::map<std::string, const Node*> first_of_name;
    for (std::size_t index = 0; index < model.nodes().size(); ++index) {
        const Node& node = model.node(index);
        const std::string_view name = short_name(model.image(), node.name_index);
        const auto [first, is_first] = first_of_name.try_emplace(fold_case(name), &node);
        // A mesh often has the name of the root, or of the dummy that holds it.
        if (is_first || first->second == &model.node(0) || first->second == &model.node(model.nodes()[index].parent))
            continue;
        if (first->second->children.empty() || !node.children.empty()) continue;
        inspection.report.add(
            Rule::repeated_name, name,
            "two nodes have this name, and only the first has children; some may be meant for the other");
    }
}

void check_node_count(Inspection& inspection) {
    const Image& image = inspection.model.image();
    const Model* const supermodel = inspection.model.supermodel();
    if (!inspection.options.supermodel.empty()) return;
    if (supermodel == nullptr && !image.supermodel_name().empty()) return;
    const std::int64_t inherited =
        supermodel == nullptr ? 0 : std::int64_t{supermodel->image().header().geometry.node_count} + 1;
    const std::int64_t expected = inherited + static_cast<std::int64_t>(image.node_total());
    const std::int32_t stated = image.header().geometry.node_count;
    if (stated == expected) return;
    inspection.report.add(Rule::node_count, {},
                          fmt::format("the header's node count is {} where its chain gives {}", stated, expected));
}

void check_game(Inspection& inspection) {
    const int install = inspection.options.kotor_version;
    const Image& image = inspection.model.image();
    if (image.from_text()) {
        return inspection.report.add(Rule::text_model, {},
                                     "the retail games are not known to load text; use mdlrt compile");
    }
    const int version = image.game() == Game::k1 ? 1 : 2;
    if (install == 0 || install == version || inspection.model.meshes().empty()) return;
    inspection.report.add(
        Rule::wrong_game, {},
        fmt::format("it is compiled for KotOR {}, and KotOR {} would misread every mesh", version, install));
}

void check_name_table(Inspection& inspection) {
    const Image& image = inspection.model.image();
    std::vector<bool> used(image.header().names.size());
    const auto mark = [&](const Node& node) {
        if (node.name_index < used.size()) used[node.name_index] = true;
    };
    for (std::size_t node = 0; node < image.node_total(); ++node)
        mark(inspection.model.node(node));
    for (const Ptr32<Animation>& animation : image.header().animations)
        for_each_track(*animation->geometry.root, inspection.budget, mark);
    inspection.budget.spend(used.size());
    // A walkmesh's other nodes can be called anything.
    for (std::size_t name = 0; name < used.size(); ++name) {
        if (!used[name] && names_walkmesh(short_name(image, name))) return;
    }
    for (std::size_t name = 0; name < used.size(); ++name) {
        if (!used[name]) inspection.report.add(Rule::unused_name, short_name(image, name), "no node has this name");
    }
}

}  // namespace
}  // namespace runtime

void check_model(const Model& model, const runtime::NodeTable& nodes, const CheckOptions& options,
                 std::vector<Finding>& findings) {
    using namespace runtime;
    // Beyond a step for each byte of the file: far more than any real chain's clips take.
    constexpr std::uint64_t spare_steps = 1 << 24;
    Inspection inspection{model,
                          nodes,
                          options,
                          {},
                          {spare_steps + model.image().content().size(),
                           "it has too many nodes, keys and clips together for all to be checked"}};
    const Result<void> finished = detail::guarded({}, [&]() -> Result<void> {
        check_game(inspection);
        check_name(inspection);
        check_node_count(inspection);
        check_head_link(inspection);
        check_repeated_names(inspection);
        check_nodes(inspection);
        check_vertices(inspection);
        check_animations(inspection);
        check_name_table(inspection);
        return {};
    });
    if (!finished) inspection.report.add(Rule::check_incomplete, {}, finished.error().message);
    inspection.report.append_to(findings);
}

}  // namespace mdlrt::odyssey
