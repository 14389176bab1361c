// mdlrt bench: finds the models and textures, and runs the parts that were asked for.
#include "cli/bench/machine.hpp"
#include "cli/bench/shelf.hpp"
#include "common/model_paths.hpp"
#include "common/progress.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli {
namespace bench {
namespace {

/// A whole install does not fit in memory, so it is timed in batches. Each shelf reserves an arena.
constexpr std::uint64_t batch_bytes = 128 << 20;
constexpr std::size_t batch_shelves = 16;

struct Files {
    std::vector<Subject> models;
    std::vector<std::string> textures;

    void add(const std::string& name, bool is_path) {
        const std::string folded = fold_case(name);
        if (samples::names_model(name)) models.push_back({name, is_path});
        for (const char* const extension : {".tga", ".tpc", ".dds", ".vtf"})
            if (folded.ends_with(extension)) textures.push_back(name);
    }

    void add_folder(const std::filesystem::path& folder) {
        constexpr auto options = std::filesystem::directory_options::skip_permission_denied;
        std::set<std::string> sorted;
        for (const auto& entry : std::filesystem::recursive_directory_iterator{folder, options})
            sorted.insert(path_to_utf8(entry.path()));
        for (const std::string& path : sorted)
            if (samples::is_file(path)) add(path, true);
    }
};

Files find_files(const BenchArguments& arguments, Session& session) {
    Files files;
    for (const std::string& path : arguments.paths) {
        if (std::filesystem::is_directory(path_from_utf8(path))) {
            files.add_folder(path_from_utf8(path));
        } else {
            need(session.locate(path));
            files.models.push_back({path, samples::is_file(path)});
        }
    }
    if (arguments.paths.empty()) {
        for (const ListedResource& each : need(session.files().list()))
            files.add(each.name, false);
    }
    return files;
}

/// Runs `work`. If it fails, says so and returns false.
template <class Work>
bool survives(samples::Progress& progress, std::string_view consequence, Work work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        progress.clear();
        fmt::print(stderr, "{}: {}\n", consequence, to_string(error));
        return false;
    }
}

void measure_models(const std::vector<Subject>& candidates, const ResourceProvider& game, Report& report) {
    samples::Progress progress{"timing", candidates.size()};
    for (auto next = candidates.begin(); next != candidates.end();) {
        Shelves shelves{game};
        std::vector<Held> batch;
        std::uint64_t bytes = 0;
        for (; next != candidates.end() && bytes < batch_bytes && shelves.size() < batch_shelves; ++next) {
            progress.step(next->name);
            std::optional<Held> held;
            if (!survives(progress, "skipped", [&] { held = shelves.hold(*next); }))
                ++report.skipped.refused;
            else if (!held)
                ++report.skipped.text;
            else
                bytes += batch.emplace_back(std::move(*held)).subject.costs.bytes;
        }
        for (Held& held : batch)
            if (report.has_playback) survives(progress, "not played", [&] { rehearse(held); });
        measure_loads(batch, report.has_playback);
        for (Held& held : batch) {
            if (held.links) survives(progress, "not played", [&] { measure_playback(held, report); });
            report.subjects.push_back(std::move(held.subject));
        }
    }
}

/// Takes the animated model that is most like a game's character: skinned, running, and rich in clips.
void measure_crowd(Format format, const ResourceProvider& game, Report& report) {
    const auto rank = [](const Subject& each) { return std::tuple{each.skinned, each.strides, each.costs.clips}; };
    const Subject* best = nullptr;
    for (const Subject& subject : report.subjects) {
        if (subject.format != format || subject.clip.empty()) continue;
        if (best == nullptr || rank(subject) > rank(*best)) best = &subject;
    }
    if (best == nullptr) return;
    if (const std::optional<Held> held = Shelves{game}.hold(*best))
        report.crowds.push_back(time_crowd(held->find(), best->clip));
}

}  // namespace

void Costs::operator+=(const Costs& other) {
    bytes += other.bytes;
    load += other.load;
    first_load += other.first_load;
    stored_load += other.stored_load;
    first_frame.find += other.first_frame.find;
    first_frame.instance += other.first_frame.instance;
    first_frame.play += other.first_frame.play;
    first_frame.frame += other.first_frame.frame;
    first_frame.load += other.first_frame.load;
    bind_ms += other.bind_ms;
    clips += other.clips;
    memory.blob += other.memory.blob;
    memory.tables += other.memory.tables;
    memory.clips += other.memory.clips;
    memory.indices += other.memory.indices;
    pose += other.pose;
    compared_pose += other.compared_pose;
    reference_pose += other.reference_pose;
    cast += other.cast;
}

}  // namespace bench

int run_bench(const BenchArguments& arguments) {
    const auto session = need(Session::start(arguments.game));
    const bench::Files files = bench::find_files(arguments, *session);
    bench::keep_heap_pages();
    bench::Report report{.has_playback = !arguments.load_only, .product_ns = bench::time_product()};
    bench::measure_models(files.models, session->files(), report);
    if (report.has_playback && !arguments.csv) {
        for (const Format format : {Format::odyssey, Format::source})
            bench::measure_crowd(format, session->files(), report);
        bench::measure_textures(files.textures, session->files(), report);
    }
    if (arguments.scaling) bench::measure_scaling(report);

    if (arguments.json)
        bench::print_json(report);
    else if (arguments.csv)
        bench::print_csv(report);
    else
        bench::print_table(report);
    return 0;
}

}  // namespace mdlrt::cli
