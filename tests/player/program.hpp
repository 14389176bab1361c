// Runs the player as a user does.
#pragma once

#include "support/files.hpp"

#include "support/catch.hpp"

namespace mdlrt::test {

struct Screenshot {
    int width = 0, height = 0;
    std::vector<std::array<unsigned char, 3>> pixels;

    /// The share of pixels that differ from the corner's.
    [[nodiscard]] double covered() const;
    [[nodiscard]] double share_of_magenta() const;
    bool operator==(const Screenshot&) const = default;
};

/// Works in a folder of its own, with the samples mounted.
struct Player {
    ScratchFolder folder;
    std::string output;  ///< Both streams of the last run.
    bool mounts_samples = true;

    /// Returns the exit code.
    int run(std::string_view arguments);
    Screenshot shoot(std::string_view arguments);
};

}  // namespace mdlrt::test
