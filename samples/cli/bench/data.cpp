// The report, for programs: JSON for the totals, CSV for each model. A figure has one name in both.
#include "cli/bench/summary.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>

namespace mdlrt::cli::bench {
namespace {

void add_figures(Json& out, const Costs& costs, bool has_playback) {
    out["bytes"] = costs.bytes;
    out["load_ms"] = costs.load.work;
    out["memcpy_ms"] = costs.load.baseline;
    out["ratio"] = costs.load.ratio();
    out["first_load_ms"] = costs.first_load.work;
    out["first_memcpy_ms"] = costs.first_load.baseline;
    out["disk_load_ms"] = costs.stored_load.work;
    out["disk_read_ms"] = costs.stored_load.baseline;
    out["disk_ratio"] = costs.stored_load.ratio();
    if (!has_playback) return;
    out["link_ms"] = costs.link_ms;
    out["clips"] = costs.clips;
    out["first_bind_ms"] = costs.bind_ms;
    out["first_draw_ms"] = costs.first_draw_ms;
    out["resident_bytes"] = costs.memory.blob + costs.memory.tables;
    out["clip_bytes"] = costs.memory.clips;
    out["index_bytes"] = costs.memory.indices;
    out["any_pose_ns_per_bone"] = costs.pose.per_bone_ns();
    out["pose_ns_per_bone"] = costs.compared_pose.per_bone_ns();
    out["reference_ns_per_bone"] = costs.reference_pose.per_bone_ns();
    out["pose_speedup"] = ratio(costs.reference_pose.ms, costs.compared_pose.ms);
}

Json json_of(const Spread& spread) {
    return {{"median", spread.median}, {"worst", spread.worst}, {"worst_model", spread.worst_model}};
}

Json json_of(const Crowd& crowd) {
    return {{"model", crowd.model},
            {"nodes", crowd.nodes},
            {"thousand_ms", crowd.thousand_ms},
            {"thousand_on_two_threads_ms", crowd.thousand_on_two_threads_ms},
            {"ten_thousand_ms", crowd.ten_thousand_ms}};
}

Json json_of(const Report& report, Format format) {
    const Summary summary{report, format};
    Json out{{"models", summary.models}};
    add_figures(out, summary.total, report.has_playback);
    out["model_load_ms"] = json_of(summary.load_ms);
    out["model_ratio"] = json_of(summary.load_ratio);
    if (report.has_playback) out["model_resident_ratio"] = json_of(summary.resident_ratio);
    for (const Crowd& crowd : report.crowds)
        if (crowd.format == format) out["crowd"] = json_of(crowd);
    out["sources"] = summary.sources;
    return out;
}

/// A name from an archive must stay text, so one that a spreadsheet would run as a formula gains an apostrophe.
std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : printable(text))
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

}  // namespace

void print_json(const Report& report) {
    Json out;
    for (const Format format : {Format::odyssey, Format::source})
        out[std::string{to_string(format)}] = json_of(report, format);
    out["skipped"] = {{"text", report.skipped.text}, {"refused", report.skipped.refused}};
    for (const Scaling& each : report.scalings) {
        out["scaling"].push_back({{"name", each.name},
                                  {"unit", each.unit},
                                  {"sizes", {each.small_size, each.large_size}},
                                  {"ms", {each.small_ms, each.large_ms}},
                                  {"ratio", ratio(each.large_ms, each.small_ms)}});
    }
    cli::print_json(out);
}

void print_csv(const Report& report) {
    Json figures;
    add_figures(figures, {}, report.has_playback);
    fmt::print("model,format");
    for (const auto& figure : figures.items())
        fmt::print(",{}", figure.key());
    fmt::print(",origins\n");

    for (const Subject& subject : report.subjects) {
        fmt::print("{},{}", csv_text(subject.name), to_string(subject.format));
        add_figures(figures, subject.costs, report.has_playback);
        for (const Json& value : figures)
            fmt::print(",{}", value.is_number_float() ? fmt::format("{:.6g}", value.get<double>()) : value.dump());
        std::string origins;
        for (const std::string& origin : subject.origins)
            origins += (origins.empty() ? "" : ";") + origin;
        fmt::print(",{}\n", csv_text(origins));
    }
}

}  // namespace mdlrt::cli::bench
