#include "cli/bench/shelf.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>
#include <mdlrt/loader/source/image.hpp>

namespace mdlrt::cli::bench {
namespace {

namespace fs = std::filesystem;

LibraryOptions with_stub_textures() {
    const auto stub = std::make_shared<Texture>();
    stub->width = stub->height = 1;
    stub->pixels.assign(4, std::byte{0xFF});
    return {.supply_texture = [stub](std::string_view /*name*/) -> TextureRef { return stub; }};
}

ModelFiles locate(const Subject& subject, const ResourceProvider& game) {
    return need(subject.is_path ? ModelFiles::at(path_from_utf8(subject.name)) : ModelFiles::find(game, subject.name));
}

std::string vtx_extension(std::string_view origin) {
    for (const char* extension : {".dx90.vtx", ".dx80.vtx", ".sw.vtx"})
        if (fold_case(origin).ends_with(extension)) return extension;
    return ".vtx";
}

/// A game's commonest clips rank highest. 0 is any other.
int stride_rank(std::string_view clip) {
    const std::string name = fold_case(clip);
    // KotOR's animals and droids have the clips with a "c".
    const std::array best_first{name == "run" || name == "crun", name == "walk" || name == "cwalk",
                                name.starts_with("run"), name.starts_with("walk")};
    return static_cast<int>(best_first.end() - std::find(best_first.begin(), best_first.end(), true));
}

/// A run, or else a walk, or else the longest clip that binds. Empty if none moves.
std::string_view typical_clip(const Model& model) {
    constexpr float longest_still = 0.1F;
    std::string_view chosen;
    std::pair<int, float> best{0, 0.0F};
    for (const ClipInfo& clip : model.clips()) {
        const int rank = stride_rank(clip.name);
        const std::pair score{rank, rank == 0 ? clip.duration : 0.0F};
        if (!(clip.duration > longest_still && score > best) || !model.bind(clip.name)) continue;
        best = score;
        chosen = clip.name;
    }
    return chosen;
}

}  // namespace

Shelf::Shelf(const fs::path& home, const ResourceProvider& game) : game_(game), library_(*this, with_stub_textures()) {
    if (!home.empty()) need(home_.mount(home, {.loose_only = true}));
}

std::span<const std::byte> Shelf::hold(const std::string& name, const Resource& file) {
    std::vector<std::byte> bytes = need(file.read_all(Limits{}.file_bytes));
    const std::lock_guard lock{mutex_};
    Result<std::vector<std::byte>>& kept = files_.try_emplace(name, fail(ErrorCode::not_found, name, {})).first->second;
    if (!kept) kept = std::move(bytes);  // What is there already may be in use.
    return *kept;
}

Result<ResourcePtr> Shelf::open(std::string_view name) const {
    const std::lock_guard lock{mutex_};
    auto kept = files_.find(name);
    if (kept == files_.end()) {
        Result<ResourcePtr> file = home_.open(name);
        if (!file) file = game_.open(name);
        const auto read = [](const ResourcePtr& opened) { return opened->read_all(Limits{}.file_bytes); };
        kept = files_.emplace(name, file.and_then(read)).first;
    }
    if (!kept->second) return tl::unexpected{kept->second.error()};
    return std::make_unique<MemoryResource>(kept->first, *kept->second);
}

ModelFiles Held::stored_files() const {
    return locate(subject, shelf->game());
}

std::optional<Held> Shelves::hold(Subject subject) {
    if (!subject.is_path && subject.name.ends_with(".ascii")) return std::nullopt;  // A game opens no such name.
    const ModelFiles files = locate(subject, game_);
    const Signature signature = need(identify(files.mdl()));
    if (signature.text) return std::nullopt;
    subject.format = signature.format;
    const Arena trial = need(Arena::create());
    if (subject.format == Format::odyssey)
        need(odyssey::Image::load(trial, files));
    else
        need(source::Image::load(trial, files));

    fs::path home;
    std::string name = files.name();
    if (subject.is_path) {
        const fs::path path = fs::absolute(path_from_utf8(subject.name)).lexically_normal();
        const std::vector<fs::path> homes = samples::home_folders(path);
        home = homes[std::min<std::size_t>(1, homes.size() - 1)];  // For Source, the nearest folder above models/.
        name = path_to_utf8(path.parent_path().lexically_relative(home) / path_from_utf8(name));
    }
    std::shared_ptr<Shelf>& shelf = shelves_[path_to_utf8(home)];
    if (!shelf) shelf = std::make_shared<Shelf>(home, game_);

    Held held{std::move(subject), shelf, normalise_name(name).value_or(name)};
    const auto keep = [&](std::size_t slot, const Resource& file, std::string extension) {
        held.files[slot] = shelf->hold(held.name + extension, file);
        held.extensions[slot] = std::move(extension);
        held.subject.origins.emplace_back(file.origin());
        held.subject.costs.bytes += held.files[slot].size();
    };
    keep(0, files.mdl(), ".mdl");
    const char* const vertices = signature.format == Format::odyssey ? ".mdx" : ".vvd";
    if (const auto file = files.companion(vertices)) keep(1, **file, vertices);
    if (signature.format == Format::source) {
        if (const auto file = source::find_vtx(files)) keep(2, **file, vtx_extension((*file)->origin()));
    }
    return held;
}

void rehearse(Held& held) {
    const ModelRef model = held.find();
    held.subject.clip = typical_clip(*model);
    held.subject.strides = stride_rank(held.subject.clip) != 0;
    held.camera.frame(model->bounds(), model->forward());

    Instance instance{model};
    if (!held.subject.clip.empty()) need(instance.play(held.subject.clip));
    DrawList list;
    instance.collect(held.camera, list);
    held.subject.skinned = !list.palettes.empty();
    held.links = true;
}

}  // namespace mdlrt::cli::bench
