// Mistakes that the game's compiler reads in silence. Each is a warning with its line.
#pragma once

#include "odyssey/text/document.hpp"

namespace mdlrt::odyssey::text {

/// Warns if the line's keyword is unknown but nearly a known one. Exporters' own keywords are many, and stay quiet.
void check_spelling(Reader& in);

/// For a line that no block has taken: warns if it belongs in a node or an animation.
void check_placing(Reader& in);

/// Warns if the word after `node` names no kind.
void check_node_kind(Reader& in, NodeType read_as);

void check_weights(Reader& in, const TextWeights& row);
/// For a mesh that has been built.
void check_lightmap(Reader& in, const NodeDesc& node);

/// Finds the names that several nodes share, and the first line that relies on each.
class RepeatedNames {
public:
    void declare(std::string_view name, int line);
    void use(std::string_view name, int line);
    void report(Reader& in) const;

private:
    struct Lines {
        std::string_view name;
        int first = 0, second = 0, use = 0;
    };
    std::map<std::string, Lines> by_name_;
};

}  // namespace mdlrt::odyssey::text
