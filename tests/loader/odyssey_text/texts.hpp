// Builds small text models.
#pragma once

#include "loaded.hpp"

#include <mdlrt/loader/odyssey/text.hpp>

namespace mdlrt::test {

inline const std::string mdledit = "# Exported with MDLedit\n";

/// `nodes` begins on line 6, or later by the lines of `header`.
inline std::string text_of(const std::string& nodes, const std::string& tracks = {}, const std::string& header = {}) {
    const std::string root = "node dummy m\nparent NULL\nendnode\n";
    return header + "newmodel m\nbeginmodelgeom m\n" + root + nodes + "endmodelgeom m\n" +
           (tracks.empty() ? "" : "newanim clip m\n" + root + tracks + "doneanim clip m\n") + "donemodel m\n";
}

inline std::string node(const std::string& kind_and_name, const std::string& body = {},
                        const std::string& parent = "m") {
    return "node " + kind_and_name + "\nparent " + parent + "\n" + body + "endnode\n";
}

/// Two triangles that share the edge from vert 0 to vert 1: one faces +Z, the other, twice as large, +Y.
inline std::string fold(int first_mask, int second_mask) {
    return "verts 4\n0 0 0\n1 0 0\n0 1 0\n0 0 2\nfaces 2\n0 1 2 " + std::to_string(first_mask) + " 0 1 2 0\n1 0 3 " +
           std::to_string(second_mask) + " 1 0 2 7\n";
}

inline const std::string uvs = "tverts 3\n0 0 0\n1 0 0\n0 1 0\n";

inline odyssey::WrittenModel compiled(const std::string& text, const odyssey::TextOptions& options = {}) {
    return must(compile_text("m.mdl", text, options));
}

inline odyssey::ModelDesc parsed(const std::string& text, const odyssey::TextOptions& options = {}) {
    return must(parse_text("m.mdl", text, options));
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace mdlrt::test
