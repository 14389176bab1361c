// The engine's Reset: one walk that turns each offset into an address, with a check at every step.
#pragma once

#include "odyssey/blob.hpp"

#include <mdlrt/loader/options.hpp>

namespace mdlrt::odyssey {

struct Relocation {
    Blob blob;
    std::span<const std::byte> mdx;
    std::string_view file;
    const LoadOptions& options;

    // Found on the way.
    Game game = Game::k1;
    std::span<const std::byte> vertex_data;
    std::size_t node_total = 0;

    /// Reports what we load but the game would not survive.
    void warn_of_crash(std::string_view node, std::string_view message) const;
    void check_depth(int depth, Field field) const {
        if (depth > options.limits.tree_depth) [[unlikely]]
            refuse_depth(field);
    }
    [[noreturn]] void refuse_depth(Field field) const;
};

/// Relocates everything. Throws an `Error` at the first fault, which leaves the blob unusable.
void relocate_model(Relocation& job);

/// What a mesh adds to its node header.
void relocate_mesh(Relocation& job, MeshNode& mesh, const char* name);

/// Where an attribute of `size` bytes lies in the mesh's MDX rows, or -1 if they lack it.
std::int32_t row_offset(const MeshNode& mesh, const I32& stored, std::uint32_t size);

}  // namespace mdlrt::odyssey
