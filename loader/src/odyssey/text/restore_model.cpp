// Decides which marks on a model and its nodes still hold, and hands those to the writer.
#include "odyssey/text/document.hpp"
#include "odyssey/writer/tree.hpp"

#include <mdlrt/loader/names.hpp>

#include <set>

namespace mdlrt::odyssey::text {
namespace {

/// A node that was renamed keeps its number. Of a node and its copies only one does: that which kept the name.
void restore_numbers(Document& document) {
    std::set<std::pair<std::int16_t, Print>> taken;
    for (const bool same_name_only : {true, false}) {
        for (std::size_t index = 0; index < document.node_marks.size(); ++index) {
            const std::optional<NumberMark>& mark = document.node_marks[index].number;
            NodeDesc& node = document.model.nodes[index];
            if (!mark || mark->model != document.marks.model) continue;
            if (same_name_only && mark->name != fingerprint(node.name)) continue;
            if (taken.emplace(mark->number, mark->name).second) node.number = mark->number;
        }
    }
}

void restore_names(ModelDesc& model, const std::vector<NameMark>& marks) {
    if (marks.empty()) return;
    const std::set<std::string, std::less<>> present{model.names.begin(), model.names.end()};
    model.names.clear();
    for (const NameMark& name : marks) {
        if (name.spare || present.contains(name.word)) model.names.emplace_back(name.word);
    }
}

void restore_header(NodeDesc& node, const NodeMarks& marks) {
    const glm::quat& turn = node.orientation;
    if (marks.position && marks.position->print == fingerprint(node.position)) node.position = marks.position->value;
    if (marks.orientation && marks.orientation->print == fingerprint(turn.x, turn.y, turn.z, turn.w))
        node.orientation = {marks.orientation->value.w, glm::vec3{marks.orientation->value}};
}

/// One exporter writes transforms in the nodes' headers alone. That can be kept until some other controller is added.
void drop_transform_controllers(ModelDesc& model) {
    for (const NodeDesc& node : model.nodes) {
        for (const ControllerDesc& keys : node.controllers) {
            if (!keys.absolute || (keys.id != controller::position && keys.id != controller::orientation)) return;
        }
    }
    for (NodeDesc& node : model.nodes)
        node.controllers.clear();
}

/// Nodes keep the words that stand for their names until they are written. All else gets its own spelling now.
void restore_spellings(ModelDesc& model, const ExactModel& exact) {
    std::vector<std::string*> words{&model.name, &model.supermodel};
    for (NodeDesc& node : model.nodes) {
        EmitterDesc& emitter = node.emitter;
        words.insert(words.end(),
                     {&node.mesh.texture, &node.mesh.lightmap, &node.reference.model, &emitter.update, &emitter.render,
                      &emitter.blend, &emitter.texture, &emitter.chunk_model, &emitter.depth_texture});
        for (std::string& texture : node.light.flare_textures)
            words.push_back(&texture);
    }
    for (AnimationDesc& animation : model.animations) {
        words.push_back(&animation.name);
        if (!animation.prune) words.push_back(&animation.root_name);
        for (EventDesc& event : animation.events)
            words.push_back(&event.name);
    }
    for (std::string* const word : words)
        *word = std::string{exact.spelled(*word)};
}

}  // namespace

void restore_model(Document& document, int depth_limit) {
    ModelDesc& model = document.model;
    const ModelMarks& marks = document.marks;
    model.exact = std::make_shared<ExactModel>(marks.exact);
    document.node_marks.resize(model.nodes.size());
    restore_spellings(model, marks.exact);
    restore_numbers(document);
    restore_names(model, marks.names);
    if (marks.headers_only) drop_transform_controllers(model);

    // A node's place is a fingerprint of its transform and of all those above it.
    writer::Tree tree{depth_limit};
    std::vector<Print> places;
    std::vector<std::vector<std::int32_t>> children_hints(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        NodeDesc& node = model.nodes[index];
        restore_header(node, document.node_marks[index]);
        const int parent = tree[tree.add_under(node.name, node.parent)].parent;
        const glm::quat& turn = node.orientation;
        places.push_back(
            fingerprint(index == 0 ? Print{0} : places[parent], node.position, turn.x, turn.y, turn.z, turn.w));
        if (index != 0 && is_mesh(node.type) && node.mesh.transparency_hint > 0)
            children_hints[parent].push_back(node.mesh.transparency_hint);
    }

    document.exact_nodes.resize(model.nodes.size());
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        ExactNode& exact = document.exact_nodes[index];
        exact.keeps_child_order = document.node_marks[index].child_order == fingerprint(children_hints[index]);
        for (const auto& [print, mark] : document.node_marks[index].mesh.binds) {
            const int bone = tree.find(mark.node);
            if (bone == writer::Tree::none) continue;
            exact.bones.push_back({std::string{mark.node}, mark.slot});
            if (print == fingerprint(places[bone], places[index])) exact.bones.back().bind = mark.bind;
        }
    }
}

}  // namespace mdlrt::odyssey::text
