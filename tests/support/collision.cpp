#include "support/collision.hpp"

namespace mdlrt::test {

convert::WalkmeshDesc small_room(const glm::vec3& corner, int wall_surface) {
    convert::WalkmeshDesc room;
    room.vertices = {{0, 0, 0}, {2, 0, 0}, {4, 0, 0}, {0, 2, 0}, {2, 2, 0}, {4, 2, 0}, {4, 0, 3}, {4, 2, 3}};
    for (glm::vec3& vertex : room.vertices)
        vertex += corner;
    room.faces = {{{2, 6, 7}, wall_surface}, {{0, 1, 4}, stone}, {{0, 4, 3}, stone},
                  {{1, 2, 5}, grass},        {{1, 5, 4}, grass}, {{2, 7, 5}, wall_surface}};
    room.room_links = {{5, 7}};
    return room;
}

convert::PhysicsDesc small_ragdoll() {
    const auto cube = [](float x) { return convert::box_hull({x - 1, -1, -1}, {x + 1, 1, 1}); };
    return {{{"root", {cube(0)}, 30, "", "flesh"}, {"ARM", {cube(2), cube(6)}, 5, "root", "metal", 0.5F, 3}},
            {{0, 1, {-10, -20, -30}, {15, 25, 35}, {1, 2, 3}}}};
}

}  // namespace mdlrt::test
