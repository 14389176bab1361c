// The glTF file while it is being built: tinygltf's model, its one buffer, and the list of what was left out.
#pragma once

#include "cli/json.hpp"
#include "convert/gltf/export.hpp"

#include <tiny_gltf.h>

#include <map>

namespace mdlrt::gltf {

using cli::Json;
using cli::json_of;

/// A name from a file as JSON can hold it, which is as `mdlrt pose` prints it.
[[nodiscard]] std::string as_text(std::string_view name);
/// For `extras` and extensions. Empty arrays and objects are dropped, and a number that is not finite becomes 0.
[[nodiscard]] tinygltf::Value as_value(const Json& json);

/// x, y, z, w, which is glTF's order.
[[nodiscard]] inline glm::vec4 as_vector(const glm::quat& turn) {
    return {turn.x, turn.y, turn.z, turn.w};
}

template <glm::length_t Length>
[[nodiscard]] std::vector<double> as_numbers(const glm::vec<Length, float>& vector) {
    return {&vector.x, &vector.x + Length};
}

/// Appends to one of the model's lists, and returns the index.
template <class Item>
int append(std::vector<Item>& list, Item item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size()) - 1;
}

/// What an accessor's elements are.
struct Elements {
    int type = TINYGLTF_TYPE_SCALAR;
    int component = TINYGLTF_COMPONENT_TYPE_FLOAT;
    int target = 0;        ///< The kind of GL buffer; 0 for data that is not drawn from.
    bool bounded = false;  ///< glTF wants the least and greatest floats of positions and of times.

    auto operator<=>(const Elements&) const = default;
};

class Document {
public:
    tinygltf::Model file;

    /// `parent` is -1 for the root.
    int add_node(std::string_view name, int parent, const Transform& local = {});
    /// Equal data gives the same accessor. `values` is not empty.
    template <class Value>
    int add_accessor(const std::vector<Value>& values, const Elements& elements) {
        return add_bytes(std::as_bytes(std::span{values}), elements);
    }
    /// `count` vectors, all zero but for those that `indices` name, in rising order.
    int add_sparse(std::size_t count, std::span<const std::uint32_t> indices, std::span<const glm::vec3> values);
    int add_view(std::span<const std::byte> bytes, int target = 0);
    void use_extension(const std::string& name);

    /// Counts towards `most_bytes`, and throws past it.
    void spend(std::size_t bytes);
    /// Counts one node, accessor, channel or the like, which costs far more memory than its text in the file.
    void spend_on_record();

    /// `kind` is a plural, as "particle emitters", and `name` says which.
    void leave_out(const std::string& kind, std::string_view name);
    [[nodiscard]] Exported finish(Container container);

private:
    int add_bytes(std::span<const std::byte> bytes, const Elements& elements);

    std::vector<unsigned char> buffer_;
    /// They come in many small runs, and so share one view. glTF lets nothing else into it.
    std::vector<unsigned char> keys_;
    int keys_view_ = -1;
    std::map<std::tuple<Elements, std::size_t, std::size_t>, int> accessors_;  ///< By size and hash.
    std::map<std::string, std::vector<std::string>> left_out_;
    std::size_t spent_ = 0;
};

}  // namespace mdlrt::gltf
