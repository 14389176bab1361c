// The limits of one instance do not bound an area, which may have a thousand of them.
//
// Each room that can have particles gets an equal share of the area's, fixed at the start, so that no room depends on
// the order in which they are updated. Nested instances are all made at the start, so they go to the rooms that ask
// first.
#pragma once

#include <mdlrt/engine/instance.hpp>

namespace mdlrt::odyssey::runtime {

class AreaBudget {
public:
    /// `models` are those of all the rooms, and are Odyssey's. Warnings go to their library's handler.
    AreaBudget(std::span<const ModelRef> models, std::size_t particles);

    [[nodiscard]] Instance make_room(const ModelRef& model, std::uint64_t seed);
    /// Warns the first time that a room has all of its share.
    void look_for_excess();

private:
    struct Share {
        ModelRef model;
        std::shared_ptr<const std::size_t> counted;  ///< The room's particles, and those withheld from it.
        std::size_t limit = 0;
    };

    std::size_t particles_;
    std::size_t particles_a_room_;
    std::vector<Share> shares_;  ///< Only those that are less than an instance's own limit. Emptied by the warning.
    std::size_t instances_ = 0, instance_bytes_ = 0;
    bool has_warned_of_instances_ = false;
};

}  // namespace mdlrt::odyssey::runtime
