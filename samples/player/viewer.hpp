// The player's state, and all that the keys and the panels can do to it. Knows nothing of the window.
#pragma once

#include "player/history.hpp"
#include "player/loading.hpp"
#include "player/surfaces.hpp"
#include "player/timing.hpp"
#include "player/view.hpp"
#include "player/watcher.hpp"

namespace mdlrt::player {

inline constexpr const char* why_no_shadows = "nothing here casts a shadow, and nor would it in the game";

class Viewer {
public:
    /// Mounts the games and loads the model. Throws if that fails, except that in a window a model which is there
    /// but damaged only sets `error`.
    explicit Viewer(Options chosen);
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;

    // These set `error` if they fail, and leave on show what was there.
    /// By resource name.
    void open(const std::string& model);
    /// A row of appearance.2da, in the outfit of the last.
    void open_creature(std::size_t row);
    /// Opens a model, a layout or a walkmesh, or else mounts it ahead of the others.
    void drop(const std::string& dropped);
    /// Mounts a game ahead of the others, and in place of the last that was chosen, whose files would mix with it.
    void choose_game(const std::string& game);
    void reload();
    /// Loads again with another supermodel or other attachments, say.
    void rebuild(Setup setup);
    /// An empty name is the rest pose.
    void play(std::string_view clip);
    void toggle_overlay(std::string_view clip);
    /// Loops one of `Model::clips` over all that plays.
    void add_layer(std::size_t clip);
    /// Takes the weight, cycle and order of one of the first actor's layers. A crowd stays spread out.
    void change_layer(const Layer& changed);
    void remove_layer(LayerId id);
    void set_loop(bool loop);
    /// Gives the actors the Source settings of `options.setup`.
    void apply_settings();

    /// To the next clip or the previous; the rest pose comes between the last and the first.
    void step_clip(int direction);
    void toggle_pause();
    /// These pause, and take cloth and particles along. The time is in the main clip.
    void scrub(float seconds);
    void step_frame(int direction);
    void force_lod(std::optional<int> level);
    /// Through each level, and then back to automatic.
    void step_lod();
    /// Fits the view to the scene at the next `camera`.
    void reframe();
    /// Fixes the light where it is, and turns it by that yaw and pitch.
    void turn_light(glm::vec2 degrees);

    /// What `mdlrt check` finds in the model, on the chain that is on show.
    [[nodiscard]] std::vector<Finding> check() const;
    /// As "4 missing files and 1 warning". Empty if there are none.
    [[nodiscard]] std::string count_faults() const;

    /// Call each frame, with the time on the wall: reloads if a file has changed. Returns the time by which the
    /// caller must now update the scene.
    float tick(float seconds);
    Camera camera(glm::ivec2 pixels);

    Options options;
    std::shared_ptr<samples::Session> session;
    Scene scene;
    View view;
    bool paused = false;
    float speed = 1.0F;
    glm::vec3 background{0.25F, 0.275F, 0.32F};
    std::optional<std::size_t> selected_node;
    BoneColours bone_colours;
    Camera last_camera;
    bool nothing_casts = false;  ///< In the last frame, though shadows were asked for.

    std::optional<Error> error;
    std::string advice;             ///< On a model that is not meant to be seen alone.
    std::vector<Warning> warnings;  ///< Since the last load.
    std::vector<Dependency> dependencies;
    int loads = 0;  ///< Tells the panels when what they remember is stale.
    float load_seconds = 0.0F;
    FrameTimes times;

private:
    std::shared_ptr<samples::Session> start_session(samples::GameOptions game, const std::string& model);
    void mount_beside(const std::string& model);
    void mount(const std::string& game, const std::string& replaced);
    void start_over(Setup setup);
    void show(Setup setup);
    void warn_of_stale_mdx() const;
    void watch_scene();
    void watch_sources(const std::string& model);
    template <class Work>
    bool attempt(Work&& work);
    template <class Change>
    void change_actors(Change&& change);
    template <class Move>
    void move_in_time(Move&& move);

    std::string home_;                 ///< The file whose folder the session mounts.
    std::optional<Setup> unfinished_;  ///< What failed to load, and is tried again when its files change.
    std::set<std::filesystem::path> side_folders_;
    std::string chosen_game_;
    History history_;
    Watcher watcher_;
    float since_look_ = 0.0F;
    bool framed_ = false;
    bool cut_ = false;  ///< Another shot has begun, so the cast has moved.
};

}  // namespace mdlrt::player
