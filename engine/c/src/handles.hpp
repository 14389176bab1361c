// What the handles are. Each holds a count on what it needs, and releasing one only drops counts, which is why they can
// go in any order and on any thread:
//
//     instance -> its carrier        instance -> model -> library -> files
#pragma once

#include "values.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/engine/source/controls.hpp>
#include <mdlrt/loader/resources.hpp>

#include <array>
#include <mutex>

namespace mdlrt::c {

/// The host's callbacks, and then the mounts.
class Files final : public ResourceProvider {
public:
    explicit Files(const mdlrt_files_options& host) : host_(host) {}
    Files(const Files&) = delete;
    Files& operator=(const Files&) = delete;
    ~Files() override;

    [[nodiscard]] Result<ResourcePtr> open(std::string_view name) const override;
    [[nodiscard]] std::vector<std::string> places() const override;
    /// Borrows these files.
    [[nodiscard]] WarningHandler warning_handler() const;

    Resources mounts;

private:
    mdlrt_files_options host_;
};

struct SharedLibrary {
    SharedLibrary(std::shared_ptr<const Files> from, LibraryOptions options)
        : files(std::move(from)), load_options(options.load), library(*files, std::move(options)) {}

    std::shared_ptr<const Files> files;
    LoadOptions load_options;
    Library library;
};

/// A value that is made on first use, by whichever thread asks. It stays where it is made.
template <class T>
class OnDemand {
public:
    template <class... Arguments>
    const T& get(const Arguments&... arguments) const {
        const std::lock_guard lock{mutex_};
        if (!value_) value_ = std::make_shared<const T>(arguments...);
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const T> value_;
};

struct ModelTables;
struct PhysicsTables;

/// The libraries that an instance and its attachments read from. It is apart from `SharedInstance`, whose counts run
/// the other way, so that the two make no ring.
struct Needs {
    std::shared_ptr<const SharedLibrary> library;
    std::vector<std::shared_ptr<Needs>> attachments;
};

/// An instance that either stands alone or lives inside its carrier.
struct SharedInstance {
    std::shared_ptr<Needs> needs;
    std::shared_ptr<SharedInstance> carrier;
    std::optional<Instance> alone;
    Instance* instance = nullptr;
};

}  // namespace mdlrt::c

struct mdlrt_files {
    std::shared_ptr<mdlrt::c::Files> shared;
};

struct mdlrt_library {
    std::shared_ptr<mdlrt::c::SharedLibrary> shared;
};

struct mdlrt_model {
    std::shared_ptr<const mdlrt::c::SharedLibrary> library;
    mdlrt::ModelRef model;
    mdlrt::c::OnDemand<mdlrt::c::ModelTables> tables;
    mdlrt::c::OnDemand<mdlrt::c::PhysicsTables> physics;
};

struct mdlrt_instance {
    std::shared_ptr<mdlrt::c::SharedInstance> shared;
    std::optional<std::size_t> material_count;  ///< Once it has been needed.

    // Arrays on their way in and out. They keep their memory, so that a warm frame allocates nothing.
    std::vector<mdlrt::Layer> given_layers;
    std::vector<mdlrt::Light> given_lights;
    std::vector<mdlrt_layer> layers;
    std::vector<mdlrt_event> events;
    std::vector<mdlrt_transform> pose;
    std::vector<mdlrt_light> lights;
    std::vector<mdlrt::source::PosedHitbox> posed_hitboxes;
    std::vector<mdlrt_hitbox> hitboxes;
    std::vector<std::byte> saved;
};

struct mdlrt_draw_list {
    mdlrt::DrawList list;

    // As much of the list as has been asked for since it was cleared.
    std::vector<mdlrt_draw_item> items;
    std::vector<mdlrt_material> materials;
    std::vector<mdlrt_light> lights;
    std::vector<std::uint32_t> order;
    std::array<const void*, 4> pointed_into{};  ///< Where the arrays that `items` point into were.
};

namespace mdlrt::c {

inline const Model& model_of(const mdlrt_model* model) {
    return *need(model, "model").model;
}

inline std::uint64_t id_of(const Model& model) {
    return reinterpret_cast<std::uintptr_t>(&model);
}

inline Instance& instance_of(const mdlrt_instance* instance) {
    return *need(instance, "instance").shared->instance;
}

/// If `collect` fails, it adds no item: one that is half made must not be drawn.
template <class Collect>
void append_to(mdlrt_draw_list* list, Collect collect) {
    DrawList& into = need(list, "list").list;
    const std::size_t before = into.items.size();
    try {
        collect(into);
    } catch (...) {
        into.items.resize(before);
        throw;
    }
}

/// The name of one of `mdlrt_model_info::hooks`.
std::string_view hook_name(const Model& model, std::int32_t hook);
std::size_t skin_count(const Model& model);

}  // namespace mdlrt::c
