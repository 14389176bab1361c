#include "convert/diff/description.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::diff {
namespace {

void add_skin(Part& part, const MeshData& mesh, std::span<const std::string> node_names) {
    std::unordered_map<std::string, Attribute*> bones;
    std::vector<bool> used(mesh.joint_nodes.size());
    for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
        for (int slot = 0; slot < glm::vec4::length(); ++slot) {
            const float weight = mesh.weights[vertex][slot];
            if (weight == 0.0F) continue;
            const std::size_t joint = mesh.joints[vertex][slot];
            used[joint] = true;
            mark(part.triangles, bones, {Topic::mesh, "weights"}, node_names[mesh.joint_nodes[joint]], vertex, weight);
        }
    }
    for (std::size_t joint = 0; joint < used.size(); ++joint) {
        if (!used[joint]) continue;
        Fact& bind = part.list(Topic::mesh, "bind pose", values_of(std::span{mesh.inverse_binds[joint].rows}), "row");
        bind.key = node_names[mesh.joint_nodes[joint]];
        bind.needs_both = true;
    }
}

}  // namespace

Part& Description::add(Topic topic, std::string_view kind, std::string_view name) {
    const std::string shared = fmt::format("{} {}", kind, fold_case(name));
    Part& part = parts_.emplace_back(
        Part{topic, fmt::format("{} {}", namesakes_[shared]++, shared), std::string{kind}, std::string{name}});
    by_key_.emplace(part.key, &part);
    constexpr std::size_t values_in_a_part = 16;
    spend(values_in_a_part + name.size() / sizeof(glm::vec4));
    return part;
}

const Part* Description::find(const std::string& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : found->second;
}

void Description::spend(std::size_t values) {
    constexpr std::size_t most_values = std::size_t{1} << 25;
    spent_ += values;
    if (spent_ > most_values)
        throw Error{ErrorCode::limit_exceeded, model_, fmt::format("has more than {} values to compare", most_values)};
}

void Description::add_mesh(Part& part, MeshData mesh, std::span<const std::string> node_names) {
    Triangles& triangles = part.triangles;
    const auto add_dense = [&](const char* property, const auto& list, Measure measure) {
        spend(list.size());
        if (!list.empty()) triangles.attributes.push_back({Topic::mesh, property, {}, false, values_of(list, measure)});
    };
    spend(mesh.positions.size() + mesh.indices.size() + glm::vec4::length() * mesh.joints.size());
    add_dense("normals", mesh.normals, Measure::direction);
    add_dense("tangents", mesh.tangents, Measure::direction);
    add_dense("UVs", mesh.uvs, Measure::value);
    add_dense("lightmap UVs", mesh.lightmap_uvs, Measure::value);
    add_skin(part, mesh, node_names);

    std::unordered_map<std::string, int> seen;
    for (const MorphTarget& target : mesh.morph_targets) {
        spend(2 * target.vertices.size());
        const int earlier = seen[fold_case(target.name)]++;
        const std::string key = fmt::format("{}{}", target.name, earlier == 0 ? "" : fmt::format(" #{}", earlier + 1));
        triangles.attributes.push_back(
            {Topic::mesh, "flexes", key, false, values_of(target.positions, Measure::distance), target.vertices});
        triangles.attributes.push_back(
            {Topic::mesh, "flexes' normals", key, false, values_of(target.normals), target.vertices});
    }
    triangles.positions = std::move(mesh.positions);
    triangles.corners = std::move(mesh.indices);
}

void mark(Triangles& triangles, std::unordered_map<std::string, Attribute*>& known, const Attribute& kind,
          const std::string& key, std::size_t owner, float value) {
    Attribute*& attribute = known[key];
    if (attribute == nullptr) {
        attribute = &triangles.attributes.emplace_back(kind);
        attribute->key = key;
    }
    attribute->owners.push_back(static_cast<std::uint32_t>(owner));
    attribute->values.list.push_back(widen(value));
}

void describe_events(std::vector<std::pair<float, std::string>> events, Part& clip) {
    for (auto& event : events) {
        if (std::isnan(event.first))
            event.first = std::numeric_limits<float>::infinity();  // So that they can be sorted.
    }
    std::sort(events.begin(), events.end());
    Fact& fact = clip.list(Topic::clip, "events", {}, "the time of event");
    for (const auto& [time, name] : events) {
        fact.text += (fact.text.empty() ? "" : " ") + name;
        fact.values.list.push_back(widen(time));
    }
}

}  // namespace mdlrt::diff
