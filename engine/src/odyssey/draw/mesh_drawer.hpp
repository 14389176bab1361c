// An instance's meshes: what they remember from tick to tick, and their items in a draw list.
#pragma once

#include "draw/draw_context.hpp"
#include "odyssey/draw/blade.hpp"
#include "odyssey/draw/deformers.hpp"
#include "odyssey/draw/draw_data.hpp"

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
};

class MeshDrawer {
public:
    /// Borrows `data`.
    MeshDrawer(const DrawData& data, std::uint64_t seed);

    /// Whether `tick` has anything to do.
    bool simulates() const noexcept { return simulates_; }
    /// `pose` is in model space.
    void tick(std::span<const Transform> pose, const Transform& world, const glm::vec3& wind) noexcept;
    /// Forgets where the meshes were, as when ticks have been missed.
    void reset() noexcept;

    void collect(const PosedNodes& posed, const DrawContext& context, DrawList& list) const;
    /// In model space. Empty if nothing is drawn.
    Bounds bounds(const PosedNodes& posed) const noexcept;

private:
    /// One mesh that is drawn.
    struct Part {
        const Mesh* mesh = nullptr;
        const MeshMaterial* textures = nullptr;
        std::unique_ptr<Dangle> dangle;
        std::unique_ptr<UvDrift> drift;
        std::unique_ptr<Blade> blade;
    };

    static Range append_stream(const Part& part, std::span<const float> values, DrawList& list);

    const DrawData* data_;
    mutable std::vector<Transform> scratch_;
    std::vector<Part> parts_;
    bool simulates_ = false;
    bool skinned_ = false;
};

}  // namespace mdlrt::odyssey::runtime
