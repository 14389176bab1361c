// A model as named parts with facts: all that `compare` knows of it, but for its motion.
#pragma once

#include "convert/diff/diff.hpp"

#include <mdlrt/engine/parts.hpp>
#include <mdlrt/loader/fields.hpp>

#include <deque>
#include <unordered_map>

namespace mdlrt::diff {

/// Chooses how two values are compared, and by which tolerance.
enum class Measure : std::uint8_t { value, distance, direction, rotation };

/// A list of values, each of up to four numbers. A rotation is x, y, z, w.
struct Values {
    Measure measure = Measure::value;
    int width = 1;
    std::vector<glm::vec4> list;
};

[[nodiscard]] inline glm::vec4 widen(float number) {
    return {number, 0.0F, 0.0F, 0.0F};
}
[[nodiscard]] inline glm::vec4 widen(const glm::quat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}
template <glm::length_t Length>
[[nodiscard]] glm::vec4 widen(const glm::vec<Length, float>& numbers) {
    glm::vec4 wide{0.0F};
    for (glm::length_t index = 0; index < Length; ++index)
        wide[index] = numbers[index];
    return wide;
}
template <class T>
[[nodiscard]] glm::vec4 widen(const Unaligned<T>& field) {
    return widen(field.get());
}

/// From a range of floats, vectors or rotations.
template <class Range>
[[nodiscard]] Values values_of(const Range& range, Measure measure = Measure::value) {
    Values values{measure, static_cast<int>(sizeof(*range.begin()) / sizeof(float)), {}};
    for (const auto& value : range)
        values.list.push_back(widen(value));
    return values;
}

/// Two facts of one name differ if their texts do, or else if their values do.
struct Fact {
    Topic topic = Topic::model;
    std::string name;
    std::string text;
    Values values;
    std::string_view element = "value";  ///< What one of several values is called.
    bool needs_both = false;             ///< It is no difference that one side lacks it.
    std::string key;                     ///< Tells apart several of one name, such as each bone's bind pose.
    bool derived = false;  ///< It follows from its part's shape, so it is compared only where that is the same.
};

/// Something that each vertex, or each triangle, has.
struct Attribute {
    Topic topic = Topic::mesh;
    std::string property;
    /// Tells apart several of one property, such as each bone's weights. They are sparse: what `owners` leaves out is
    /// 0.
    std::string key;
    bool of_triangles = false;
    Values values;
    std::vector<std::uint32_t> owners;
    bool derived = false;  ///< As of a `Fact`.
};

struct Triangles {
    Topic topic = Topic::mesh;
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> corners;
    std::vector<int> levels;               ///< Empty, or each triangle's level of detail.
    std::vector<std::int32_t> neighbours;  ///< Empty, or three triangles for each; one out of range is none.
    std::deque<Attribute> attributes;
};

struct Part {
    Topic topic = Topic::model;
    std::string key;  ///< Pairs it with a part of the other model.
    std::string noun, name;
    /// The keys of the parts that it belongs to. If one of those is missing, nothing more is said of this one.
    std::vector<std::string> within;
    bool needs_both = false;  ///< It is a file that may be shipped apart, so that one side lacks it is only a warning.
    std::vector<Fact> facts;
    Triangles triangles;

    Fact& say(Topic about, std::string fact, std::string_view text) {
        return facts.emplace_back(Fact{about, std::move(fact), std::string{text}});
    }
    Fact& say(std::string fact, std::string_view text) { return say(topic, std::move(fact), text); }
    Fact& count(std::string fact, std::int64_t number) { return say(std::move(fact), std::to_string(number)); }
    Fact& flag(std::string fact, bool set) { return count(std::move(fact), set ? 1 : 0); }
    Fact& list(Topic about, std::string fact, Values values, std::string_view element = "value") {
        return facts.emplace_back(Fact{about, std::move(fact), {}, std::move(values), element});
    }
    template <class Value>
    Fact& measure(const std::string& fact, const Value& value, Measure how = Measure::value) {
        return list(topic, fact, values_of(std::span{&value, 1}, how));
    }
};

class Description {
public:
    /// Parts of one `kind` pair by `name`, without case, and in order if several have it. A part never moves.
    Part& add(Topic topic, std::string_view kind, std::string_view name);
    [[nodiscard]] const std::deque<Part>& parts() const noexcept { return parts_; }
    [[nodiscard]] const Part* find(const std::string& key) const;

    /// For what a file can share among many records. Throws an `Error` once the sum is past any real model's.
    void spend(std::size_t values);
    /// Gives a part a mesh's triangles, skin and flexes. `node_names` are as the other facts spell them.
    void add_mesh(Part& part, MeshData mesh, std::span<const std::string> node_names);

    explicit Description(std::string_view model) : model_(model) {}

private:
    std::string model_;
    std::deque<Part> parts_;
    std::unordered_map<std::string, const Part*> by_key_;
    std::unordered_map<std::string, int> namesakes_;
    std::size_t spent_ = 0;
};

/// Adds `owner` to the sparse attribute like `kind` that has that key, which is made if `known` lacks it.
void mark(Triangles& triangles, std::unordered_map<std::string, Attribute*>& known, const Attribute& kind,
          const std::string& key, std::size_t owner, float value = 1.0F);

/// Gives a clip its events, each a time and a name.
void describe_events(std::vector<std::pair<float, std::string>> events, Part& clip);

void describe_odyssey(const Model& model, Description& description);
void describe_source(const Model& model, Description& description);

}  // namespace mdlrt::diff
