// The report, for people.
#include "cli/bench/summary.hpp"
#include "common/words.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli::bench {
namespace {

using samples::counted;

double megabytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

void row(std::string_view label, double value, std::string_view unit, std::string_view remark = {}) {
    fmt::print("  {:<32}{:>10.3f} {:<3} {}\n", label, value, unit, remark);
}

void row(std::string_view label, const Comparison& times, std::string_view baseline) {
    row(label, times.work, "ms", fmt::format("{:.2f} x {} ({:.3f} ms)", times.ratio(), baseline, times.baseline));
}

std::string worst_of(const Spread& spread) {
    return printable(spread.worst_model.substr(spread.worst_model.find_last_of("/\\") + 1));
}

void print_first_frame(const Summary& summary) {
    const Costs& total = summary.total;
    const auto stage = [&](std::string_view label, double ms) {
        row(label, ms, "ms", fmt::format("{:.2f} x", total.first_frame.over_memcpy(ms)));
    };
    row("from a name to the first frame", {total.first_frame.total(), total.first_frame.load.baseline}, "memcpy");
    fmt::print(
        "  (files are in memory, and textures are stubs: they are timed apart when a folder or a game is given)\n");
    stage("  find: load and link", total.first_frame.find);
    stage("  make an instance", total.first_frame.instance);
    stage("  play a clip", total.first_frame.play);
    stage("  update, bounds and collect", total.first_frame.frame);
    row("  median model", summary.first_frame_ms.median, "ms");
    row("  slowest model", summary.first_frame_ms.worst, "ms", worst_of(summary.first_frame_ms));
}

void print_loads(const Summary& summary) {
    const Costs& total = summary.total;
    row("checked load alone", total.load, "memcpy");
    row("  into a new arena", total.first_load.work, "ms",
        fmt::format("{:.2f} x, with its page faults", total.first_load_ratio()));
    row("  from disk or archive", total.stored_load, "a plain read, both cached");
    row("  worst ratio", summary.load_ratio.worst, "x",
        fmt::format("{}; the median is {:.2f}", worst_of(summary.load_ratio), summary.load_ratio.median));
}

void bone_row(std::string_view label, const BoneCost& cost, const Report& report, std::string_view remark) {
    if (cost.bones == 0) return;
    row(label, cost.per_bone_ns(), "ns",
        fmt::format("a bone, or {:.1f} products; {}", report.products_per_bone(cost), remark));
}

void print_playback(const Summary& summary, const Report& report) {
    const Costs& total = summary.total;
    row("first bind of all clips", total.bind_ms, "ms", counted(total.clips, "clip"));
    const double resident = megabytes(total.memory.blob + total.memory.tables);
    row("resident", resident, "MB",
        fmt::format("{:.3f} x its files; at worst {:.3f} x + 4 KiB, {}", ratio(resident, megabytes(total.bytes)),
                    summary.resident_ratio.worst, worst_of(summary.resident_ratio)));
    row("  bound clips, apart", megabytes(total.memory.clips), "MB");
    row("  index buffers, apart", megabytes(total.memory.indices), "MB");
    bone_row("a frame of every character", total.cast, report, "update and collect");
    bone_row("an update of every model", total.pose, report, "clips of every kind");
    bone_row("  the sampler alone", total.compared_pose, report,
             fmt::format("{:.2f} x as fast as the scalar reference",
                         ratio(total.reference_pose.ms, total.compared_pose.ms)));
}

void print_crowd(const Crowd& crowd, const Report& report) {
    const auto crowd_row = [&](std::string_view label, const BoneCost& cost) {
        row(label, cost.ms, "ms", fmt::format("{:.1f} products a bone", report.products_per_bone(cost)));
    };
    fmt::print("  a crowd of {} in {}, {}:\n", printable(crowd.model), printable(crowd.clip),
               counted(crowd.nodes, "node"));
    crowd_row("  a whole frame of 100", crowd.hundred());
    row("    advance alone", crowd.advance, "that");
    row("    out of view", crowd.unseen, "in view");
    row("    save", crowd.save, "update");
    row("  of 1,000", crowd.thousand_ms, "ms");
    row("    on two threads", crowd.thousand_on_two_threads_ms, "ms",
        fmt::format("{:.2f} x as fast", ratio(crowd.thousand_ms, crowd.thousand_on_two_threads_ms)));
    crowd_row("  of 10,000", crowd.ten_thousand());
    if (crowd.heap_bytes_per_instance)
        row("  an instance's heap", static_cast<double>(*crowd.heap_bytes_per_instance) / 1e3, "kB");
}

void print_jiggles(const Report& report) {
    constexpr std::size_t most_shown = 8;
    std::vector<Jiggle> jiggles = report.jiggles;
    std::stable_sort(jiggles.begin(), jiggles.end(),
                     [](const Jiggle& a, const Jiggle& b) { return a.jiggle_bones > b.jiggle_bones; });
    if (!jiggles.empty()) fmt::print("an update with jiggle bones, moving and turning:\n");
    for (const Jiggle& each : std::span{jiggles}.first(std::min(jiggles.size(), most_shown))) {
        bone_row(printable(each.model.substr(each.model.rfind('/') + 1)), each.update, report,
                 fmt::format("{} of {}", each.jiggle_bones, counted(each.nodes, "bone")));
    }
    if (jiggles.size() > most_shown) fmt::print("  and {} more; --json gives all\n", jiggles.size() - most_shown);
}

void print_textures(const Report& report) {
    if (report.plain_textures.files + report.compressed_textures.files != 0) fmt::print("textures, from memory:\n");
    const auto kind_row = [](std::string_view noun, const TextureCosts& costs) {
        if (costs.files != 0) row(counted(costs.files, noun), costs.load, "memcpy");
    };
    kind_row("plain file", report.plain_textures);
    kind_row("compressed file", report.compressed_textures);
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
        fmt::print("  and {}; --csv gives each file's\n", counted(busiest.size() - most_shown, "more place"));
}

}  // namespace

void print_table(const Report& report) {
    for (const Format format : {Format::odyssey, Format::source}) {
        const Summary summary{report, format};
        if (summary.models == 0) continue;
        fmt::print("{}: {}, {:.2f} MB\n", to_string(format), counted(summary.models, "model"),
                   megabytes(summary.total.bytes));
        if (report.has_playback) print_first_frame(summary);
        print_loads(summary);
        if (report.has_playback) print_playback(summary, report);
        for (const Crowd& crowd : report.crowds)
            if (crowd.format == format) print_crowd(crowd, report);
        print_sources(summary);
    }
    print_jiggles(report);
    print_textures(report);
    if (report.has_playback && !report.subjects.empty())
        fmt::print("a product of two 3x4 matrices takes {:.2f} ns\n", report.product_ns);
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
