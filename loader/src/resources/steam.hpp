// Steam's records of its libraries, apps and Workshop items, which games of both formats need. The records are
// KeyValues text, so they are read in source/archives/steam.cpp. One that cannot be read counts as absent.
#pragma once

#include "resources/system.hpp"

#include <mdlrt/loader/result.hpp>

namespace mdlrt {

/// 0 unless `text` is a number that an app could have.
[[nodiscard]] std::uint32_t steam_app_id(std::string_view text) noexcept;

struct SteamApp {
    std::uint32_t id = 0;
    std::string name;
    std::filesystem::path folder;  ///< It exists.
};

class Steam {
public:
    /// The libraries at `roots`, and all that those list.
    Steam(const std::vector<std::filesystem::path>& roots, WarningHandler on_warning);
    /// The library that holds `folder`, if one does, and then this system's.
    [[nodiscard]] static Steam around(const std::filesystem::path& folder, WarningHandler on_warning);

    /// Their "steamapps" folders, each once.
    [[nodiscard]] const std::vector<std::filesystem::path>& libraries() const noexcept { return libraries_; }
    [[nodiscard]] std::optional<SteamApp> app(std::uint32_t id) const;
    /// Those of every library.
    [[nodiscard]] std::vector<SteamApp> apps() const;
    /// The folders that hold the app's Workshop items, which need not exist yet. There are none unless `game` lies in
    /// Steam's copy of that app.
    [[nodiscard]] std::vector<std::filesystem::path> workshops(std::uint32_t id,
                                                               const std::filesystem::path& game) const;

private:
    void add_library(const std::filesystem::path& root);
    [[nodiscard]] std::optional<SteamApp> app_in(const std::filesystem::path& library, std::uint32_t id) const;

    WarningHandler on_warning_;
    std::vector<std::filesystem::path> libraries_;
};

}  // namespace mdlrt
