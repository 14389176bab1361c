#include "player/panels/tabs.hpp"
#include "player/panels/widgets.hpp"

#include <mdlrt/engine/odyssey/model.hpp>

#include <fmt/format.h>

namespace mdlrt::player {

/// With its subtree, unless a search has flattened the tree.
void NodeTree::show_node(Viewer& viewer, std::size_t node) {
    const Model& model = *viewer.scene.actor()->model();
    const bool leaf = children_[node].empty() || !search_.empty();
    const bool selected = viewer.selected_node == node;
    const ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                                     ImGuiTreeNodeFlags_SpanFullWidth | (leaf ? ImGuiTreeNodeFlags_Leaf : 0) |
                                     (selected ? ImGuiTreeNodeFlags_Selected : 0);
    const bool open = ImGui::TreeNodeEx(ui::label(model.nodes()[node].name, node).c_str(), flags);
    if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen())
        viewer.selected_node = selected ? std::nullopt : std::optional{node};
    if (const auto* const tree = model.as<odyssey::Model>();
        tree && tree->node(node).type != odyssey::NodeType::dummy) {
        ImGui::SameLine(0.0F, 0.0F);
        ui::text(to_string(tree->node(node).type), ui::faint);
    }
    if (!open) return;
    if (!leaf) {
        for (const std::size_t child : children_[node])
            show_node(viewer, child);
    }
    ImGui::TreePop();
}

void NodeTree::show(Viewer& viewer) {
    if (viewer.scene.actor() == nullptr) return ui::text("No model is on show.", ui::faint);
    const Model& model = *viewer.scene.actor()->model();
    const std::span<const NodeInfo> nodes = model.nodes();
    if (std::exchange(load_, viewer.loads) != viewer.loads) {
        children_.assign(nodes.size(), {});
        for (std::size_t node = 0; node < nodes.size(); ++node)
            if (nodes[node].parent >= 0) children_[nodes[node].parent].push_back(node);
    }

    ui::search_box(search_, "Search nodes");
    const std::size_t selected = viewer.selected_node.value_or(nodes.size());
    const float height = selected < nodes.size() ? 0.45F * ImGui::GetContentRegionAvail().y : 0.0F;
    ImGui::BeginChild("tree", {0.0F, height}, false, ImGuiWindowFlags_HorizontalScrollbar);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (search_.empty() ? nodes[node].parent < 0 : ui::matches(nodes[node].name, search_)) show_node(viewer, node);
    }
    ImGui::EndChild();
    if (selected < nodes.size()) show_record(model, selected);
}

}  // namespace mdlrt::player
