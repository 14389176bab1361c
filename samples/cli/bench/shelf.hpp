// Models with their files in memory, so that only the figures that ask for it meet the disk.
#pragma once

#include "cli/bench/bench.hpp"

#include <mdlrt/engine/camera.hpp>

#include <array>
#include <unordered_map>

namespace mdlrt::cli::bench {

/// Serves a folder, and then the games. Reads each file once, and remembers what is missing. Borrows `game`.
class Shelf final : public ResourceProvider {
public:
    /// With an empty `home`, the games alone.
    Shelf(const std::filesystem::path& home, const ResourceProvider& game);

    /// Serves `file` under that name, and returns its bytes.
    std::span<const std::byte> hold(const std::string& name, const Resource& file);
    [[nodiscard]] Result<ResourcePtr> open(std::string_view name) const override;

    [[nodiscard]] const ResourceProvider& game() const { return game_; }
    /// Finds models here. Every texture is one stub, since textures have figures of their own.
    [[nodiscard]] Library& library() { return library_; }

private:
    struct NameHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    Resources home_;
    const ResourceProvider& game_;
    mutable std::mutex mutex_;
    mutable std::unordered_map<std::string, Result<std::vector<std::byte>>, NameHash, std::equal_to<>> files_;
    Library library_;
};

/// A sound binary model on a shelf.
struct Held {
    Subject subject;
    std::shared_ptr<Shelf> shelf;
    std::string name;                                 ///< On the shelf.
    std::array<std::span<const std::byte>, 3> files;  ///< The .mdl, then the .mdx or the .vvd and .vtx, if present.
    std::array<std::string, 3> extensions;
    bool links = false;  ///< It has been found by name, so that its chain is on the shelf too.
    Camera camera;

    /// In their file or archive.
    [[nodiscard]] ModelFiles stored_files() const;
    [[nodiscard]] ModelRef find() const { return need(shelf->library().find(name)); }
};

/// Puts models on shelves, one shelf for each folder that models take their chains from.
class Shelves {
public:
    explicit Shelves(const ResourceProvider& game) : game_(game) {}

    /// Empty for a text model. Throws if the model is refused.
    [[nodiscard]] std::optional<Held> hold(Subject subject);
    [[nodiscard]] std::size_t size() const { return shelves_.size(); }

private:
    const ResourceProvider& game_;
    std::unordered_map<std::string, std::shared_ptr<Shelf>> shelves_;
};

/// Finds the model once, and chooses its clip and its camera. Throws if it cannot be linked.
void rehearse(Held& held);

}  // namespace mdlrt::cli::bench
