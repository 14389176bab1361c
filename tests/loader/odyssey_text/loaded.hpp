// Loads what the writer wrote, and finds its records.
#pragma once

#include "convert/odyssey_decompile.hpp"
#include "support/odyssey_fixtures.hpp"
#include "support/results.hpp"

#include <mdlrt/loader/odyssey/image.hpp>

#include <glm/geometric.hpp>

namespace mdlrt::test {

struct Loaded {
    explicit Loaded(const odyssey::WrittenModel& file)
        : image(must(odyssey::Image::load(arena, "test", file.mdl, file.mdx, log.options()))) {}

    static std::vector<const odyssey::Node*> depth_first(const odyssey::Node& root) {
        std::vector<const odyssey::Node*> nodes{&root};
        for (const auto& child : root.children) {
            for (const odyssey::Node* node : depth_first(*child))
                nodes.push_back(node);
        }
        return nodes;
    }

    /// Names and numbers, depth first: "root:0 arm:1".
    std::string outline(const odyssey::Node& root) const {
        std::string text;
        for (const odyssey::Node* node : depth_first(root))
            text += (text.empty() ? "" : " ") + std::string{image.name(*node)} + ":" + std::to_string(node->number);
        return text;
    }
    std::string outline() const { return outline(image.root()); }

    const odyssey::Node& node(std::string_view name, const odyssey::Node* root = nullptr) const {
        for (const odyssey::Node* each : depth_first(root != nullptr ? *root : image.root())) {
            if (image.name(*each) == name) return *each;
        }
        throw std::runtime_error{"no node is called " + std::string{name}};
    }
    const odyssey::MeshNode& mesh(std::string_view name) const { return *odyssey::as_mesh(node(name)); }
    const odyssey::Animation& animation() const { return *image.header().animations[0]; }
    const odyssey::Node& track(std::string_view name) const { return node(name, animation().geometry.root.get()); }

    std::string text() const { return convert::decompile(image); }

    Arena arena = must(Arena::create({.capacity = 16 << 20}));
    WarningLog log;
    odyssey::Image image;
};

/// The words of a controller's rows, as floats.
inline std::vector<float> values_of(const odyssey::Node& node, std::size_t controller) {
    const odyssey::ControllerKey& key = node.controller_keys[controller];
    std::vector<float> values;
    for (std::size_t word = 0; word < key.rows * key.words_per_row(); ++word)
        values.push_back(std::bit_cast<float>(node.controller_data[key.first_value + word].get()));
    return values;
}

inline bool close(const glm::vec3& a, const glm::vec3& b) {
    return glm::distance(a, b) < 1e-4f;
}

}  // namespace mdlrt::test
