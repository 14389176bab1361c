#include "cli/pose.hpp"

#include <mdlrt/engine/source/model.hpp>

namespace mdlrt::cli {
namespace {

std::vector<source::Setting> settings_of(std::span<const std::pair<std::string, float>> values) {
    std::vector<source::Setting> settings;
    for (const auto& [name, value] : values)
        settings.push_back({name, value});
    return settings;
}

}  // namespace

std::unique_ptr<Sampler> bind_source(const Model& model, const PoseArguments& arguments) {
    // With no mesh to skin, nothing else would refuse a flex.
    if (model.meshes().empty() && !arguments.flexes.empty())
        throw Error{ErrorCode::not_found, arguments.target.model, "has no mesh to flex"};
    return need(model.as<source::Model>()->bind(arguments.clip, settings_of(arguments.parameters)));
}

void skin_source(const Model& model, const PoseArguments& arguments, std::size_t mesh, std::span<const Transform> pose,
                 std::span<glm::vec3> positions) {
    need(model.as<source::Model>()->skin(mesh, pose, settings_of(arguments.flexes), positions));
}

}  // namespace mdlrt::cli
