// What a model has besides meshes and clips: lights, cameras, attachments, and what only `extras` can hold.
#pragma once

#include "convert/gltf/rig.hpp"

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::gltf {

struct Fittings {
    Json extras;                       ///< For the node that holds the model.
    std::map<std::string, int> hooks;  ///< The nodes of Source's attachments, by their names in lower case.
};

/// `instance` is of the rig's model, at rest.
[[nodiscard]] Fittings add_fittings(Document& document, Rig& rig, const Instance& instance);

}  // namespace mdlrt::gltf
