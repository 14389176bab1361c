/// The two text files that make an area of room models: the layout (.lyt) and the visibility list (.vis).
/// Results are plain values with names in lower case and finite numbers. These functions keep no state and are
/// safe from any thread. An error gives the line and column.
#pragma once

#include <mdlrt/loader/glm.hpp>
#include <mdlrt/loader/options.hpp>
#include <mdlrt/loader/provider.hpp>

namespace mdlrt::odyssey {

struct AreaLayout {
    struct Placement {
        std::string model;  ///< Empty for the placeholder `****`.
        glm::vec3 position{0};
    };
    struct DoorHook {
        std::string room;
        std::string name;
        glm::vec3 position{0};
        glm::quat orientation{1.0F, glm::vec3{0.0F}};
    };

    std::vector<Placement> rooms;
    std::vector<Placement> tracks;     ///< Of a minigame.
    std::vector<Placement> obstacles;  ///< Of a minigame.
    std::vector<DoorHook> door_hooks;
};

/// As the file has it. The game makes every link two-way.
struct AreaVisibility {
    struct Room {
        std::string name;
        std::vector<std::string> sees;
    };

    std::vector<Room> rooms;
};

[[nodiscard]] Result<AreaLayout> load_lyt(const Resource& file, const LoadOptions& options = {});
[[nodiscard]] Result<AreaVisibility> load_vis(const Resource& file, const LoadOptions& options = {});

}  // namespace mdlrt::odyssey
