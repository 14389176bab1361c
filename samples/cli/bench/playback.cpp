// What the headline leaves out: linking, the first bind of every clip, the first draw, and posing.
#include "cli/bench/bench.hpp"
#include "common/progress.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli::bench {
namespace {

/// Opens models as the other commands would. Neighbouring files share their mounts.
class Opener {
public:
    explicit Opener(const GameOptions& game) : game_(game) {}

    Session& session_for(const Subject& subject) {
        std::vector<std::filesystem::path> homes;
        if (subject.is_path) homes = samples::home_folders(path_from_utf8(subject.name));
        if (!session_ || homes != homes_)
            session_ = need(Session::start(game_, subject.is_path ? subject.name : "", [](const Warning&) {}));
        homes_ = std::move(homes);
        return *session_;
    }

private:
    const GameOptions& game_;
    std::vector<std::filesystem::path> homes_;
    std::unique_ptr<Session> session_;
};

void bind_all(const Model& model, Subject& subject) {
    float longest = 0.0F;
    for (const ClipInfo& clip : model.clips()) {
        bool bound = false;
        subject.costs.bind_ms += time_ms([&] { bound = model.bind(clip.name).has_value(); });
        if (!bound) continue;
        ++subject.costs.clips;
        if (clip.duration > longest) {
            longest = clip.duration;
            subject.longest_clip = clip.name;
        }
    }
}

void measure(Session& session, Subject& subject) {
    Costs& costs = subject.costs;
    std::optional<ModelRef> opened;
    costs.link_ms = time_ms([&] { opened = need(session.open(subject.name)); });
    const ModelRef& model = *opened;
    subject.nodes = model->nodes().size();
    costs.memory = model->memory_use();
    bind_all(*model, subject);

    std::optional<Instance> instance;
    DrawList list;
    Camera camera;
    camera.frame(model->bounds(), model->forward());
    costs.first_draw_ms = time_ms([&] {
        instance.emplace(model).force_lod(0);
        instance->update(0.0F);
        instance->collect(camera, list);
    });
    costs.memory.clips = model->memory_use().clips;
    costs.memory.indices = model->memory_use().indices;
    time_poses(*model, costs);
}

/// The animated model whose node count is nearest a typical character's; null if none is animated.
const Subject* crowd_member(const Report& report, Format format) {
    constexpr std::ptrdiff_t typical_nodes = 64;
    const auto distance = [](const Subject& each) {
        return std::abs(static_cast<std::ptrdiff_t>(each.nodes) - typical_nodes);
    };
    const Subject* best = nullptr;
    for (const Subject& subject : report.subjects) {
        if (subject.format != format || subject.longest_clip.empty()) continue;
        if (best == nullptr || distance(subject) < distance(*best)) best = &subject;
    }
    return best;
}

}  // namespace

void measure_playback(const GameOptions& game, Report& report) {
    report.has_playback = true;
    Opener opener{game};
    samples::Progress progress{"playing", report.subjects.size()};
    for (Subject& subject : report.subjects) {
        progress.step(subject.name);
        try {
            measure(opener.session_for(subject), subject);
        } catch (const Error& error) {
            progress.clear();
            fmt::print(stderr, "not played: {}\n", to_string(error));
        }
    }
    for (const Format format : {Format::odyssey, Format::source}) {
        if (const Subject* member = crowd_member(report, format))
            report.crowds.push_back(
                time_crowd(need(opener.session_for(*member).open(member->name)), member->longest_clip));
    }
}

}  // namespace mdlrt::cli::bench
