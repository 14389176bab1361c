// The commands of `mdlrt`, each in a file of its own. main.cpp fills in their arguments.
// A command prints its results and returns the exit status. It refuses by throwing an `Error`, which main prints.
#pragma once

#include "common/session.hpp"

namespace mdlrt::cli {

using samples::GameOptions;
using samples::Session;

/// The result's value, or its error thrown.
template <class T>
T need(Result<T> result) {
    if (!result) throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

struct ModelArguments {
    std::string model;
    GameOptions game;
    std::string supermodel;
};

struct PoseArguments {
    ModelArguments target;
    std::string clip;
    float time = 0.0F;
    std::vector<std::pair<std::string, float>> parameters;
    std::vector<std::pair<std::string, float>> flexes;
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

struct CompileArguments {
    std::string input;
    std::string output;
    GameOptions game;
    bool k2 = false;
    bool force = false;
};

struct CheckArguments {
    std::vector<std::string> paths;
    GameOptions game;
    bool json = false;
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
int run_dump(const ModelArguments& arguments);
int run_pose(const PoseArguments& arguments);
int run_blob(const BlobArguments& arguments);
int run_check(const CheckArguments& arguments);

int run_texture(const TextureArguments& arguments);
int run_list(const ListArguments& arguments);
int run_compile(const CompileArguments& arguments);
int run_bench(const BenchArguments& arguments);

}  // namespace mdlrt::cli
