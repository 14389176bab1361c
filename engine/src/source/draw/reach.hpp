// How far a Source model can get from its origin; draw/reach.hpp has the idea.
#pragma once

#include "base/lazy.hpp"
#include "draw/reach.hpp"
#include "source/animation/binder.hpp"
#include "source/model/meshes.hpp"
#include "source/model/skeleton.hpp"

namespace mdlrt::source::runtime {

/// The longest that each bone's link to its parent can be. A sequence either moves a link towards a length of its own,
/// or adds to it.
struct Links {
    explicit Links(std::size_t bones) : replaced(bones), added(bones) {}

    /// Takes in what is accumulated after these.
    void add(const Links& later) noexcept;

    std::vector<float> replaced, added;
};

/// What a model fixes of its instances' reach. Shared, and safe from any thread.
class ReachTables {
public:
    /// Borrows the first two.
    ReachTables(const VirtualModel& model, const Skeleton& skeleton, const Meshes& meshes);

    /// With no sequence: the rest pose, bone controllers, procedural bones and springs.
    [[nodiscard]] const Links& at_rest() const noexcept { return at_rest_; }
    /// With its autolayers. The first call for a sequence reads every frame of it.
    [[nodiscard]] const Links& of(const BoundClip& sequence) const;
    [[nodiscard]] detail::Reach reach(const Links& links) const;

private:
    [[nodiscard]] Links measure(const BoundClip& sequence) const;

    const VirtualModel& model_;
    const Skeleton& skeleton_;
    Links at_rest_;
    std::vector<float> radii_;  ///< Of each bone's vertices, flexed.
    std::vector<detail::Lazy<Links>> sequences_;
};

}  // namespace mdlrt::source::runtime
