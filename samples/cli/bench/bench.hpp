// The parts of `mdlrt bench`. Each measures into these records, which table.cpp and data.cpp print.
#pragma once

#include "cli/bench/timing.hpp"
#include "cli/commands.hpp"

namespace mdlrt::cli::bench {

/// Milliseconds for our work, and for what it is set against.
struct Comparison {
    double work = 0.0;
    double baseline = 0.0;

    [[nodiscard]] double ratio() const { return bench::ratio(work, baseline); }
    void operator+=(const Comparison& other) { work += other.work, baseline += other.baseline; }
};

struct BoneCost {
    double ms = 0.0;
    std::uint64_t bones = 0;

    [[nodiscard]] double per_bone_ns() const { return ratio(ms * ns_in_a_ms, static_cast<double>(bones)); }
    void operator+=(const BoneCost& other) { ms += other.ms, bones += other.bones; }
};

/// Milliseconds for each stage from a name to the first draw list.
struct FirstFrame {
    double find = 0.0;
    double instance = 0.0;
    double play = 0.0;
    double frame = 0.0;  ///< `update`, `bounds` and `collect`.
    Comparison load;     ///< As `Costs::load`, but a model that cannot be linked adds nothing to a sum of these.

    [[nodiscard]] double over_memcpy(double ms) const { return ratio(ms, load.baseline); }
    /// What finding a model adds to loading it.
    [[nodiscard]] double link() const { return std::max(find - load.work, 0.0); }
    [[nodiscard]] double after_find() const { return instance + play + frame; }
    [[nodiscard]] double total() const { return find + after_find(); }
};

/// The figures of one model, or their sum over several.
struct Costs {
    std::uint64_t bytes = 0;  ///< Of the files that a load reads.
    Comparison load;          ///< From memory, against memcpy.
    Comparison first_load;    ///< The same, both into pages never touched.
    Comparison stored_load;   ///< From its file or archive, against a plain read.

    FirstFrame first_frame;
    double bind_ms = 0.0;
    std::size_t clips = 0;
    MemoryUse memory;
    BoneCost pose;            ///< `Instance::update`, in clips of any kind.
    BoneCost compared_pose;   ///< A sampler, in clips that the scalar reference can evaluate,
    BoneCost reference_pose;  ///< and the reference in those clips.
    BoneCost cast;            ///< A whole frame, if it is a character.

    /// Against a memcpy that has no page faults, so that the load's own count against it.
    [[nodiscard]] double first_load_ratio() const { return ratio(first_load.work, load.baseline); }
    void operator+=(const Costs& other);
};

struct Subject {
    std::string name;  ///< A path or a resource name.
    bool is_path = false;
    Format format = Format::odyssey;
    std::vector<std::string> origins;  ///< Of the .mdl, then its companions.
    std::string clip;                  ///< The one that it is timed in; empty if none moves.
    bool strides = false;              ///< That clip is a run or a walk.
    bool skinned = false;
    Costs costs;
};

struct Skipped {
    std::size_t text = 0;
    std::size_t refused = 0;
};

/// Milliseconds for one whole frame of many copies of a character.
struct Crowd {
    Format format = Format::odyssey;
    std::string model;
    std::string clip;
    std::size_t nodes = 0;
    double hundred_ms = never;
    double thousand_ms = never;
    double thousand_on_two_threads_ms = never;
    double ten_thousand_ms = never;
    Comparison save{never, never};     ///< Against `update`. These three are for a hundred copies.
    Comparison advance{never, never};  ///< Against a whole frame.
    Comparison unseen{never, never};   ///< A frame that tests the view, out of it against in it.
    std::optional<std::size_t> heap_bytes_per_instance;

    [[nodiscard]] BoneCost hundred() const { return {hundred_ms, 100 * nodes}; }
    [[nodiscard]] BoneCost ten_thousand() const { return {ten_thousand_ms, 10000 * nodes}; }
};

/// `update` of a model that has jiggle bones, while it moves and turns.
struct Jiggle {
    std::string model;
    std::string clip;
    std::size_t nodes = 0;
    std::size_t jiggle_bones = 0;
    BoneCost update;  ///< Over all its bones.
};

/// Decoding from memory, against memcpy.
struct TextureCosts {
    std::size_t files = 0;
    Comparison load;
};

/// The same work at one size and at ten times that.
struct Scaling {
    std::string name;
    std::string unit;
    std::size_t small_size = 0;
    std::size_t large_size = 0;
    double small_ms = never;
    double large_ms = never;
};

struct Report {
    std::vector<Subject> subjects;
    Skipped skipped;
    bool has_playback = false;
    double product_ns = 0.0;
    std::vector<Crowd> crowds;
    std::vector<Jiggle> jiggles;
    TextureCosts plain_textures, compressed_textures;
    std::vector<Scaling> scalings;

    [[nodiscard]] double products_per_bone(const BoneCost& cost) const { return ratio(cost.per_bone_ns(), product_ns); }
};

struct Held;

/// Times the loads of a batch and, if asked, the way to each model's first frame.
void measure_loads(std::span<Held> batch, bool to_first_frame);
/// Times binding, posing and the frames of one model, and counts its memory.
void measure_playback(Held& held, Report& report);
/// Each is a path or a name in `game`. A file that is no texture is left out.
void measure_textures(std::span<const std::string> names, const ResourceProvider& game, Report& report);
void measure_scaling(Report& report);

void time_poses(const ModelRef& model, Costs& costs);
/// A whole frame of a few copies.
[[nodiscard]] BoneCost time_few(const ModelRef& model, std::string_view clip);
[[nodiscard]] Crowd time_crowd(const ModelRef& model, std::string_view clip);

void print_table(const Report& report);
void print_csv(const Report& report);
void print_json(const Report& report);

}  // namespace mdlrt::cli::bench
