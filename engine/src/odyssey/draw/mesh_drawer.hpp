// A poser's meshes: what they remember from tick to tick, and their items in a draw list.
#pragma once

#include "odyssey/draw/blade.hpp"
#include "odyssey/draw/deformers.hpp"
#include "odyssey/pose/poser.hpp"

namespace mdlrt::odyssey::runtime {

/// What all of an instance's items share in one frame.
struct DrawContext {
    Transform world;
    ShadingOverrides overrides;
    const std::vector<bool>* hidden = nullptr;  ///< By the base model's node.
    Range lights;
    Pass pass = Pass::models;
    float distance = 0.0F;
};

class MeshDrawer {
public:
    /// Reads the model's textures and builds its index buffer, if no other instance has.
    MeshDrawer(const LinkedModel& model, std::uint64_t seed);

    /// Whether `tick` has anything to do.
    bool simulates() const noexcept { return simulates_; }
    void tick(const Poser& poser, const Transform& world, const glm::vec3& wind) noexcept;
    /// Forgets where the meshes were, as when ticks have been missed.
    void reset() noexcept;

    void collect(const Poser& poser, const DrawContext& context, DrawList& list) const;
    /// In model space. Empty if nothing is drawn.
    Bounds bounds(const Poser& poser) const noexcept;

private:
    /// One mesh that is drawn.
    struct Part {
        const Mesh* mesh = nullptr;
        const MeshMaterial* textures = nullptr;
        Range indices;
        std::unique_ptr<Dangle> dangle;
        std::unique_ptr<UvDrift> drift;
        std::unique_ptr<Blade> blade;
    };

    static Range append_stream(const Part& part, std::span<const float> values, DrawList& list);

    const Geometry* geometry_;
    std::vector<Part> parts_;
    bool simulates_ = false;
    bool skinned_ = false;
};

}  // namespace mdlrt::odyssey::runtime
