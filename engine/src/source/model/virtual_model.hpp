// A model and its includes as one set of tables. The tables lie beside the files, which merging never alters.
#pragma once

#include "base/bytes.hpp"
#include "library/formats.hpp"
#include "source/model/local_pose.hpp"
#include "source/model/studio_file.hpp"

#include <mdlrt/engine/source/model.hpp>

namespace mdlrt::source::runtime {

using detail::bytes_of;

/// An index that leads nowhere.
inline constexpr int none = -1;

/// One file's share of the tables. Each map takes the file's own number to the merged one.
struct Group {
    std::shared_ptr<const StudioFile> file;
    std::vector<int> bones;  ///< `none` for a bone that the model lacks.
    std::vector<int> sequences, animations, parameters, nodes;
    LocalPose rest;  ///< The file's rest pose on the model's bones.

    /// For numbers that loading does not check.
    static int lookup(const std::vector<int>& map, int index) noexcept {
        return static_cast<std::size_t>(index) < map.size() ? map[index] : none;
    }
};

template <class Record>
struct Merged {
    const Record* record = nullptr;
    const Group* group = nullptr;

    const Record* operator->() const noexcept { return record; }
};

/// A chain that the solver can move: three bones, each below the one before. Otherwise `usable` is false.
struct Limb {
    std::size_t hip = 0, knee = 0, foot = 0;
    glm::vec3 knee_direction{0.0F};  ///< In the hip's space; zero for none.
    bool usable = false;
};

struct FootLock {
    std::size_t limb = 0;
    float position_weight = 0.0F;
    float local_rotation_weight = 0.0F;
};

struct VirtualModel {
    /// Loads the includes and merges them. Throws an `Error`.
    explicit VirtualModel(const detail::LoadRequest& request);

    [[nodiscard]] const StudioFile& file() const noexcept { return *groups.front()->file; }
    /// Empty unless the lock holds a usable limb of this model.
    [[nodiscard]] std::optional<FootLock> resolve(const IkLock& lock) const noexcept;
    [[nodiscard]] std::size_t table_bytes() const noexcept;

    std::vector<std::unique_ptr<Group>> groups;  ///< The model itself, then its includes, depth first.
    std::vector<std::string> missing_includes;
    std::vector<Merged<Sequence>> sequences;
    std::vector<Merged<Animation>> animations;
    std::vector<ParameterInfo> parameters;
    std::vector<AttachmentInfo> attachments;
    std::vector<ActivityInfo> activities;
    std::vector<Limb> limbs;  ///< By IK chain.
    std::vector<FootLock> autoplay_locks;
};

/// `value` wrapped and clamped to the parameter's range.
[[nodiscard]] float admit(const ParameterInfo& parameter, float value) noexcept;

}  // namespace mdlrt::source::runtime
