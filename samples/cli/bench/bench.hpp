// The parts of `mdlrt bench`. Each measures into these records, which report.cpp prints.
#pragma once

#include "cli/bench/timing.hpp"
#include "cli/commands.hpp"

namespace mdlrt::cli::bench {

/// Milliseconds for our work, and for the plainest way to do its like.
struct Comparison {
    double work = 0.0;
    double baseline = 0.0;

    [[nodiscard]] double ratio() const { return bench::ratio(work, baseline); }
    void operator+=(const Comparison& other) { work += other.work, baseline += other.baseline; }
};

struct PoseCost {
    double ms = 0.0;
    std::uint64_t bones = 0;

    [[nodiscard]] double per_bone_ns() const { return ratio(ms * 1e6, static_cast<double>(bones)); }
    void operator+=(const PoseCost& other) { ms += other.ms, bones += other.bones; }
};

/// The figures of one model, or their sum over several.
struct Costs {
    std::uint64_t bytes = 0;  ///< Of the files that a load reads.
    Comparison load;          ///< From memory, against memcpy.
    Comparison first_load;    ///< The same, into pages never touched.
    Comparison stored_load;   ///< From its file or archive, against a plain read.

    double link_ms = 0.0;  ///< Through a library: the load, its chain and its LOD variants.
    double bind_ms = 0.0;
    double first_draw_ms = 0.0;
    std::size_t clips = 0;
    MemoryUse memory;
    PoseCost pose;            ///< Of clips of any kind.
    PoseCost compared_pose;   ///< Of clips that the scalar reference can evaluate,
    PoseCost reference_pose;  ///< and of the reference on those clips.

    void operator+=(const Costs& other);
};

struct Subject {
    std::string name;  ///< A path or a resource name.
    bool is_path = false;
    Format format = Format::odyssey;
    std::vector<std::string> origins;  ///< Of the .mdl, then its companions.
    std::size_t nodes = 0;
    std::string longest_clip;
    Costs costs;
};

struct Skipped {
    std::size_t text = 0;
    std::size_t refused = 0;
};

/// One frame of a crowd of animated instances.
struct Crowd {
    Format format = Format::odyssey;
    std::string model;
    std::size_t nodes = 0;
    double thousand_ms = never;
    double thousand_on_two_threads_ms = never;
    double ten_thousand_ms = never;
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
    std::vector<Crowd> crowds;
    std::vector<Scaling> scalings;
};

/// Times the loads of `candidates`, and adds those that are sound binary models to the report.
void measure_loads(std::vector<Subject> candidates, const ResourceProvider& game, Report& report);
/// Times linking, binding, drawing and posing, and a crowd of each format.
void measure_playback(const GameOptions& game, Report& report);
void measure_scaling(Report& report);

void time_poses(const Model& model, Costs& costs);
[[nodiscard]] Crowd time_crowd(const ModelRef& model, std::string_view clip);

void print_table(const Report& report);
void print_csv(const Report& report);
void print_json(const Report& report);

}  // namespace mdlrt::cli::bench
