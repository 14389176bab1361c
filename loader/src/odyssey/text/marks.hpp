// The marks of decompiled text: comments that begin with "#@" and carry what the dialect has no words for.
// Most hold a fingerprint of the lines that they refine, and count only while those lines are as they were.
// docs/text-models.md lists them. Views borrow from the text, and faults are thrown.
#pragma once

#include "odyssey/text/reader.hpp"
#include "odyssey/writer/exact.hpp"

#include <unordered_map>

namespace mdlrt::odyssey::text {

using Print = std::uint32_t;

template <class T>
struct Marked {
    Print print = 0;
    T value{};
};

/// For each row, the index of the mark that has its fingerprint, or -1. Rows that look alike take their marks in order,
/// and none if there are no longer as many of them as there are marks.
template <class T>
std::vector<int> match_marks(const std::vector<Print>& rows, const std::vector<Marked<T>>& marks) {
    std::vector<int> matches(rows.size(), -1);
    if (marks.empty()) return matches;
    std::unordered_map<Print, std::pair<std::vector<int>, std::vector<std::size_t>>> alike;
    for (std::size_t mark = 0; mark < marks.size(); ++mark)
        alike[marks[mark].print].first.push_back(static_cast<int>(mark));
    for (std::size_t row = 0; row < rows.size(); ++row)
        alike[rows[row]].second.push_back(row);
    for (const auto& [print, group] : alike) {
        for (std::size_t i = 0; group.first.size() == group.second.size() && i < group.first.size(); ++i)
            matches[group.second[i]] = group.first[i];
    }
    return matches;
}

struct FaceMark {
    std::array<std::int16_t, 3> neighbours{};
    glm::vec3 normal{0};
    float distance = 0;
};

struct BindMark {
    std::string_view node;
    float slot = -1;
    InverseBind bind;
};

/// What holds only while no vertex or face has changed.
struct WholeMeshMark {
    float area = 0, radius = 0;
    glm::vec3 centre{0};
    std::int32_t primitive = MeshNode::triangle_list;
};

/// A saber's 176 vertices and its own faces, which the text shows as 16 and a plain strip.
struct BladeMark {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<TriangleDesc> faces;
};

struct MeshMarks {
    std::optional<Marked<WholeMeshMark>> whole;
    std::optional<Print> box, tree;
    std::optional<Marked<std::uint16_t>> uv_set_count;
    std::optional<bool> rendered_without_normals;
    bool blank_faces = false;
    std::optional<std::vector<std::vector<std::uint16_t>>> index_lists;
    std::optional<Marked<BladeMark>> blade;
    std::vector<Marked<glm::vec3>> normals, position_copy, rest_positions;
    std::vector<Marked<TangentBasis>> tangents;
    std::vector<Marked<FaceMark>> faces;
    std::vector<Marked<BindMark>> binds;
    std::vector<Marked<StoredWeights>> weights;
};

struct NumberMark {
    std::int16_t number = 0;
    Print name = 0, model = 0;
};

struct NodeMarks {
    std::optional<NumberMark> number;  ///< Every node that was decompiled has one.
    std::optional<Marked<glm::vec3>> position;
    std::optional<Marked<glm::vec4>> orientation;
    std::optional<Print> child_order, modes;
    MeshMarks mesh;
};

struct NameMark {
    std::string_view word;
    bool spare = false;  ///< No geometry node had it.
};

struct ModelMarks {
    std::optional<Print> model;  ///< Set in decompiled text. It tells its nodes from those pasted from another.
    Print supermodel = 0;
    std::optional<Marked<std::uint16_t>> class_flags;
    bool headers_only = false;
    std::vector<NameMark> names;
    ExactModel exact;
};

struct Document;
struct TextKeys;

// These return whether the line was theirs.
bool read_model_mark(Reader& in, ModelDesc& model, ModelMarks& marks);
bool read_node_mark(Reader& in, NodeDesc& node, NodeMarks& marks);
bool read_key_mark(Reader& in, std::vector<TextKeys>& controllers);
/// `layoutposition`, `roomlinks` and their marks.
bool read_room_line(Reader& in, RoomDesc& room);
NumberMark read_number_mark(Reader& in);

/// Gives the model what still holds of the marks on it and its nodes, but for those on their vertices and faces.
void restore_model(Document& document, int depth_limit);

}  // namespace mdlrt::odyssey::text
