// The report, for people.
#include "cli/bench/summary.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli::bench {
namespace {

double megabytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

void row(std::string_view label, double value, std::string_view unit, std::string_view remark = {}) {
    fmt::print("  {:<28}{:>10.3f} {:<3} {}\n", label, value, unit, remark);
}

void row(std::string_view label, const Comparison& times, std::string_view baseline) {
    row(label, times.work, "ms", fmt::format("{:.2f} x {} ({:.3f} ms)", times.ratio(), baseline, times.baseline));
}

std::string worst_of(const Spread& spread) {
    return printable(spread.worst_model.substr(spread.worst_model.find_last_of("/\\") + 1));
}

void print_loads(const Summary& summary) {
    row("checked load from memory", summary.total.load, "memcpy");
    row("  median model", summary.load_ms.median, "ms", fmt::format("median ratio {:.2f}", summary.load_ratio.median));
    row("  slowest model", summary.load_ms.worst, "ms", worst_of(summary.load_ms));
    row("  worst ratio", summary.load_ratio.worst, "x", worst_of(summary.load_ratio));
    row("first load, untouched arena", summary.total.first_load, "memcpy into untouched pages");
    row("load from disk or archive", summary.total.stored_load, "a plain read, both cached");
}

void print_playback(const Summary& summary) {
    const Costs& total = summary.total;
    row("open with chain and LODs", total.link_ms, "ms", "once, from disk");
    row("first bind of all clips", total.bind_ms, "ms", fmt::format("{} clips", total.clips));
    row("first draw", total.first_draw_ms, "ms", "instance, index buffer, materials and textures; no GL");
    const double resident = megabytes(total.memory.blob + total.memory.tables);
    row("resident", resident, "MB",
        fmt::format("{:.3f} x its files; at worst {:.3f} x + 4 KiB, {}", ratio(resident, megabytes(total.bytes)),
                    summary.resident_ratio.worst, worst_of(summary.resident_ratio)));
    row("  bound clips, apart", megabytes(total.memory.clips), "MB");
    row("  index buffers, apart", megabytes(total.memory.indices), "MB");
    if (total.pose.bones != 0) row("pose, a bone", total.pose.per_bone_ns(), "ns", "clips of every kind");
    if (total.compared_pose.bones == 0) return;
    row("  clips the reference covers", total.compared_pose.per_bone_ns(), "ns",
        fmt::format("{:.2f} x as fast as the scalar reference ({:.1f} ns)",
                    ratio(total.reference_pose.ms, total.compared_pose.ms), total.reference_pose.per_bone_ns()));
}

void print_crowd(const Crowd& crowd) {
    row("1,000 instances, a frame", crowd.thousand_ms, "ms",
        fmt::format("{}, {} nodes", printable(crowd.model), crowd.nodes));
    row("  on two threads", crowd.thousand_on_two_threads_ms, "ms",
        fmt::format("{:.2f} x as fast", ratio(crowd.thousand_ms, crowd.thousand_on_two_threads_ms)));
    row("  10,000 on one", crowd.ten_thousand_ms, "ms",
        fmt::format("{:.2f} x 1,000", ratio(crowd.ten_thousand_ms, crowd.thousand_ms)));
}

void print_sources(const Summary& summary) {
    constexpr std::size_t most_shown = 8;
    std::multimap<std::size_t, std::string_view, std::greater<>> busiest;
    for (const auto& [source, count] : summary.sources)
        busiest.emplace(count, source);
    auto source = busiest.begin();
    for (std::size_t shown = 0; shown < std::min(busiest.size(), most_shown); ++shown, ++source)
        fmt::print("  {:>6} {} from {}\n", source->first, source->first == 1 ? "file " : "files",
                   printable(source->second));
    if (busiest.size() > most_shown)
        fmt::print("  and {} more places; --csv gives each file's\n", busiest.size() - most_shown);
}

}  // namespace

void print_table(const Report& report) {
    for (const Format format : {Format::odyssey, Format::source}) {
        const Summary summary{report, format};
        if (summary.models == 0) continue;
        fmt::print("{}: {} model{}, {:.2f} MB\n", to_string(format), summary.models, summary.models == 1 ? "" : "s",
                   megabytes(summary.total.bytes));
        print_loads(summary);
        if (report.has_playback) print_playback(summary);
        for (const Crowd& crowd : report.crowds)
            if (crowd.format == format) print_crowd(crowd);
        print_sources(summary);
    }
    if (report.subjects.empty() && report.scalings.empty()) fmt::print("no binary models were found\n");
    if (report.skipped.text + report.skipped.refused != 0)
        fmt::print("skipped: {} text, {} refused\n", report.skipped.text, report.skipped.refused);

    if (!report.scalings.empty()) fmt::print("scaling, on synthetic input, in processor time:\n");
    for (const Scaling& each : report.scalings) {
        row(each.name, each.large_ms, "ms",
            fmt::format("for {} {}: {:.2f} x the {:.3f} ms for {}", each.large_size, each.unit,
                        ratio(each.large_ms, each.small_ms), each.small_ms, each.small_size));
    }
}

}  // namespace mdlrt::cli::bench
