/// A loaded, linked model: what both formats share. The rest is in `odyssey::Model` and `source::Model`.
/// Models are shared and read-only, so every call is safe from any thread. Views live as long as the model.
#pragma once

#include <mdlrt/engine/transform.hpp>
#include <mdlrt/loader/format.hpp>

#include <memory>
#include <span>
#include <vector>

namespace mdlrt {

struct CheckOptions;
struct Finding;

namespace detail {
class Actor;
class Registry;
struct InstanceState;
struct NameIndexes;
struct Preloaded;
}  // namespace detail

/// An Odyssey node, in depth-first order, or a Source bone.
struct NodeInfo {
    std::string_view name;
    int parent = -1;  ///< Lower than the node's own index; -1 for a root.
};

struct ClipEvent {
    float time = 0.0F;  ///< Seconds.
    std::string_view name;
};

/// An Odyssey animation or a Source sequence.
struct ClipInfo {
    std::string_view name;
    std::string_view owner;  ///< The model of the chain that holds it.
    float duration = 0.0F;   ///< Seconds; for a blend, at the default parameters.
    bool loops = true;       ///< Unless `PlayOptions` says otherwise.
};

/// An Odyssey mesh node, or one choice of a Source body part at its finest level.
struct MeshInfo {
    std::string_view name;
    std::size_t vertex_count = 0;
};

/// A file that a model needs.
struct Dependency {
    std::string kind;    ///< "model", "companion", "supermodel", "include", "ani", "material", "texture", "lightmap"...
    std::string name;    ///< As it was asked for.
    std::string origin;  ///< Where it was found; empty if it was not.
    std::string node;    ///< The first node or material that needs it, if any.
    /// Of a missing Source material, the resources that were looked for: one in each of the model's material folders.
    std::vector<std::string> tried;
};

struct MemoryUse {
    std::size_t blob = 0;     ///< The model's block in the arena.
    std::size_t tables = 0;   ///< The node and clip tables made by linking, and their indexes.
    std::size_t clips = 0;    ///< Clips bound so far.
    std::size_t indices = 0;  ///< The index buffer, once it is built.
    /// What else its instances share, once one has been made. Textures are shared between models: see `Library`.
    std::size_t drawing = 0;
    std::size_t collision = 0;  ///< Solids or walkmeshes, once they have been asked for.
};

/// One clip, bound to one model, which it keeps alive. Holds only scratch and cursors: the pose depends on the time
/// alone. One thread at a time.
class MDLRT_API Sampler {
public:
    virtual ~Sampler() = default;

    /// Writes every node's model-space transform, `seconds` into the clip; past its end, the end holds.
    /// Returns false, writing nothing, if `pose` is shorter than `Model::nodes`. Never allocates.
    virtual bool sample(float seconds, std::span<Transform> pose) noexcept = 0;
};

class MDLRT_API Model : public std::enable_shared_from_this<Model> {
public:
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    [[nodiscard]] virtual Format format() const noexcept = 0;
    /// The name that it was asked for by, without ".mdl".
    [[nodiscard]] virtual std::string_view name() const noexcept = 0;
    /// This model as `odyssey::Model` or `source::Model`; null if it is of the other format.
    template <class Derived>
    [[nodiscard]] const Derived* as() const noexcept {
        if constexpr (std::is_base_of_v<Derived, Model>)
            return this;
        else
            return format() == Derived::own_format ? static_cast<const Derived*>(this) : nullptr;
    }

    [[nodiscard]] virtual std::span<const NodeInfo> nodes() const noexcept = 0;
    /// Its own and those it inherits, in search order. A name finds the first that has it.
    [[nodiscard]] virtual std::span<const ClipInfo> clips() const noexcept = 0;
    [[nodiscard]] virtual std::span<const MeshInfo> meshes() const noexcept = 0;
    /// The first of that name, ignoring case.
    [[nodiscard]] std::optional<std::size_t> find_node(std::string_view name) const noexcept;
    [[nodiscard]] std::optional<std::size_t> find_clip(std::string_view name) const noexcept;
    /// Empty for an index out of range.
    [[nodiscard]] virtual std::vector<ClipEvent> clip_events(std::size_t clip) const = 0;

    /// This model's name, then those of its supermodels or includes that were found, in search order.
    [[nodiscard]] virtual std::vector<std::string_view> chain() const = 0;
    /// Every file that it needs, each once, found or not. Searches the provider.
    [[nodiscard]] virtual std::vector<Dependency> dependencies() const = 0;
    /// Levels of detail within this one model; see also `ModelRef::lod_count`.
    [[nodiscard]] virtual int lod_count() const noexcept = 0;
    /// Of the vertices at rest, or of the nodes if there is no mesh.
    [[nodiscard]] virtual Bounds bounds() const noexcept = 0;
    /// The way that an animated character faces: +Y in Odyssey, +X in Source (whose rest pose usually faces -Y).
    [[nodiscard]] virtual glm::vec3 forward() const noexcept = 0;
    [[nodiscard]] virtual MemoryUse memory_use() const noexcept = 0;

    /// Binds a clip, once for the model, and returns a sampler of it; with an empty name, of the rest pose.
    /// Fails if the clip is unknown, damaged, or in a file that is missing.
    [[nodiscard]] virtual Result<std::unique_ptr<Sampler>> bind(std::string_view clip) const = 0;
    /// Writes a mesh's vertices in model space for a pose. Returns false, writing nothing, if there is no such
    /// mesh or a span is too short.
    virtual bool skin(std::size_t mesh, std::span<const Transform> pose, std::span<glm::vec3> positions) const = 0;

protected:
    Model() = default;

private:
    friend class detail::Registry;
    friend class Instance;
    friend class Library;
    friend class ModelRef;

    virtual std::unique_ptr<detail::Actor> make_actor(detail::InstanceState& instance) const = 0;
    /// Appends the findings of the format's own rules and of the files that it needs, and returns its `dependencies`.
    virtual std::vector<Dependency> check(const CheckOptions& options, std::vector<Finding>& findings) const = 0;
    /// Called under the registry's lock.
    virtual void set_reference_count(int /*count*/) noexcept {}
    virtual const detail::NameIndexes& name_indexes() const noexcept = 0;
    /// Reads and builds all that its first instance would. Adds to `preloaded` what only instances hold.
    virtual void preload(detail::Preloaded& preloaded) const = 0;
    /// What `memory_use` counts that is not in the arena.
    virtual std::size_t heap_bytes() const noexcept = 0;
};

/// A counted handle on a model, with its LOD variants. Copies share one count, and the model leaves the registry with
/// its last handle. A handle keeps its model, chain and arena alive, also past the `Library`. Empty only once
/// it has been moved from, and then fit only to be assigned to or destroyed.
class ModelRef {
public:
    const Model& operator*() const noexcept { return *levels_.front(); }
    const Model* operator->() const noexcept { return levels_.front().get(); }

    /// The model that serves a level: 0 is this one, 1 Odyssey's `_x` and 2 its `_z`. Null if there is none.
    [[nodiscard]] const Model* variant(int level) const noexcept;
    /// One more than the coarsest level, whether it is a variant or within the model.
    [[nodiscard]] int lod_count() const noexcept;

    /// For a worker thread: reads the materials, textures and other models that an instance needs, builds what
    /// instances share, and binds `clips`. While this handle or a later copy of it lives, making an instance, playing
    /// those clips and drawing open no file, except to try a damaged or missing one again. Fails as `Model::bind` does.
    [[nodiscard]] Result<void> preload(std::span<const std::string_view> clips = {});

private:
    friend class detail::Registry;
    ModelRef() = default;
    std::vector<std::shared_ptr<const Model>> levels_;
    std::shared_ptr<const detail::Preloaded> preloaded_;
};

}  // namespace mdlrt
