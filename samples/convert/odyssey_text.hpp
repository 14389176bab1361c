// The decompiler's parts: the text as it grows, the words that stand for names, and the writers of keys and meshes.
// Faults are thrown.
#pragma once

#include <mdlrt/loader/odyssey/text.hpp>

#include <fmt/format.h>

#include <map>
#include <set>

namespace mdlrt::convert {

struct Hex {
    std::uint32_t bits;
};

/// The fingerprint of some lines' values, for a mark on them.
template <class... Parts>
Hex print_of(const Parts&... parts) {
    return {odyssey::fingerprint(parts...)};
}

template <class T>
bool same_bits(const T& a, const T& b) {
    return std::bit_cast<std::array<std::byte, sizeof(T)>>(a) == std::bit_cast<std::array<std::byte, sizeof(T)>>(b);
}

class TextOut {
public:
    explicit TextOut(const LoadOptions& options) : options_(options) {}

    /// Each number gets as few digits as will read back to the same bits.
    template <class... Values>
    void line(const Values&... values) {
        (put(values), ...);
        end_line();
    }
    /// A line that opens a block or a list, whose lines are indented until `close`.
    template <class... Values>
    void open(const Values&... values) {
        line(values...);
        ++depth_;
    }
    template <class... Values>
    void close(const Values&... values) {
        --depth_;
        if constexpr (sizeof...(values) > 0) line(values...);
    }
    /// A counted list with one entry a row, unless it is empty.
    template <class Rows>
    void list(std::string_view keyword, const Rows& rows) {
        if (rows.empty()) return;
        open(keyword, rows.size());
        for (const auto& row : rows)
            line(row);
        close();
    }

    // These add to the line, which `line` ends.
    void put(std::string_view word);
    void put(float value);
    void put(double value);
    void put(Hex value) { put(fmt::format("{:08x}", value.bits)); }
    void put(std::integral auto value) { put(fmt::to_string(+value)); }
    template <class T>
    void put(const Unaligned<T>& value) {
        put(value.get());
    }
    template <glm::length_t Length, class T>
    void put(const glm::vec<Length, T>& vector) {
        for (glm::length_t axis = 0; axis < Length; ++axis)
            put(vector[axis]);
    }
    template <class T, std::size_t Length>
    void put(const std::array<T, Length>& values) {
        for (const T& value : values)
            put(value);
    }

    void warn_not_kept(std::string_view node, std::string_view what) const;
    std::string release() { return std::move(text_); }

private:
    void end_line();

    std::string text_;
    const LoadOptions& options_;
    std::size_t depth_ = 0;
    bool in_line_ = false;
};

/// Finds a word for each name. A name that text cannot hold, or that another node has, gets an invented one.
class Words {
public:
    /// The name itself, if no node has taken it and a node can have it.
    std::optional<std::string> claim(std::string_view name);
    /// A word that nothing else has.
    std::string invent(std::string_view name);
    /// For a name that is not a node's, such as a texture's. Equal names get equal words.
    std::string of(std::string_view name);

    /// Writes the marks that give each invented word its name back.
    void write_spellings(TextOut& out) const;

private:
    std::set<std::string> of_nodes_, of_others_;  ///< In lower case.
    std::map<std::string, std::string, std::less<>> spellings_, first_invented_;
    std::map<std::string, int> copies_;
};

/// Where a node's or a track's controllers are written.
struct KeyContext {
    const odyssey::Node* driven = nullptr;  ///< The geometry node that the compiler will take them to drive, if any.
    bool in_animation = false;
    bool packed = false;  ///< What `compress_quaternions` says.
    glm::dvec3 rest{0};   ///< Of `driven`, as typed.
};

/// What a node's `position` and `orientation` lines give its header.
struct TypedTransform {
    glm::dvec3 position{0};
    glm::vec4 orientation{0, 0, 0, 1};
};

TypedTransform write_keys(TextOut& out, const odyssey::Node& node, const KeyContext& context);
/// Writes the two lines from the node's header, for a model that has no controllers.
TypedTransform write_header_as_keys(TextOut& out, const odyssey::Node& node);

/// A geometry node, in a list that is in depth-first order.
struct NamedNode {
    const odyssey::Node* node = nullptr;
    std::size_t parent = 0;
    std::string word;
    std::uint32_t place = 0;  ///< The fingerprint of its transform and of those above it.
};

/// The MDX's, or else the MDL's copy.
std::vector<glm::vec3> positions_of(const odyssey::Image& image, const odyssey::MeshNode& mesh);

void write_material(TextOut& out, Words& words, const odyssey::Image& image, const odyssey::MeshNode& mesh);
/// The lists of `nodes[index]`, and then their marks.
void write_geometry(TextOut& out, const odyssey::Image& image, std::span<const NamedNode> nodes, std::size_t index);
void write_frames(TextOut& out, const odyssey::AnimMeshFields& frames, std::size_t vertex_count);

}  // namespace mdlrt::convert
