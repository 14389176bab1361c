// The report, for programs: JSON for the totals, CSV for each model. A figure has one name in both.
#include "cli/bench/summary.hpp"
#include "cli/json.hpp"

#include <mdlrt/loader/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mdlrt::cli::bench {
namespace {

/// The columns that come before `origins`. Scripts may count on their places, so a new figure goes in the next set.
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
    out["link_ms"] = costs.first_frame.link();
    out["clips"] = costs.clips;
    out["first_bind_ms"] = costs.bind_ms;
    out["first_draw_ms"] = costs.first_frame.after_find();
    out["resident_bytes"] = costs.memory.blob + costs.memory.tables;
    out["clip_bytes"] = costs.memory.clips;
    out["index_bytes"] = costs.memory.indices;
    out["any_pose_ns_per_bone"] = costs.pose.per_bone_ns();
    out["pose_ns_per_bone"] = costs.compared_pose.per_bone_ns();
    out["reference_ns_per_bone"] = costs.reference_pose.per_bone_ns();
    out["pose_speedup"] = ratio(costs.reference_pose.ms, costs.compared_pose.ms);
}

void add_later_figures(Json& out, const Costs& costs, const Report& report) {
    out["first_load_ratio"] = costs.first_load_ratio();
    if (!report.has_playback) return;
    out["first_frame_ms"] = costs.first_frame.total();
    out["first_frame_ratio"] = costs.first_frame.over_memcpy(costs.first_frame.total());
    out["find_ms"] = costs.first_frame.find;
    out["find_ratio"] = costs.first_frame.over_memcpy(costs.first_frame.find);
    out["instance_ms"] = costs.first_frame.instance;
    out["play_ms"] = costs.first_frame.play;
    out["frame_ms"] = costs.first_frame.frame;
    out["cast_products_per_bone"] = report.products_per_bone(costs.cast);
}

Json json_of(const Spread& spread) {
    return {{"median", spread.median}, {"worst", spread.worst}, {"worst_model", spread.worst_model}};
}

Json json_of(const Crowd& crowd, const Report& report) {
    return {{"model", crowd.model},
            {"nodes", crowd.nodes},
            {"thousand_ms", crowd.thousand_ms},
            {"thousand_on_two_threads_ms", crowd.thousand_on_two_threads_ms},
            {"ten_thousand_ms", crowd.ten_thousand_ms},
            {"clip", crowd.clip},
            {"hundred_ms", crowd.hundred_ms},
            {"hundred_products_per_bone", report.products_per_bone(crowd.hundred())},
            {"ten_thousand_products_per_bone", report.products_per_bone(crowd.ten_thousand())},
            {"two_threads_speedup", ratio(crowd.thousand_ms, crowd.thousand_on_two_threads_ms)},
            {"heap_bytes_per_instance", crowd.heap_bytes_per_instance ? Json(*crowd.heap_bytes_per_instance) : Json()},
            {"save_ratio", crowd.save.ratio()},
            {"advance_ratio", crowd.advance.ratio()},
            {"unseen_ratio", crowd.unseen.ratio()}};
}

Json json_of(const Jiggle& jiggle, const Report& report) {
    return {{"model", jiggle.model},
            {"clip", jiggle.clip},
            {"nodes", jiggle.nodes},
            {"jiggle_bones", jiggle.jiggle_bones},
            {"products_per_bone", report.products_per_bone(jiggle.update)}};
}

Json json_of(const TextureCosts& textures) {
    return {{"files", textures.files},
            {"load_ms", textures.load.work},
            {"memcpy_ms", textures.load.baseline},
            {"ratio", textures.load.ratio()}};
}

Json json_of(const Report& report, Format format) {
    const Summary summary{report, format};
    Json out{{"models", summary.models}};
    add_figures(out, summary.total, report.has_playback);
    add_later_figures(out, summary.total, report);
    if (report.has_playback) out["model_first_frame_ms"] = json_of(summary.first_frame_ms);
    out["model_load_ms"] = json_of(summary.load_ms);
    out["model_ratio"] = json_of(summary.load_ratio);
    if (report.has_playback) out["model_resident_ratio"] = json_of(summary.resident_ratio);
    for (const Crowd& crowd : report.crowds)
        if (crowd.format == format) out["crowd"] = json_of(crowd, report);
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

Json row_of(const Subject& subject, const Report& report) {
    Json row{{"model", subject.name}, {"format", to_string(subject.format)}};
    add_figures(row, subject.costs, report.has_playback);
    row["origins"] = fmt::format("{}", fmt::join(subject.origins, ";"));
    add_later_figures(row, subject.costs, report);
    return row;
}

std::string csv_cell(const std::string& column, const Json& value) {
    if (column == "format") return value.get<std::string>();
    if (value.is_string()) return csv_text(value.get<std::string>());
    return value.is_number_float() ? fmt::format("{:.6g}", value.get<double>()) : value.dump();
}

}  // namespace

void print_json(const Report& report) {
    Json out;
    for (const Format format : {Format::odyssey, Format::source})
        out[std::string{to_string(format)}] = json_of(report, format);
    out["skipped"] = {{"text", report.skipped.text}, {"refused", report.skipped.refused}};
    if (report.has_playback) {
        out["product_ns"] = report.product_ns;
        out["plain_textures"] = json_of(report.plain_textures);
        out["compressed_textures"] = json_of(report.compressed_textures);
        out["jiggle"] = Json::array();
        for (const Jiggle& each : report.jiggles)
            out["jiggle"].push_back(json_of(each, report));
    }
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
    const auto print_line = [&](const Subject& subject, auto cell_of) {
        const Json row = row_of(subject, report);
        std::vector<std::string> cells;
        for (const auto& each : row.items())
            cells.push_back(cell_of(each.key(), each.value()));
        fmt::print("{}\n", fmt::join(cells, ","));
    };
    print_line({}, [](const std::string& column, const Json& /*value*/) { return column; });
    for (const Subject& subject : report.subjects)
        print_line(subject, csv_cell);
}

}  // namespace mdlrt::cli::bench
