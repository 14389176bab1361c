// KotOR's creatures, by the tables in a session's mounts.
#pragma once

#include "player/options.hpp"

#include <mdlrt/engine/odyssey/appearance.hpp>

namespace mdlrt::player {

/// Its calls throw an `Error` if they fail.
class Creatures {
public:
    /// Reads the tables. Fails if there is no appearance.2da.
    explicit Creatures(samples::Session& session);

    /// By a row's number or label.
    [[nodiscard]] Instance make(const std::string& row, const Outfit& outfit, std::uint64_t seed) const;
    /// Of each row.
    [[nodiscard]] std::vector<std::string> labels() const;

private:
    [[nodiscard]] char armour_letter(const std::string& armour) const;

    samples::Session& session_;
    odyssey::Tables tables_;
    odyssey::Game game_;
};

}  // namespace mdlrt::player
