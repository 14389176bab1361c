// A room's .wok and its model's AABB node hold the same faces, but only the .wok links edges to neighbouring rooms.
// These two calls carry the links through text and through edits. A link that cannot be placed is a warning, and faults
// are thrown as an `Error`.
#pragma once

#include <mdlrt/loader/odyssey/text.hpp>

namespace mdlrt::convert {

/// The first AABB node, depth first, or null.
const odyssey::MeshNode* room_node(const odyssey::Image& image);

/// What the room's text must say of `wok`.
odyssey::RoomDesc describe_room(const odyssey::Image& image, const Resource& wok, const LoadOptions& options = {});

/// Whether the text held a .wok that no longer fits the compiled room.
bool has_stale_walkmesh(const odyssey::Image& image, const odyssey::RoomDesc& room);

/// The .wok for a compiled room: that which was decompiled if nothing that it stands for has changed, or else a new
/// one.
std::vector<std::byte> room_walkmesh(const odyssey::Image& image, const odyssey::RoomDesc& room,
                                     const LoadOptions& options = {});

}  // namespace mdlrt::convert
