// The rules about a model's header and names, and the order in which all the rules run.
#include "odyssey/check/report.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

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
    inspection.report.add(Rule::name_mismatch, {},
                          fmt::format("the header calls it '{0}': the game loads it anew for each use, and may show it "
                                      "in place of the real '{0}'",
                                      inside));
}

void check_node_count(Inspection& inspection) {
    const Image& image = inspection.model.image();
    const Model* const supermodel = inspection.model.supermodel();
    if (supermodel == nullptr && !image.supermodel_name().empty()) return;
    const std::int64_t inherited =
        supermodel == nullptr ? 0 : std::int64_t{supermodel->image().header().geometry.node_count} + 1;
    const std::int64_t expected = inherited + static_cast<std::int64_t>(image.node_total());
    const std::int32_t stated = image.header().geometry.node_count;
    if (stated == expected) return;
    inspection.report.add(
        Rule::node_count, {},
        fmt::format("the header counts {} nodes where its chain gives {}; only compilers read it", stated, expected));
}

void check_game(Inspection& inspection, int install) {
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
    for (std::size_t name = 0; name < used.size(); ++name) {
        inspection.budget.spend(1);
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
                          {},
                          {spare_steps + model.image().content().size(),
                           "it has too many nodes, keys and clips together for all to be checked"}};
    const Result<void> finished = detail::guarded({}, [&]() -> Result<void> {
        check_game(inspection, options.kotor_version);
        check_name(inspection);
        check_node_count(inspection);
        check_nodes(inspection);
        check_animations(inspection);
        check_name_table(inspection);
        return {};
    });
    if (!finished) inspection.report.add(Rule::check_incomplete, {}, finished.error().message);
    inspection.report.append_to(findings);
}

}  // namespace mdlrt::odyssey
