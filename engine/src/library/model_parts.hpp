// What the private calls of `Model` take and give. Each format's model implements those calls.
#pragma once

#include "base/lazy.hpp"
#include "base/name_index.hpp"

#include <mdlrt/engine/model.hpp>

#include <set>

namespace mdlrt::detail {

/// For `find_node` and `find_clip`, which build them.
struct NameIndexes {
    Lazy<NameIndex> nodes, clips;

    std::size_t bytes() const noexcept {
        return (nodes.peek() != nullptr ? nodes.peek()->bytes() : 0) +
               (clips.peek() != nullptr ? clips.peek()->bytes() : 0);
    }
};

/// What a preloaded handle holds on behalf of instances to come. A model cannot hold it, since it may refer to itself.
struct Preloaded {
    std::vector<std::shared_ptr<const void>> textures;
    std::vector<ModelRef> models;
    std::set<std::string> model_names;  ///< Those that have been looked for, in lower case.
};

}  // namespace mdlrt::detail
