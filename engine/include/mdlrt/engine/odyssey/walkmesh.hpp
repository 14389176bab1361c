/// Rays against a walkmesh, which comes from `Model::walkmesh` or `Walkmesh::load`. Safe from any thread.
#pragma once

#include <mdlrt/engine/environment.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>

namespace mdlrt::odyssey {

/// The files that a model can have beside it.
enum class WalkmeshKind {
    room,                 ///< NAME.wok
    placeable,            ///< NAME.pwk
    door_closed,          ///< NAME0.dwk
    door_open,            ///< NAME1.dwk
    door_open_other_way,  ///< NAME2.dwk
};

/// The mask of the surfaces that block sight: all but 8, "transparent".
inline constexpr std::uint32_t opaque_surfaces = ~(1U << 8);

/// The nearest face that a segment, in the walkmesh's space, meets from the front. It is the hit's `element`, and
/// counts only if bit `surface % 32` of `surfaces` is set. Uses the file's tree if it has one. Never allocates.
[[nodiscard]] std::optional<Hit> intersect(const Walkmesh& walkmesh, const Segment& segment,
                                           std::uint32_t surfaces = ~0U) noexcept;

}  // namespace mdlrt::odyssey
