// mdlrt bench: finds the models, and runs the parts that were asked for.
#include "cli/bench/bench.hpp"

#include <mdlrt/loader/names.hpp>

namespace mdlrt::cli {
namespace {

namespace fs = std::filesystem;

void add_path(const std::string& name, std::vector<bench::Subject>& subjects) {
    const fs::path path = path_from_utf8(name);
    if (!fs::is_directory(path)) {
        subjects.push_back({.name = name, .is_path = samples::is_file(name)});
        return;
    }
    std::set<std::string> found;
    for (const auto& entry : fs::recursive_directory_iterator{path, fs::directory_options::skip_permission_denied}) {
        const std::string file = path_to_utf8(entry.path());
        const std::string folded = fold_case(file);
        if ((folded.ends_with(".mdl") || folded.ends_with(".mdl.ascii")) && samples::is_file(file)) found.insert(file);
    }
    for (const std::string& file : found)
        subjects.push_back({.name = file, .is_path = true});
}

std::vector<bench::Subject> find_subjects(const BenchArguments& arguments, Session& session) {
    std::vector<bench::Subject> subjects;
    for (const std::string& path : arguments.paths) {
        if (!fs::is_directory(path_from_utf8(path))) need(session.locate(path));
        add_path(path, subjects);
    }
    if (arguments.paths.empty()) {
        for (const ListedResource& model : need(session.files().list("*.mdl")))
            subjects.push_back({.name = model.name});
    }
    return subjects;
}

}  // namespace

void bench::Costs::operator+=(const Costs& other) {
    bytes += other.bytes;
    load += other.load;
    first_load += other.first_load;
    stored_load += other.stored_load;
    link_ms += other.link_ms;
    bind_ms += other.bind_ms;
    first_draw_ms += other.first_draw_ms;
    clips += other.clips;
    memory.blob += other.memory.blob;
    memory.tables += other.memory.tables;
    memory.clips += other.memory.clips;
    memory.indices += other.memory.indices;
    pose += other.pose;
    compared_pose += other.compared_pose;
    reference_pose += other.reference_pose;
}

int run_bench(const BenchArguments& arguments) {
    bench::Report report;
    const auto session = need(Session::start(arguments.game));
    bench::measure_loads(find_subjects(arguments, *session), session->files(), report);
    if (!arguments.load_only) bench::measure_playback(arguments.game, report);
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
