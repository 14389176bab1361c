// The commands of `mdlrt`, each in a file of its own. options/ fills in their arguments.
// A command prints its results and returns the exit status. It refuses by throwing an `Error`, which main prints.
#pragma once

#include "common/need.hpp"
#include "common/session.hpp"
#include "convert/diff/diff.hpp"
#include "convert/gltf/export.hpp"

#include <mdlrt/engine/environment.hpp>

namespace mdlrt::cli {

using samples::GameOptions;
using samples::need;
using samples::Session;

struct ModelArguments {
    std::string model;
    GameOptions game;
    std::string supermodel;
};

struct DumpArguments {
    ModelArguments target;
    bool keys = false;
};

struct DiffArguments {
    std::string a, b;
    GameOptions game;
    diff::Tolerances tolerances;
    bool exact = false;
    bool json = false;
};

struct HeldLayer {
    std::string clip;
    float cycle = 0.0F, weight = 0.0F;
};

struct SequenceChange {
    unsigned step = 0;
    std::string clip;
};

/// The plane z = height + slope * x.
struct GroundPlane {
    float height = 0.0F, slope = 0.0F;
};

/// Of `pose --live`.
struct LiveArguments {
    bool enabled = false;
    std::vector<HeldLayer> layers;
    std::optional<float> autoplay;  ///< The clock's start.
    std::vector<std::pair<int, float>> controllers;
    bool ik = false;
    std::optional<GroundPlane> ground;
    bool jiggle = false;
    unsigned steps = 0;
    float step_seconds = 1.0F / 60.0F;
    std::vector<SequenceChange> changes;
    bool follow = false;
    glm::vec3 velocity{0.0F};
    float turn_rate = 0.0F;  ///< Degrees a second.
    std::optional<unsigned> restore_at;
    std::vector<Segment> rays;
};

struct PoseArguments {
    ModelArguments target;
    std::string clip;
    float time = 0.0F;
    std::vector<std::pair<std::string, float>> parameters;
    std::vector<std::pair<std::string, float>> flexes;
    LiveArguments live;
};

struct CollisionArguments {
    std::string file;
    GameOptions game;
    std::vector<float> ray;  ///< Empty, or a start and an end.
};

struct BlobArguments {
    ModelArguments target;
    std::string output;
    bool force = false;
};

struct TextureArguments {
    std::string file;
    GameOptions game;
    std::string png;
    bool force = false;
};

struct ListArguments {
    std::string pattern;
    GameOptions game;
    bool json = false;
};

struct GamesArguments {
    bool json = false;
};

struct CompileArguments {
    std::string input;
    std::string output;
    GameOptions game;
    bool k1 = false;
    bool k2 = false;
    bool walkmesh = false;
    bool force = false;
};

struct DecompileArguments {
    std::string input;
    std::string output;
    GameOptions game;
    bool force = false;
};

struct ExportArguments {
    struct Attachment {
        std::string hook, model_and_clip;
    };

    ModelArguments target;
    std::string output;  ///< If it is empty, there is no MODEL, and `target.model` is the output.
    gltf::Options options;
    std::vector<Attachment> attachments;
    std::string creature;
    std::string armour = "a";
    int variation = 1;
    int alignment = 50;
    bool force = false;
};

struct CheckArguments {
    std::vector<std::string> paths;
    GameOptions game;
    bool json = false;
    std::string supermodel;
    std::vector<std::string> ignore, only, explain;  ///< Patterns of rules.
    std::optional<Severity> fail_on = Severity::error;
};

struct BenchArguments {
    std::vector<std::string> paths;
    GameOptions game;
    bool json = false;
    bool csv = false;
    bool load_only = false;
    bool scaling = false;
};

int run_info(const ModelArguments& arguments);
int run_dump(const DumpArguments& arguments);
int run_diff(const DiffArguments& arguments);
int run_pose(const PoseArguments& arguments);
int run_collision(const CollisionArguments& arguments);
int run_blob(const BlobArguments& arguments);
int run_check(const CheckArguments& arguments);

int run_texture(const TextureArguments& arguments);
int run_games(const GamesArguments& arguments);
int run_list(const ListArguments& arguments);
int run_compile(const CompileArguments& arguments);
int run_export(const ExportArguments& arguments);
int run_decompile(const DecompileArguments& arguments);
int run_bench(const BenchArguments& arguments);

}  // namespace mdlrt::cli
