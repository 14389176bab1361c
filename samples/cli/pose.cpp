#include "cli/pose.hpp"

namespace mdlrt::cli {
namespace {

Json describe_bones(const Model& model, std::span<const Transform> pose) {
    Json bones = Json::array();
    for (std::size_t node = 0; node < pose.size(); ++node) {
        Json& bone = bones.emplace_back();
        bone["name"] = model.nodes()[node].name;
        bone["position"] = json_of(pose[node].position);
        bone["orientation"] = json_of(pose[node].orientation);
    }
    return bones;
}

Json describe_mesh(std::string_view name, std::span<const glm::vec3> positions) {
    Bounds bounds;
    glm::dvec3 sum{0.0};
    for (const glm::vec3& position : positions) {
        bounds.add(position);
        sum += glm::dvec3{position};
    }
    if (bounds.empty()) bounds.add(glm::vec3{0.0F});
    Json mesh;
    mesh["name"] = name;
    mesh["centroid"] = json_of(sum / static_cast<double>(std::max<std::size_t>(positions.size(), 1)));
    mesh["min"] = json_of(bounds.min);
    mesh["max"] = json_of(bounds.max);
    return mesh;
}

std::vector<Transform> sampled_pose(const Model& model, const PoseArguments& arguments) {
    const auto sampler =
        model.format() == Format::source ? bind_source(model, arguments) : need(model.bind(arguments.clip));
    std::vector<Transform> pose(model.nodes().size());
    sampler->sample(arguments.time, pose);
    return pose;
}

}  // namespace

int run_pose(const PoseArguments& arguments) {
    const ModelArguments& target = arguments.target;
    const auto session = need(Session::start(target.game, target.model));
    const ModelRef model = need(session->open(target.model, {.lod_variants = false, .supermodel = target.supermodel}));
    const bool is_source = model->format() == Format::source;
    if (!is_source && !(arguments.parameters.empty() && arguments.flexes.empty()))
        throw Error{ErrorCode::invalid_argument, target.model, "only Source models have pose parameters and flexes"};
    if (!is_source && arguments.live.enabled)
        throw Error{ErrorCode::invalid_argument, target.model, "--live needs a Source model"};
    if (!arguments.clip.empty()) need(samples::require_clip(*model, arguments.clip));

    const auto [pose, live_keys] = arguments.live.enabled ? run_live(model, arguments)
                                                          : LiveFrame{sampled_pose(*model, arguments), Json::object()};

    Json meshes = Json::array();
    std::vector<glm::vec3> positions;
    for (std::size_t mesh = 0; mesh < model->meshes().size(); ++mesh) {
        positions.assign(model->meshes()[mesh].vertex_count, glm::vec3{0.0F});
        if (is_source)
            skin_source(*model, arguments, mesh, pose, positions);
        else
            model->skin(mesh, pose, positions);
        meshes.push_back(describe_mesh(model->meshes()[mesh].name, positions));
    }
    Json output{{"bones", describe_bones(*model, pose)}, {"meshes", std::move(meshes)}};
    output.update(live_keys);
    print_json(output);
    return 0;
}

}  // namespace mdlrt::cli
