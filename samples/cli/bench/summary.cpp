#include "cli/bench/summary.hpp"

namespace mdlrt::cli::bench {
namespace {

template <class Figure>
Spread spread_of(std::vector<const Subject*> subjects, Figure figure) {
    if (subjects.empty()) return {};
    std::sort(subjects.begin(), subjects.end(),
              [&](const Subject* a, const Subject* b) { return figure(a->costs) < figure(b->costs); });
    const auto at = [&](std::size_t rank) { return figure(subjects[rank]->costs); };
    const std::size_t last = subjects.size() - 1;
    return {(at(last / 2) + at((last + 1) / 2)) / 2, at(last), subjects.back()->name};
}

/// The archive of "archive:entry", or the folder of a path.
std::string source_of(const std::string& origin) {
    constexpr std::size_t drive_colon = 1;
    const std::size_t colon = origin.rfind(':');
    if (colon != std::string::npos && colon != drive_colon) return origin.substr(0, colon);
    const std::size_t slash = origin.find_last_of("/\\");
    return slash == std::string::npos ? "." : origin.substr(0, slash);
}

}  // namespace

Summary::Summary(const Report& report, Format format) {
    std::vector<const Subject*> subjects;
    for (const Subject& subject : report.subjects) {
        if (subject.format != format) continue;
        subjects.push_back(&subject);
        total += subject.costs;
        for (const std::string& origin : subject.origins)
            ++sources[source_of(origin)];
    }
    models = subjects.size();
    load_ms = spread_of(subjects, [](const Costs& costs) { return costs.load.work; });
    load_ratio = spread_of(subjects, [](const Costs& costs) { return costs.load.ratio(); });
    resident_ratio = spread_of(subjects, [](const Costs& costs) {
        const auto resident = static_cast<double>(costs.memory.blob + costs.memory.tables);
        return ratio(std::max(resident - 4096.0, 0.0), static_cast<double>(costs.bytes));
    });
    std::erase_if(subjects, [](const Subject* each) { return each->costs.first_frame.total() == 0.0; });  // Not played.
    first_frame_ms = spread_of(subjects, [](const Costs& costs) { return costs.first_frame.total(); });
}

}  // namespace mdlrt::cli::bench
