/// A level: the rooms of a layout, each an instance, lit by one another's lights and culled by the visibility list.
/// An area owns its rooms, which keep their models alive. One thread at a time may use it. `load` does all the
/// reading but that of walkmeshes; `update` and `collect` allocate nothing once warm. Views are valid until the next
/// call that is not const.
#pragma once

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/odyssey/walkmesh.hpp>
#include <mdlrt/loader/odyssey/area.hpp>

namespace mdlrt::odyssey {

namespace runtime {
class AreaBudget;
}

struct AreaOptions {
    std::uint64_t seed = 1;  ///< Of every room's random draws.
    /// Hears of each room that could not be loaded (rule "missing-room"). Not kept after the call.
    WarningHandler on_warning;
    /// Alive in all the rooms together. Those with emitters or references get equal shares, each at most
    /// `Limits::particles`. Further births are dropped, and the library's handler hears of the first (rule
    /// "area-budget").
    std::size_t particles = 262144;
};

struct AreaHit {
    std::size_t room = 0;
    Hit hit;
};

class Area {
public:
    static constexpr std::size_t most_rooms = 1024;

    /// Places each room and starts its clips `animloop1` to `animloop3`. Placeholders and rooms that cannot be loaded
    /// are left out; it fails if that leaves none. With an empty `visibility`, every room sees every other.
    [[nodiscard]] static Result<Area> load(const Library& library, const AreaLayout& layout,
                                           const AreaVisibility& visibility = {}, const AreaOptions& options = {});

    /// Advances every room. Unless `environment` has a `trace`, particles bounce on the area and it hides flares.
    void update(float seconds, const Environment& environment = {});
    /// Appends the rooms that are in view and can be seen from the camera's room, and returns how many.
    /// From outside all rooms, all can be seen.
    std::size_t collect(const Camera& camera, DrawList& list);

    /// In the layout's order.
    [[nodiscard]] std::span<Instance> rooms() noexcept { return rooms_; }
    [[nodiscard]] std::span<const Instance> rooms() const noexcept { return rooms_; }
    /// Of the rooms whose bounds hold `point`, the one with the nearest floor below it.
    [[nodiscard]] std::optional<std::size_t> room_at(const glm::vec3& point) const noexcept;
    /// False for an index out of range.
    [[nodiscard]] bool sees(std::size_t from_room, std::size_t room) const noexcept;

    /// Every room's lights, for the `Environment` of the instances that stand in the area.
    [[nodiscard]] std::span<const Light> lights() const noexcept { return lights_; }
    [[nodiscard]] Bounds bounds() const noexcept;
    /// The nearest hit on any room, as `Instance::intersect` finds it.
    [[nodiscard]] std::optional<AreaHit> intersect(const Segment& segment, std::uint32_t surfaces = ~0U) const noexcept;

    // These ask the rooms' .wok files, which are read on first use. A room without one has no ground and hides nothing.

    /// A room's walkmesh, in the area's space. Null if it has none, or for an index out of range.
    [[nodiscard]] const Walkmesh* walkmesh(std::size_t room) const;
    /// The room that a row of the layout became, as for `OpenEdge::room`. Empty if there is none, or it was left out.
    [[nodiscard]] std::optional<std::size_t> room_of_row(int row) const noexcept;
    /// The nearest hit on any room's walkmesh, as `odyssey::intersect` finds it.
    [[nodiscard]] std::optional<AreaHit> trace(const Segment& segment, std::uint32_t surfaces = ~0U) const;
    /// The highest walkable face at or straight below `point`, and its room. To climb, raise the point by a step.
    /// The hit's fraction is 0.
    [[nodiscard]] std::optional<AreaHit> ground(const glm::vec3& point) const;
    /// Whether no face of those surfaces, whichever way it faces, lies between the segment's ends.
    [[nodiscard]] bool line_of_sight(const Segment& segment, std::uint32_t surfaces = opaque_surfaces) const;

private:
    Area() = default;
    void link(const AreaVisibility& visibility);
    void survey();

    std::vector<Instance> rooms_;
    std::vector<Bounds> room_bounds_;
    std::vector<bool> sight_;  ///< A row for each room.
    std::vector<Light> lights_;
    std::vector<Light> candidates_;
    std::vector<std::optional<std::size_t>> room_of_row_;
    std::shared_ptr<runtime::AreaBudget> budget_;
};

}  // namespace mdlrt::odyssey
