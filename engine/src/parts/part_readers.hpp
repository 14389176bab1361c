// What a format gives the calls of parts.hpp. Each function takes a model of its own format and an index that is in
// range, and may throw an `Error`. Its numbers need not be finite: the shared code sees to that.
#pragma once

#include "playback/clip_cache.hpp"

#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/engine/parts.hpp>
#include <mdlrt/internal/budget.hpp>

namespace mdlrt::detail {

/// One track that a clip has.
struct Channel {
    std::uint32_t node = 0;
    BakedTrack::Property property = BakedTrack::Property::position;
    // Of a property that is not part of the node's transform: its floats among `LocalKey::values`.
    std::uint32_t first_value = 0;
    std::uint32_t value_count = 0;
};

/// All that a clip drives, at one time.
struct LocalKey {
    std::span<const Transform> nodes;  ///< Each relative to its parent.
    std::span<const float> values;
};

/// A bound clip on its way to being baked. It borrows the model.
class ClipReader {
public:
    virtual ~ClipReader() = default;

    [[nodiscard]] virtual const ReadyClip& clip() const noexcept = 0;
    /// In any order.
    [[nodiscard]] virtual std::vector<Channel> channels() const = 0;
    /// The most that one `key` costs, in steps of about one bone or one stored key.
    [[nodiscard]] virtual std::uint64_t work() const noexcept = 0;
    /// Valid until the next call.
    [[nodiscard]] virtual LocalKey key(float seconds) noexcept = 0;
};

struct PartReaders {
    float metres_per_unit;
    /// Pays for each array, in bytes, before it makes it.
    MeshData (*mesh)(const Model& model, std::size_t mesh, Budget& bytes);
    /// Null if the format has no morph targets. `pose` is empty, or has every node.
    std::vector<float> (*morph_weights)(const Model& model, std::size_t mesh, std::span<const float> flexes,
                                        std::span<const Transform> pose);
    std::vector<MaterialData> (*materials)(const Model& model);
    std::vector<Transform> (*local_rest_pose)(const Model& model);
    std::unique_ptr<ClipReader> (*clip)(const Model& model, std::size_t clip, std::span<const float> parameters);
    /// Null if the format has nothing to tell but their names.
    std::vector<MaterialInfo> (*material_info)(const Model& model) = nullptr;
};

/// Appends `value_at(index)` for each index below `count`, once `bytes` has paid for them.
template <class T, class ValueAt>
void append_paid(std::vector<T>& array, std::size_t count, Budget& bytes, ValueAt value_at) {
    bytes.spend(std::uint64_t{count} * sizeof(T));
    if (array.empty()) array.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        array.push_back(value_at(index));
}

}  // namespace mdlrt::detail
