// The models that reference nodes name. Each is an instance of its own, made with the one that holds it.
#pragma once

#include "base/random.hpp"
#include "instance/state.hpp"
#include "odyssey/linked_model.hpp"
#include "odyssey/pose/poser.hpp"

#include <map>

namespace mdlrt::odyssey::runtime {

/// The instances that are being made, innermost first, and what they may still take between them.
struct Nesting {
    struct Allowance {
        std::size_t instances = 1024;
        std::size_t bytes = std::size_t{64} << 20;  ///< Of their models, counted once for each instance.
        bool spent = false;
        std::shared_ptr<std::size_t> particles;  ///< How many they have alive; made by the first that has an emitter.
        std::map<std::string, std::optional<ModelRef>> models;  ///< So that each name is loaded, or refused, once.
    };

    const LinkedModel& model;
    const Nesting* outer;
    Allowance& allowance;
};

/// The model that a node of the innermost of `nesting` names. Empty, with a warning, if it cannot be had.
std::optional<ModelRef> find_referenced(const Nesting& nesting, std::string_view name, std::string_view node);

/// An instance of `model` within the innermost of `nesting`. Null, with a warning about `node`, if it is not an Odyssey
/// model, would hold itself, or is past a limit.
std::unique_ptr<detail::InstanceState> make_nested(const ModelRef& model, const Nesting& nesting, std::uint64_t seed,
                                                   std::string_view node);

class References {
public:
    References() = default;
    References(const Nesting& nesting, detail::Random& random);

    // `pose` is the holder's, in model space. The first two append their lights to the holder's.
    /// A whole frame: no host sees their events, so they need not be advanced until they are evaluated.
    void update(float seconds, std::span<const Transform> pose, const Environment& environment,
                detail::InstanceState& holder);
    /// Moves them onto their nodes.
    void follow(std::span<const Transform> pose, detail::InstanceState& holder) noexcept;
    void teleport(std::span<const Transform> pose, const Transform& world) noexcept;

    void collect(const Camera& camera, const detail::InstanceState& holder, DrawList& list);
    /// In world space.
    Bounds bounds() const noexcept;
    /// How far from its node any of them can get.
    float radius();
    void transfer(detail::StateStream& stream);

private:
    struct Child {
        std::size_t node = 0;
        std::unique_ptr<detail::InstanceState> instance;
    };

    std::vector<Child> children_;
};

}  // namespace mdlrt::odyssey::runtime
