// The contents of each panel. Each keeps only what it needs between frames.
#pragma once

#include "player/viewer.hpp"

#include <mdlrt/engine/material_info.hpp>
#include <mdlrt/loader/games.hpp>

#include <future>

namespace mdlrt::player {

/// Every model and area that the mounts hold.
class ModelList {
public:
    void show(Viewer& viewer);

private:
    void follow_session(const Viewer& viewer);

    std::weak_ptr<samples::Session> listed_;
    std::future<Result<std::vector<std::string>>> listing_;
    Result<std::vector<std::string>> names_;
    std::vector<std::size_t> matches_;
    std::string search_;
    std::string chosen_;
};

/// The games that are installed.
class GameList {
public:
    void show(Viewer& viewer);

private:
    std::optional<Result<std::vector<InstalledGame>>> games_;
};

/// The rows of appearance.2da.
class CreatureList {
public:
    void show(Viewer& viewer);

private:
    int load_ = -1;
    Result<std::vector<std::string>> labels_;
    Outfit outfit_;
    std::string search_;
};

class ClipList {
public:
    void show(Viewer& viewer);

private:
    void show_clip(Viewer& viewer, std::size_t index);

    std::string search_;
    std::string scrolled_to_;
};

void show_timeline(Viewer& viewer);

/// What is playing, with each layer's weight, cycle and order.
class LayerList {
public:
    void show(Viewer& viewer);

private:
    void offer_clips(Viewer& viewer);

    std::string search_;
};

/// Lets the user pick a node or a Source attachment, or `other`.
void choose_hook(const Model& model, const char* id, std::string& chosen, std::string_view other);

/// The area, the camera and the cast. Shows nothing unless one of those is on show.
class CutsceneSettings {
public:
    void show(Viewer& viewer);

private:
    Stunt added_;
};

/// The chain, levels of detail, attachments, and what a Source model can be set to.
class ModelSettings {
public:
    void show(Viewer& viewer);

private:
    void show_attachments(Viewer& viewer);

    CutsceneSettings cutscene_;
    Attachment attachment_;
};

void show_source_settings(Viewer& viewer);

/// For each model that is drawn: its materials' files, parameters and textures, and what is not honoured.
class MaterialList {
public:
    void show(Viewer& viewer);

private:
    struct Entry {
        const Model* model = nullptr;
        std::vector<MaterialInfo> materials;
    };
    void add_model(const Model& model, const DrawList& worn);

    int load_ = -1;
    std::vector<Entry> models_;
    std::string search_;
};

class NodeTree {
public:
    void show(Viewer& viewer);

private:
    void show_node(Viewer& viewer, std::size_t node);

    int load_ = 0;
    std::vector<std::vector<std::size_t>> children_;
    std::string search_;
};

/// The fields of a node's or bone's record, with their places in the file.
void show_record(const Model& model, std::size_t node);

void show_view_settings(Viewer& viewer);
void show_walkmesh_legend();

/// What `mdlrt check` finds, the warnings since the load, and the files that the model needs.
class Report {
public:
    void show(Viewer& viewer);

private:
    int load_ = -1;
    std::vector<Finding> findings_;
};

}  // namespace mdlrt::player
