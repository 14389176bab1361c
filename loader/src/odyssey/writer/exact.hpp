// What decompiled text kept of a binary model that the writer would otherwise derive. The text compiler has already
// left out whatever an edit made stale. A table whose length no longer fits its mesh is not used.
#pragma once

#include <mdlrt/loader/odyssey/writer.hpp>

#include <map>
#include <set>

namespace mdlrt::odyssey {

struct InverseBind {
    glm::quat rotation;
    glm::vec3 translation;
};

/// A row of a skin's tables.
struct ExactBone {
    std::string node;
    float slot = -1;
    std::optional<InverseBind> bind;  ///< Empty once the node or the skin has been moved.
};

struct StoredWeights {
    std::array<float, 4> weights, slots;
};

struct ExactNode {
    bool keeps_child_order = false;

    std::vector<Face> faces;
    std::optional<std::vector<std::vector<std::uint16_t>>> index_lists;
    std::int32_t primitive = MeshNode::triangle_list;
    std::optional<float> area;
    std::optional<std::uint16_t> uv_set_count;
    std::vector<glm::vec3> position_copy, rest_positions;
    bool has_normals = true;
    bool keeps_split_planes = false;

    std::vector<ExactBone> bones;
    std::map<std::uint32_t, StoredWeights> weights;  ///< By vertex, where names of bones cannot say what is stored.
};

struct ExactModel {
    /// The names that text cannot hold, or that several nodes share, by the words that stand for them.
    std::map<std::string, std::string, std::less<>> spellings;
    /// The same names. These alone may fill a field and leave no room for a NUL, since the binary model had them so.
    std::set<std::string, std::less<>> spelled_names;
    /// How far the header's count lies above the number of nodes. If it is set, new nodes are numbered from there on.
    std::optional<std::int64_t> inherited_count;
    bool keeps_radius = false;
    bool has_animation_root = true;

    [[nodiscard]] std::string_view spelled(std::string_view word) const {
        const auto found = spellings.find(word);
        return found != spellings.end() ? found->second : word;
    }
};

namespace writer {

/// Its `exact`, or one that asks for nothing.
template <class Desc>
const auto& exact_of(const Desc& desc) {
    static const typename decltype(desc.exact)::element_type nothing;
    return desc.exact ? *desc.exact : nothing;
}

}  // namespace writer
}  // namespace mdlrt::odyssey
