// Source's own rules. Checksums are the loader's to report, and missing files are listed for every format.
#include "source/check/check.hpp"

#include "library/findings.hpp"
#include "source/draw/flexes.hpp"

#include <fmt/format.h>

namespace mdlrt::source::runtime {
namespace {

struct Count {
    std::string_view what;
    std::size_t found, limit;
};

/// The most that any one model or mesh has.
struct Peaks {
    std::size_t vertices = 0, triangles = 0, flexed_vertices = 0;
};

std::size_t count_triangles(const Image& image, std::size_t part, std::size_t model) {
    std::vector<std::uint32_t> corners;
    for (const vtx::Mesh& mesh : image.lod_meshes(part, model, image.header().root_lod))
        image.append_triangles(mesh, corners);
    return corners.size() / 3;
}

Peaks measure(const Image& image) {
    Peaks peaks;
    const auto parts = image.header().body_parts();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t number = 0; number < parts[part].models().size(); ++number) {
            const Submodel& model = parts[part].models()[number];
            peaks.vertices = std::max<std::size_t>(peaks.vertices, model.vertex_count);
            peaks.triangles = std::max(peaks.triangles, count_triangles(image, part, number));
            for (const Mesh& mesh : model.meshes()) {
                for (const Flex& flex : mesh.flexes())
                    peaks.flexed_vertices = std::max(peaks.flexed_vertices, flex.delta_table.size());
            }
        }
    }
    return peaks;
}

/// The limits are those of the 2013 SDK. The engines of version 49 raise them by unpublished amounts.
void check_limits(const Image& image, std::vector<Finding>& findings) {
    constexpr int first_roomier_version = 49;
    const Header& header = image.header();
    const Peaks peaks = measure(image);
    const Count counts[] = {
        {"bones", header.bones.size(), 128},
        {"materials", header.materials.size(), 32},
        {"flex weights", header.flex_weights.size(), 1024},
        {"flex controllers", header.flex_controllers.size(), 96},
        {"pose parameters", header.pose_parameters.size(), 24},
        {"bone controllers", header.bone_controllers.size(), 4},
        {"animation blocks", header.animation_blocks.size(), 256},
        {"included models", header.includes.size(), 64},
        {"vertices in one model", peaks.vertices, 65536},
        {"triangles in one model", peaks.triangles, 65536},
        {"vertices in one flex", peaks.flexed_vertices, 10000},
    };
    for (const Count& count : counts) {
        if (count.found <= count.limit) continue;
        Finding& finding = findings.emplace_back(detail::make_finding(
            detail::Rule::engine_limit,
            fmt::format("has {} {}, and the Source SDK 2013 allows {}; other branches may allow more", count.found,
                        count.what, count.limit)));
        if (header.version >= first_roomier_version) finding.severity = Severity::note;
    }
}

void check_flex_rules(const Header& header, std::vector<Finding>& findings) {
    const std::vector<float> neutral(header.flex_controllers.size());
    std::vector<float> weights(header.flex_weights.size());
    if (const std::optional<RuleFault> fault = run_rules(header, neutral, weights))
        detail::add_finding(describe(*fault, header, {}), findings);
}

}  // namespace

void check_model(const Image& image, std::vector<Finding>& findings) {
    check_limits(image, findings);
    check_flex_rules(image.header(), findings);
}

}  // namespace mdlrt::source::runtime
