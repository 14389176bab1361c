// The steps from text to a binary model, and what they need from other files.
#include "odyssey/text/slips.hpp"
#include "odyssey/textures/readers.hpp"
#include "odyssey/writer/tree.hpp"
#include "resources/file_limit.hpp"

#include <mdlrt/internal/guarded.hpp>
#include <mdlrt/loader/format.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/odyssey/texture.hpp>

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace text {
namespace {

/// BioWare's compiler gives tangents to the meshes whose texture names a bump map.
class BumpedTextures {
public:
    explicit BumpedTextures(const TextOptions& options) : options_(options) {}

    bool contains(const std::string& texture) {
        if (options_.files == nullptr || !names_texture(texture)) return false;
        const auto [entry, is_new] = known_.try_emplace(fold_case(texture), false);
        if (is_new) entry->second = !find_txi(*options_.files, texture, options_.load.limits).bump_map.empty();
        return entry->second;
    }

private:
    const TextOptions& options_;
    std::map<std::string, bool> known_;
};

void choose_textures(MeshDesc& mesh, const TextMesh& lists, const Dialect& dialect) {
    if (!dialect.mdlops && mesh.texture.empty()) mesh.texture = lists.texture0;
    if (!dialect.mdlops && mesh.lightmap.empty()) mesh.lightmap = lists.texture1.substr(0, 16);
}

void drop_stale_boxes(Reader& in, NodeDesc& node) {
    const auto stale = [&](const BoxDesc& box) {
        return box.face != -1 && static_cast<std::size_t>(box.face) >= node.mesh.triangles.size();
    };
    if (std::none_of(node.mesh.boxes.begin(), node.mesh.boxes.end(), stale)) return;
    in.warn(detail::Rule::text_box_tree, "the aabb tree names faces that the mesh lacks, so a new one is built",
            node.line);
    node.mesh.boxes.clear();
}

void hand_over_exact_nodes(Document& document) {
    for (std::size_t i = 0; i < document.exact_nodes.size(); ++i)
        document.model.nodes[i].exact = std::make_shared<ExactNode>(std::move(document.exact_nodes[i]));
}

Document describe(std::string_view file, std::string_view text, const TextOptions& options) {
    const Limits& limits = options.load.limits;
    require_file_bytes(text.size(), limits.file_bytes);
    Reader in{file, text, options.load};
    Document document = parse(in, text, limits.tree_depth);
    finish_keys(in, document, options.position_keys);
    BumpedTextures bumped{options};
    for (std::size_t i = 0; i < document.meshes.size(); ++i) {
        NodeDesc& node = document.model.nodes[i];
        if (!is_mesh(node.type)) continue;
        TextMesh lists = std::move(document.meshes[i]);
        choose_textures(node.mesh, lists, document.dialect);
        if (!document.dialect.tools) lists.tangent_space = bumped.contains(node.mesh.texture);
        writer::within("node", node.name, node.line, [&] {
            if (in.is_decompiled() && document.node_marks[i].mesh.whole)
                return restore_mesh(node, lists, document.node_marks[i].mesh, document.exact_nodes[i]);
            if (!names_texture(node.mesh.lightmap)) node.mesh.lightmap.clear();
            build_mesh(node, lists, document.dialect.tools);
        });
        drop_stale_boxes(in, node);
        check_lightmap(in, node);
    }
    in.warn_of_the_rest();
    hand_over_exact_nodes(document);
    smooth_seams(document.model, limits.tree_depth);
    if (!in.is_decompiled() || options.force_game) document.model.game = options.game;
    return document;
}

/// Decompiled numbers belong to one supermodel. Under another they are worked out anew.
void forget_numbers(Document& document) {
    for (NodeDesc& node : document.model.nodes)
        node.number.reset();
    for (AnimationDesc& animation : document.model.animations) {
        for (TrackDesc& track : animation.tracks)
            track.number.reset();
    }
    document.marks.exact.inherited_count.reset();
    document.model.exact = std::make_shared<ExactModel>(document.marks.exact);
}

bool has_new_supermodel(const Document& document) {
    return document.marks.model && document.marks.supermodel != fingerprint(fold_case(document.model.supermodel));
}

bool needs_supermodel(const Document& document) {
    const std::vector<NodeDesc>& nodes = document.model.nodes;
    return !document.model.supermodel.empty() &&
           (has_new_supermodel(document) ||
            std::any_of(nodes.begin(), nodes.end(), [](const NodeDesc& node) { return !node.number; }));
}

void list_nodes(const Image& image, const Node& node, int parent, Numbering& numbering) {
    const int place = static_cast<int>(numbering.nodes.size());
    // Many nodes can share one long name, so no more of it is copied than text could match.
    numbering.nodes.push_back({std::string{image.name(node).substr(0, longest_name + 1)}, parent, node.number});
    for (const Ptr32<Node>& child : node.children)
        list_nodes(image, *child, place, numbering);
}

Numbering numbering_of(const Image& image) {
    Numbering numbering{.node_count = image.header().geometry.node_count};
    list_nodes(image, image.root(), -1, numbering);
    return numbering;
}

Numbering binary_numbering(const ModelFiles& files, const Limits& limits) {
    const Arena arena = detail::take(Arena::create({.placement = Placement::windowed}));
    return numbering_of(detail::take(Image::load(arena, files, {limits})));
}

void warn_unnumbered(const TextOptions& options, const std::string& name, bool exists, const Error& cause) {
    detail::warn(options.load.on_warning, exists ? detail::Rule::text_bad_supermodel : detail::Rule::missing_supermodel,
                 {},
                 fmt::format("nodes cannot be numbered to match {}, so its animations may not bind: {}",
                             in_quotes(name), to_string(cause)));
}

/// `chain` has the text models whose numbers wait on this one's.
Numbering numbering_of(const std::string& name, const TextOptions& options, std::vector<std::string> chain) {
    const Limits& limits = options.load.limits;
    const bool repeats = std::find(chain.begin(), chain.end(), fold_case(name)) != chain.end();
    if (repeats)
        throw Error{
            ErrorCode::cycle, {}, fmt::format("the chain of supermodels is a cycle through {}", in_quotes(name))};
    chain.push_back(fold_case(name));
    if (static_cast<int>(chain.size()) > limits.chain_depth)
        throw Error{ErrorCode::limit_exceeded, {}, fmt::format("past the chain_depth limit of {}", limits.chain_depth)};

    const Result<ModelFiles> files = ModelFiles::find(*options.files, name);
    std::optional<Document> document;
    std::string text;
    const Result<Numbering> binary = detail::guarded(files ? files->mdl().origin() : name, [&]() -> Result<Numbering> {
        if (!files) return tl::unexpected<Error>{files.error()};
        if (!detail::take(identify(files->mdl())).text) return binary_numbering(*files, limits);
        text = mdlrt::text::read(files->mdl(), limits);
        const LoadOptions quiet{limits};
        Reader in{name, text, quiet};
        document = parse(in, text, limits.tree_depth);
        return Numbering{};
    });
    if (!binary) warn_unnumbered(options, name, files.has_value(), binary.error());
    if (!document) return binary.value_or(Numbering{});
    const ModelDesc& model = document->model;
    const Numbering above = needs_supermodel(*document) ? numbering_of(model.supermodel, options, chain) : Numbering{};
    if (has_new_supermodel(*document) && !above.nodes.empty()) forget_numbers(*document);
    hand_over_exact_nodes(*document);
    return writer::numbering_of(model, writer::geometry_tree(model, above, limits.tree_depth), above);
}

Numbering supermodel_numbering(const std::string& name, const TextOptions& options) {
    if (!options.find_supermodel) return options.files != nullptr ? numbering_of(name, options, {}) : Numbering{};
    const Result<const Image*> loaded = options.find_supermodel(name);
    if (loaded) return numbering_of(**loaded);
    if (loaded.error().code == ErrorCode::cycle) throw Error{loaded.error()};
    warn_unnumbered(options, name, loaded.error().code != ErrorCode::not_found, loaded.error());
    return {};
}

}  // namespace
}  // namespace text

Result<ModelDesc> parse_text(std::string_view file, std::string_view text, const TextOptions& options) {
    return detail::guarded(file, [&]() -> Result<ModelDesc> { return text::describe(file, text, options).model; });
}

Result<WrittenModel> compile_text(std::string_view file, std::string_view text, const TextOptions& options) {
    return detail::guarded(file, [&]() -> Result<WrittenModel> {
        text::Document document = text::describe(file, text, options);
        const ModelDesc& model = document.model;
        TextOptions naming_file = options;
        naming_file.load.on_warning = [&](const Warning& warning) {
            options.load.warn({warning.rule, std::string{file}, warning.message});
        };
        const Numbering supermodel =
            text::needs_supermodel(document) ? text::supermodel_numbering(model.supermodel, naming_file) : Numbering{};
        if (text::has_new_supermodel(document) && !supermodel.nodes.empty()) text::forget_numbers(document);
        Result<WrittenModel> written = write_model(model, supermodel, options.load.limits);
        if (written) return written;
        written.error().file = file;
        if (written.error().code == ErrorCode::invalid_argument) written.error().code = ErrorCode::malformed;
        return written;
    });
}

}  // namespace mdlrt::odyssey
