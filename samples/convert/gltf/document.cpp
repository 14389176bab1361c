#include "convert/gltf/document.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

#include <cassert>
#include <cstring>
#include <set>
#include <sstream>

namespace mdlrt::gltf {
namespace {

/// Returns where the bytes begin, which is a multiple of four.
std::size_t append_aligned(std::vector<unsigned char>& buffer, std::span<const std::byte> bytes) {
    const std::size_t start = (buffer.size() + sizeof(float) - 1) / sizeof(float) * sizeof(float);
    buffer.resize(start + bytes.size());
    std::memcpy(&buffer[start], bytes.data(), bytes.size());
    return start;
}

void widen_bounds(std::span<const std::byte> floats, tinygltf::Accessor& accessor) {
    const auto width = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(accessor.type));
    accessor.minValues.resize(width, HUGE_VAL);
    accessor.maxValues.resize(width, -HUGE_VAL);
    for (std::size_t index = 0; index < floats.size() / sizeof(float); ++index) {
        float value = 0.0F;
        std::memcpy(&value, &floats[index * sizeof value], sizeof value);
        accessor.minValues[index % width] = std::min<double>(accessor.minValues[index % width], value);
        accessor.maxValues[index % width] = std::max<double>(accessor.maxValues[index % width], value);
    }
}

std::string summary_of(const std::string& kind, std::span<const std::string> names) {
    constexpr std::size_t most_named = 4;
    std::set<std::string_view> seen;
    std::string line = kind;
    for (const std::string& name : names) {
        if (seen.insert(name).second && seen.size() <= most_named) line += (seen.size() == 1 ? ": " : ", ") + name;
    }
    return seen.size() > most_named ? fmt::format("{} and {} more", line, seen.size() - most_named) : line;
}

}  // namespace

std::string as_text(std::string_view name) {
    return Json::parse(Json(name).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

tinygltf::Value as_value(const Json& json) {
    using tinygltf::Value;
    if (json.is_boolean()) return Value{json.get<bool>()};
    if (json.is_number_integer()) return Value{json.get<int>()};
    if (json.is_number()) return Value{std::isfinite(json.get<double>()) ? json.get<double>() : 0.0};
    if (json.is_string()) return Value{as_text(json.get_ref<const std::string&>())};
    if (json.empty()) return {};
    if (json.is_array()) {
        Value::Array elements;
        for (const Json& element : json)
            elements.push_back(as_value(element));
        return Value{std::move(elements)};
    }
    Value::Object members;
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (!member->empty()) members[as_text(member.key())] = as_value(*member);
    }
    return members.empty() ? Value{} : Value{std::move(members)};
}

int Document::add_node(std::string_view name, int parent, const Transform& local) {
    spend_on_record();
    spend(name.size());
    tinygltf::Node node;
    node.name = as_text(name);
    node.translation = as_numbers(local.position);  // Always, since tinygltf writes a bare node as null.
    if (local.orientation != Transform{}.orientation) node.rotation = as_numbers(as_vector(local.orientation));
    if (local.scale != 1.0F) node.scale = as_numbers(glm::vec3{local.scale});
    const int index = append(file.nodes, std::move(node));
    if (parent >= 0) file.nodes[parent].children.push_back(index);
    return index;
}

int Document::add_view(std::span<const std::byte> bytes, int target) {
    spend(bytes.size());
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = append_aligned(buffer_, bytes);
    view.byteLength = bytes.size();
    view.target = target;
    return append(file.bufferViews, std::move(view));
}

int Document::add_bytes(std::span<const std::byte> bytes, const Elements& elements) {
    assert(!bytes.empty());
    const bool own_view = elements.target != 0 || elements.type == TINYGLTF_TYPE_MAT4;
    const std::size_t hash = std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    const auto [known, fresh] = accessors_.try_emplace({elements, bytes.size(), hash});
    if (!fresh) {
        const tinygltf::Accessor& old = file.accessors[known->second];
        const unsigned char* const old_bytes =
            own_view ? &buffer_[file.bufferViews[old.bufferView].byteOffset] : &keys_[old.byteOffset];
        if (std::memcmp(old_bytes, bytes.data(), bytes.size()) == 0) {
            spend(bytes.size());  // The limit also bounds the time that repeats take.
            return known->second;
        }
    }

    spend_on_record();
    tinygltf::Accessor accessor;
    accessor.type = elements.type;
    accessor.componentType = elements.component;
    accessor.count = bytes.size() / static_cast<std::size_t>(tinygltf::GetNumComponentsInType(elements.type) *
                                                             tinygltf::GetComponentSizeInBytes(elements.component));
    if (elements.bounded) widen_bounds(bytes, accessor);
    if (own_view) {
        accessor.bufferView = add_view(bytes, elements.target);
    } else {
        spend(bytes.size());
        if (keys_view_ < 0) keys_view_ = append(file.bufferViews, {});
        accessor.bufferView = keys_view_;
        accessor.byteOffset = append_aligned(keys_, bytes);
    }
    return known->second = append(file.accessors, std::move(accessor));
}

int Document::add_sparse(std::size_t count, std::span<const std::uint32_t> indices, std::span<const glm::vec3> values) {
    assert(count > 0 && indices.size() == values.size());
    static constexpr std::uint32_t first[]{0};
    static constexpr glm::vec3 zero[]{glm::vec3{0.0F}};
    if (indices.empty()) return add_sparse(count, first, zero);  // glTF wants at least one.

    spend_on_record();
    tinygltf::Accessor accessor;
    accessor.type = TINYGLTF_TYPE_VEC3;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = count;
    widen_bounds(std::as_bytes(values), accessor);
    if (indices.size() < count) widen_bounds(std::as_bytes(std::span{zero}), accessor);
    accessor.sparse = {};
    accessor.sparse.isSparse = true;
    accessor.sparse.count = static_cast<int>(indices.size());
    accessor.sparse.indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.sparse.indices.bufferView = add_view(std::as_bytes(indices));
    accessor.sparse.values.bufferView = add_view(std::as_bytes(values));
    return append(file.accessors, std::move(accessor));
}

void Document::use_extension(const std::string& name) {
    std::vector<std::string>& used = file.extensionsUsed;
    if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

void Document::spend(std::size_t bytes) {
    if (bytes > most_bytes - spent_) {
        throw Error{ErrorCode::limit_exceeded,
                    {},
                    fmt::format("past the limit of {} MiB for an export; choose fewer clips", most_bytes >> 20)};
    }
    spent_ += bytes;
}

void Document::spend_on_record() {
    constexpr std::size_t record_bytes = 1024;
    spend(record_bytes);
}

void Document::leave_out(const std::string& kind, std::string_view name) {
    spend(name.size());
    left_out_[kind].emplace_back(name);
}

std::string Exported::notes(std::string_view source) const {
    std::string text;
    for (const std::string& line : left_out)
        text += printable(fmt::format("note: {}: left out {}", source, line)) + '\n';
    return text;
}

Exported Document::finish(Container container) {
    Exported exported;
    for (const auto& [kind, names] : left_out_)
        exported.left_out.push_back(summary_of(kind, names));
    file.asset.generator = "mdlrt " MDLRT_VERSION;
    file.extras = as_value({{"left_out", exported.left_out}});

    if (keys_view_ >= 0) {
        tinygltf::BufferView& view = file.bufferViews[keys_view_];
        view.buffer = 0;
        view.byteOffset = append_aligned(buffer_, std::as_bytes(std::span{keys_}));
        view.byteLength = keys_.size();
    }
    if (!buffer_.empty()) file.buffers.emplace_back().data = std::move(buffer_);

    std::ostringstream stream;
    if (!tinygltf::TinyGLTF{}.WriteGltfSceneToStream(&file, stream, false, container == Container::binary) || !stream)
        throw std::bad_alloc{};
    exported.bytes = stream.str();
    return exported;
}

}  // namespace mdlrt::gltf
