// What both programs do first: mount the user's games, and open MODEL as a path or a name.
#pragma once

#include "common/inputs.hpp"

#include <mdlrt/engine/library.hpp>
#include <mdlrt/loader/odyssey/walkmesh.hpp>
#include <mdlrt/loader/resources.hpp>

#include <mutex>
#include <set>

namespace mdlrt::samples {

struct GameOptions {
    std::vector<std::string> games;  ///< Paths or, failing that, names for `find_game`. The first wins.
    std::string module;
    // These two are as in `LibraryOptions`.
    std::function<TextureRef(std::string_view name)> supply_texture;
    bool load_materials = true;
};

class Session {
public:
    /// Mounts the folder of `model`, if that is a file's path, and then the games.
    /// Each warning goes to `on_warning` once; by default to standard error.
    static Result<std::unique_ptr<Session>> start(const GameOptions& options, std::string_view model = {},
                                                  WarningHandler on_warning = {});

    /// An existing path wins over a resource name. The error for an unknown name suggests near ones.
    Result<ModelRef> open(std::string_view model, const FindOptions& options = {});
    /// Likewise, without loading it.
    Result<ModelFiles> locate(std::string_view model) const;
    /// A .wok, .pwk or .dwk by itself, by path or by name.
    Result<odyssey::Walkmesh> open_walkmesh(std::string_view name);
    /// Lets each warning be heard again, as after a reload.
    void forget_warnings();

    /// For mounting and listing. A command that writes a file reads through `provider` instead.
    Resources& files() { return files_; }
    /// The same files, each of which becomes one of the `inputs` when it is opened.
    const ResourceProvider& provider() const { return provider_; }
    /// The mounted archives, the model, and all that `provider`, `library`, `open` and `locate` have read.
    Inputs& inputs() { return inputs_; }
    Library& library() { return library_; }
    const LoadOptions& load_options() const { return load_options_; }

private:
    Session(const GameOptions& options, WarningHandler on_warning);
    Result<void> mount_game(const std::string& game, const std::string& module);
    void warn(const Warning& warning);
    Error with_suggestions(Error error, std::string_view model) const;

    WarningHandler on_warning_;
    std::mutex mutex_;
    std::set<std::string> heard_;
    LoadOptions load_options_;
    Resources files_;
    mutable Inputs inputs_;
    RecordingProvider provider_{files_, inputs_};
    Library library_;
};

/// On standard error.
void print_warning(const Warning& warning);

/// Whether `model` names a file rather than a resource.
bool is_file(std::string_view model);

/// Goes by the extension.
bool is_walkmesh(std::string_view name);

/// The folders in which a model file's supermodels, includes and textures are looked for first.
std::vector<std::filesystem::path> home_folders(const std::filesystem::path& model);

/// Fails, listing what there is, unless the model has that clip.
Result<void> require_clip(const Model& model, std::string_view clip);

}  // namespace mdlrt::samples
