#include "cli/dump.hpp"
#include "convert/odyssey_keys.hpp"

#include <unordered_map>

namespace mdlrt::cli {
namespace {

using namespace odyssey;

class KeyDumper {
public:
    explicit KeyDumper(const Image& image) : image_(image), keys_left_(image.content().size()) {}

    void add_to_geometry(const Node& node, Json::iterator& entry) {
        types_.try_emplace(node.number, node.type);
        (*entry)["offset"] = offset_of(&node);
        (*entry++)["controllers"] = controllers(node, node.type);
        for (const Ptr32<Node>& child : node.children)
            add_to_geometry(*child, entry);
    }

    /// A controller's id means what it does for the node that has the track's number.
    void list_tracks(const Node& node, int parent, Json& nodes) {
        const auto index = static_cast<int>(nodes.size());
        const auto type = types_.find(node.number);
        nodes.push_back({{"name", image_.name(node)},
                         {"parent", parent},
                         {"number", node.number.get()},
                         {"offset", offset_of(&node)},
                         {"controllers", controllers(node, type != types_.end() ? type->second : NodeType::dummy)}});
        for (const Ptr32<Node>& child : node.children) {
            if (child) list_tracks(*child, index, nodes);
        }
    }

private:
    Json offset_of(const void* record) const { return image_.from_text() ? Json{} : Json(image_.file_offset(record)); }

    Json controllers(const Node& node, NodeType type) {
        Json list = Json::array();
        for (const ControllerKey& key : node.controller_keys) {
            const convert::KeyRows rows{node, key};
            if (rows.times.size() >= keys_left_) {
                throw Error{ErrorCode::limit_exceeded, std::string{image_.header().geometry.name.get()},
                            "its controllers share their data, and have more keys than the file has bytes"};
            }
            keys_left_ -= rows.times.size() + 1;
            const ControllerInfo* const info = find_controller(type, key.id);
            list.push_back({{"id", key.id.get()},
                            {"name", info != nullptr ? Json(info->keyword) : Json{}},
                            {"offset", offset_of(&key)},
                            {"columns", key.columns},
                            {"packed", rows.packed},
                            {"bezier", key.bezier()},
                            {"keys", keys(rows)}});
        }
        return list;
    }

    Json keys(const convert::KeyRows& rows) const {
        Json list = Json::array();
        for (std::size_t row = 0; row < rows.times.size(); ++row) {
            const auto numbers = [&](std::size_t part) {
                Json all = json_of(rows.value(row, part));
                all.erase(all.begin() + static_cast<std::ptrdiff_t>(rows.width), all.end());
                return all;
            };
            const U32* const words = rows.words_of(row).data();
            Json entry{{"time", rows.times[row].get()},
                       {"time_offset", offset_of(&rows.times[row])},
                       {"value", numbers(0)},
                       {"value_offset", offset_of(words)}};
            if (rows.packed) entry["word"] = words->get();
            if (rows.values_in_a_row > 1) entry.update(Json{{"in", numbers(1)}, {"out", numbers(2)}});
            list.push_back(std::move(entry));
        }
        return list;
    }

    const Image& image_;
    std::size_t keys_left_;
    std::unordered_map<int, NodeType> types_;  ///< By node number.
};

}  // namespace

void add_keys(const Image& image, Json& model) {
    KeyDumper dumper{image};
    Json::iterator node = model["nodes"].begin(), entry = model["animations"].begin();
    dumper.add_to_geometry(image.root(), node);
    for (const Ptr32<Animation>& animation : image.header().animations) {
        Json& nodes = (*entry++)["nodes"] = Json::array();
        if (animation->geometry.root) dumper.list_tracks(*animation->geometry.root, -1, nodes);
    }
}

}  // namespace mdlrt::cli
