// What an instance tells its mesh drawer in one frame, in either format.
#pragma once

#include "draw/replaced_materials.hpp"

#include <mdlrt/engine/draw_list.hpp>
#include <mdlrt/engine/model.hpp>

#include <algorithm>

namespace mdlrt::detail {

/// The caller has put the model and all the textures among the list's sources.
struct DrawContext {
    Transform world;
    float alpha = 1.0F;
    const Texture* texture = nullptr;  ///< Each of these two replaces the model's own, unless null.
    const Texture* environment_map = nullptr;
    const std::vector<bool>* hidden = nullptr;  ///< By node. Null, or one that stops short, hides none beyond.
    std::optional<int> forced_lod;
    Range lights;                                  ///< Already in the list.
    const Model* model = nullptr;                  ///< Whose meshes are drawn.
    const ReplacedMaterials* materials = nullptr;  ///< Null if there are none.
    double clock = 0.0;                            ///< For Source's proxies, as is the next.
    std::uint64_t seed = 0;
};

/// Puts a model among the list's sources. Instances of one model usually come together, and the threads that draw
/// them would fight over its count, so one that was added lately is not added again.
inline void keep_alive(const Model& model, DrawList& list) {
    constexpr std::size_t lately = 8;
    const auto recent = std::span{list.sources}.last(std::min(lately, list.sources.size()));
    if (std::none_of(recent.rbegin(), recent.rend(), [&](const auto& source) { return source.get() == &model; }))
        list.sources.push_back(model.shared_from_this());
}

/// The part of one of a list's arrays that has been added since it held `first` entries.
template <class T>
Range range_from(std::size_t first, const std::vector<T>& array) noexcept {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(array.size() - first)};
}

/// Adds `count` entries to one of a list's arrays, and says where they are.
template <class T>
std::span<T> extend(std::vector<T>& array, std::size_t count, Range& range) {
    const std::size_t first = array.size();
    array.resize(first + count);
    range = range_from(first, array);
    return std::span{array}.last(count);
}

/// The same, with copies of `values`.
template <class T>
std::span<T> extend(std::vector<T>& array, const std::vector<T>& values, Range& range) {
    const std::size_t first = array.size();
    array.insert(array.end(), values.begin(), values.end());
    range = range_from(first, array);
    return std::span{array}.last(values.size());
}

}  // namespace mdlrt::detail
