// An instance's meshes: what they remember from tick to tick, and their items in a draw list.
#pragma once

#include "draw/draw_context.hpp"
#include "odyssey/draw/blade.hpp"
#include "odyssey/draw/draw_data.hpp"
#include "odyssey/draw/uv_drift.hpp"

namespace mdlrt::odyssey::runtime {

/// The drawer's own model, as posed.
struct PosedNodes {
    std::span<const Transform> pose;  ///< In model space.
    const LocalPose& local;           ///< For its `values`.
};

/// What Odyssey adds to a frame's context. A drawer has one level of detail, so it ignores `forced_lod`.
struct DrawContext : detail::DrawContext {
    /// For a LOD variant: the entry of `hidden` for each of its nodes. Empty if they are numbered alike.
    std::span<const std::size_t> base_nodes;
    const TextureSet* textures = nullptr;  ///< Replaces the model's own, unless null.
    double seconds = 0.0;                  ///< For flipbooks.
    bool fog = true;
    Pass pass = Pass::models;
    float distance = 0.0F;
    std::span<const Mesh> base_meshes;  ///< The base model's, by which `materials` are numbered.

    std::size_t base_node_of(std::size_t node) const noexcept { return base_nodes.empty() ? node : base_nodes[node]; }
    bool hides(std::size_t node) const noexcept {
        const std::size_t base_node = base_node_of(node);
        return hidden != nullptr && base_node < hidden->size() && (*hidden)[base_node];
    }
    /// A room has no shadow, and nor has an instance that cannot be seen.
    bool may_cast() const noexcept { return pass != Pass::rooms && alpha > least_alpha; }
};

class MeshDrawer {
public:
    /// Borrows `data`.
    MeshDrawer(const DrawData& data, std::uint64_t seed);

    /// Whether `tick` has anything to do.
    bool simulates() const noexcept { return !simulations_.empty(); }
    /// `pose` is in model space.
    void tick(std::span<const Transform> pose, const Transform& world, const glm::vec3& wind) noexcept;
    /// Forgets where the meshes were, as when ticks have been missed.
    void reset() noexcept;
    /// Moves the places in the world that it remembers, so that the same jump of the instance shakes nothing.
    void teleport(const Transform& old_world_to_new) noexcept;
    void transfer(detail::StateStream& stream);

    void collect(const PosedNodes& posed, const DrawContext& context, DrawList& list) const;
    /// In model space. Empty if nothing is drawn.
    Bounds bounds(const PosedNodes& posed) const noexcept;

private:
    /// What one part remembers from tick to tick.
    struct Simulation {
        const Part* part = nullptr;
        std::optional<Dangle> dangle;
        std::optional<UvDrift> drift;
        std::optional<Blade> blade;
    };

    /// Returns `work(pose)` for the pose that skins follow.
    template <class Work>
    auto with_unscaled(std::span<const Transform> pose, Work work) const;
    void append_parts(const PosedNodes& posed, std::span<const Transform> unscaled_pose, const DrawContext& context,
                      DrawList& list) const;

    const DrawData* data_;
    std::vector<Simulation> simulations_;      ///< In the order of their parts.
    mutable std::vector<Transform> unscaled_;  ///< Scratch, for a skinned model too large for the stack.
};

}  // namespace mdlrt::odyssey::runtime
