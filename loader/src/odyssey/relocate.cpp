// Turns a model's offsets into addresses in one depth-first walk: the names, each animation's tree, then the geometry.
// Every record is claimed before it is rewritten, so a cycle or an overlap is refused where it is first met.
#include "odyssey/relocate.hpp"

#include <mdlrt/internal/rules.hpp>

#include "odyssey/node_size.hpp"

#include <fmt/format.h>

namespace mdlrt::odyssey {
namespace {

/// With an unknown stamp, the first mesh that has vertices tells the game: K1's position pointer is a zero in K2.
std::optional<Game> probe_game(Relocation& job, std::uint32_t offset, int depth, std::size_t& visits_left) {
    const Field field{"node", job.blob.bounded<std::byte>(0, 0, {})};
    --visits_left;
    if (depth > job.options.limits.tree_depth) return std::nullopt;
    const Node& node = *job.blob.bounded<Node>(offset, 1, field);
    if (is_mesh(node.type)) {
        const auto* const bytes = job.blob.bounded<std::byte>(offset, mesh_header_size(Game::k1), field);
        const auto& tail = *reinterpret_cast<const MeshTail*>(bytes + sizeof(MeshNode) + sizeof(K1MeshFields));
        if (as_mesh(node)->vertex_count > 0) return tail.positions ? Game::k1 : Game::k2;
    }
    if (node.children.empty()) return std::nullopt;
    const U32* const children =
        job.blob.bounded<U32>(node.children.first.word, node.children.size(), {"node.children", &node.children});
    for (std::size_t index = 0; index < node.children.size() && visits_left > 0; ++index) {
        if (const std::optional<Game> game = probe_game(job, children[index], depth + 1, visits_left)) return game;
    }
    return std::nullopt;
}

Game game_of(Relocation& job, const ModelHeader& model) {
    const Field field{"model.stamp", &model};
    switch (model.geometry.function_addresses[0]) {
    case stamp::k1: return Game::k1;
    case stamp::k2: return Game::k2;
    case stamp::k1_xbox:
    case stamp::k2_xbox: job.blob.refuse(ErrorCode::unsupported, field, "Xbox models are not supported");
    default: break;
    }
    constexpr std::size_t most_probed = 65536;  // The probe claims nothing, so a cycle would not stop it.
    std::size_t visits_left = most_probed;
    return probe_game(job, model.geometry.root.word, 1, visits_left).value_or(Game::k1);
}

/// `ControllerKey::words_per_row` for each column byte: there are more keys than records of any other kind.
constexpr auto row_words = [] {
    std::array<std::uint8_t, 256> words{};
    for (std::size_t columns = 0; columns < words.size(); ++columns)
        words[columns] = static_cast<std::uint8_t>(ControllerKey{.columns = static_cast<U8>(columns)}.words_per_row());
    return words;
}();

/// One tree of nodes: the geometry, or an animation's.
template <bool IsGeometry>
class Tree {
public:
    Tree(Relocation& job, ModelHeader& model, GeometryHeader& owner)
        : job_(job), blob_(job.blob), model_(model), owner_(owner), owner_offset_(blob_.offset_of(&owner)),
          root_offset_(owner.root.word), name_count_(model.names.size()) {}

    void relocate() {
        owner_.function_addresses[0] = owner_.function_addresses[1] = 0;
        visit(owner_.root, nullptr, job_.options.limits.tree_depth);
        if (wrong_owners_) job_.warn_of_crash({}, "its nodes point at the root node in place of their header");
    }

    bool met_animation_root() const { return met_animation_root_; }

private:
    void visit(Ptr32<Node>& slot, const Node* parent, int levels_left) {
        const Field field{parent != nullptr ? "node.children" : "root", &slot};
        const std::uint32_t offset = slot.word;
        if (levels_left <= 0) [[unlikely]]
            job_.refuse_depth(field);
        Node& node = *blob_.bounded<Node>(offset, 1, field);
        const NodeType type = node.type;
        std::size_t size = sizeof(Node);
        if (type != NodeType::dummy) {
            size = node_size(type, job_.game);
            if (size == 0) return empty_unknown(slot, field, parent);
            blob_.bounded<std::byte>(offset, size, field);
        }
        if (!blob_.try_to_own(offset, size)) [[unlikely]]
            refuse_second_visit(node, parent, field);
        slot.set(&node);
        link(node, parent);
        if (IsGeometry) {
            ++job_.node_total;
            met_animation_root_ |= offset == model_.animation_root.word;
        }

        // In the order that compilers write them: the kind's own data, the children, then the keys.
        if (type != NodeType::dummy) relocate_kind(node);
        for (Ptr32<Node>& child : blob_.relocate_owned(node.children, "node.children")) {
            // The engine takes offset 0, the model header, for a node of unknown type, which an animation can skip.
            if (child || IsGeometry) visit(child, &node, levels_left - 1);
        }
        relocate_controllers(node);
    }

    [[noreturn]] void refuse_second_visit(const Node& node, const Node* parent, Field field) const {
        for (const Node* above = parent; above != nullptr; above = above->parent.get()) {
            if (above == &node) blob_.refuse(ErrorCode::cycle, field, "a cycle: the node is its own descendant");
        }
        blob_.refuse_overlap(field, blob_.offset_of(&node));
    }

    void link(Node& node, const Node* parent) {
        if (node.owner.word != owner_offset_) [[unlikely]] {
            if (node.owner.word != root_offset_)
                blob_.refuse(ErrorCode::malformed, {"node.owner", &node.owner}, "does not point at the node's header");
            wrong_owners_ = true;
        }
        node.owner.set(&owner_);
        // The true parent, whatever the file says, so that walking up is as safe as walking down.
        node.parent.set(parent);
        if (node.name_index >= name_count_) [[unlikely]]
            blob_.refuse_index({"node.name_index", &node.name_index}, node.name_index, name_count_);
    }

    /// The engine skips such a node with its subtree. An animation survives that; making an instance does not.
    [[gnu::noinline]] void empty_unknown(Ptr32<Node>& slot, Field field, const Node* parent) {
        Node& node = *blob_.owned<Node>(slot.word, 1, field);
        slot.set(&node);
        if (IsGeometry) {
            blob_.refuse(ErrorCode::malformed, {"node.type", &node},
                         fmt::format("unknown node type {:#x}", static_cast<unsigned>(node.type.get())));
        }
        if (!node.children.empty())
            job_.warn_of_crash(owner_.name.get(), "the animation has a node of unknown type with children");
        node.owner.set(&owner_);
        node.parent.set(parent);
        node.name_index = 0;
        std::memset(reinterpret_cast<std::byte*>(&node) + offsetof(Node, children), 0,
                    sizeof(Node) - offsetof(Node, children));
    }

    void relocate_controllers(Node& node) {
        const std::size_t words = node.controller_data.size();
        for (const ControllerKey& key : blob_.relocate_checked(node.controller_keys, "node.controller_keys")) {
            const std::uint32_t rows = key.rows;
            const std::uint32_t end = std::max(key.first_time + rows, key.first_value + rows * row_words[key.columns]);
            if (end > words) [[unlikely]] {
                blob_.refuse(
                    ErrorCode::bad_index, {"controller_key.rows", &key.rows},
                    fmt::format("its rows ({} x {} words) need data up to index {}, and the node's has a length of {}",
                                rows, key.words_per_row(), end - 1, words));
            }
        }
        blob_.relocate_bounded(node.controller_data, "node.controller_data");
    }

    [[gnu::noinline]] void relocate_kind(Node& node) {
        if (is_mesh(node.type)) {
            relocate_mesh(job_, reinterpret_cast<MeshNode&>(node), model_.names[node.name_index].get());
        } else if (node.type == NodeType::light) {
            auto& light = reinterpret_cast<LightNode&>(node);
            light.flare_handles = {};
            blob_.relocate_bounded(light.flare_sizes, "light.flare_sizes");
            blob_.relocate_bounded(light.flare_positions, "light.flare_positions");
            blob_.relocate_bounded(light.flare_colour_shifts, "light.flare_colour_shifts");
            blob_.relocate_strings(light.flare_textures, "light.flare_textures");
        }
    }

    Relocation& job_;
    Blob& blob_;
    ModelHeader& model_;
    GeometryHeader& owner_;
    const std::uint32_t owner_offset_;
    const std::uint32_t root_offset_;
    const std::size_t name_count_;
    bool wrong_owners_ = false;
    bool met_animation_root_ = false;
};

void place_vertex_data(Relocation& job, ModelHeader& model) {
    const std::uint32_t start = model.vertex_data.word;
    if (start > job.mdx.size()) {
        job.blob.refuse(ErrorCode::out_of_bounds, {"model.vertex_data", &model.vertex_data},
                        fmt::format("starts at {:#x}, and the MDX has {} bytes", start, job.mdx.size()));
    }
    job.vertex_data = job.mdx.subspan(start);
    model.mdx_resource.set(job.mdx.empty() ? nullptr : job.mdx.data());
    model.vertex_data.set(job.vertex_data.empty() ? nullptr : job.vertex_data.data());
}

}  // namespace

void Relocation::warn_of_crash(std::string_view node, std::string_view message) const {
    if (!options.on_warning) return;
    detail::warn(options.on_warning, detail::Rule::game_crash, file, fmt::format("the game would crash: {}", message),
                 node);
}

void Relocation::refuse_depth(Field field) const {
    blob.refuse(ErrorCode::limit_exceeded, field,
                fmt::format("past the tree_depth limit of {}", options.limits.tree_depth));
}

void relocate_model(Relocation& job) {
    Blob& blob = job.blob;
    ModelHeader& model = *blob.owned<ModelHeader>(0, 1, {});
    job.game = game_of(job, model);

    model.geometry.resource.set(reinterpret_cast<const std::byte*>(&model));
    model.geometry.kind |= GeometryHeader::resident;
    model.geometry.release_lists[0] = model.geometry.release_lists[1] = {};
    model.supermodel.set(nullptr);
    model.reference_count = 0;
    place_vertex_data(job, model);
    blob.relocate_strings(model.names, "model.names");

    for (Ptr32<Animation>& slot : blob.relocate_owned(model.animations, "model.animations")) {
        Animation& animation = *blob.owned<Animation>(slot.word, 1, {"model.animations", &slot});
        slot.set(&animation);
        animation.model.set(&model);
        blob.relocate_bounded(animation.events, "animation.events");
        Tree<false>{job, model, animation.geometry}.relocate();
    }

    Tree<true> geometry{job, model, model.geometry};
    geometry.relocate();
    if (model.animation_root && !geometry.met_animation_root()) {
        detail::warn(job.options.on_warning, detail::Rule::bad_animation_root, job.file,
                     "the animation root is not a geometry node");
        model.animation_root.set(nullptr);
    }
    if (model.animation_root) blob.relocate_bounded(model.animation_root, 1, "model.animation_root");
    blob.fill_rest();
}

}  // namespace mdlrt::odyssey
