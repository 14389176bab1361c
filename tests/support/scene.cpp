#include "support/scene.hpp"

#include "support/texture_files.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <ostream>

std::ostream& glm::operator<<(std::ostream& out, const vec3& vector) {
    return out << fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

namespace mdlrt::test {

Scene::Scene(const Limits& limits) : library(files, {{limits, log.handler()}}) {}

Scene::Scene(const std::vector<convert::SourceModel>& models) : Scene() {
    under_test = "models/" + models.front().name;
    for (const convert::SourceModel& each : models)
        add_source(files, each);
}

ModelRef Scene::make(const odyssey::ModelDesc& model, const odyssey::Numbering& supermodel) {
    add_model(files, model, supermodel);
    library.forget(under_test = model.name);
    return this->model();
}

ModelRef Scene::make(const convert::SourceModel& model) {
    add_source(files, model);
    library.forget(under_test = "models/" + model.name);
    return this->model();
}

void Scene::add_texture(const std::string& name, std::string_view txi, int width, int height) {
    files.add(name + ".tga",
              tga_file(2, width, height, 32, repeated(bytes_from({255, 255, 255, 128}), width * height)));
    if (!txi.empty()) files.add(name + ".txi", txi);
}

std::vector<Transform> Scene::pose(std::string_view clip, float seconds, const Settings& parameters) const {
    return sampled(model(), clip, seconds, parameters);
}

Instance Scene::instance(std::string_view clip, const PlayOptions& options) const {
    Instance made{model()};
    if (!clip.empty()) must(made.play(clip, options));
    return made;
}

bool operator==(const glm::vec3& actual, const Near& expected) {
    return glm::distance(actual, expected.value) <= expected.tolerance;
}

std::ostream& operator<<(std::ostream& out, const Near& expected) {
    return out << expected.value;
}

std::vector<Transform> sampled(const ModelRef& model, std::string_view clip, float seconds,
                               const Settings& parameters) {
    const auto sampler =
        must(parameters.empty() ? model->bind(clip) : model->as<source::Model>()->bind(clip, parameters));
    std::vector<Transform> pose(model->nodes().size());
    if (!sampler->sample(seconds, pose)) throw std::logic_error{"the sampler refused a pose of the model's size"};
    return pose;
}

glm::vec3 sampled_position(const ModelRef& model, std::string_view clip, float seconds, std::string_view node) {
    return sampled(model, clip, seconds)[model->find_node(node).value()].position;
}

glm::vec3 position_of(const Instance& instance, std::string_view node) {
    return instance.hook(node).value().position;
}

std::string events_of(const Instance& instance) {
    constexpr std::string_view kinds[] = {"", "started", "looped", "finished"};
    std::string text;
    for (const Event& event : instance.events())
        text += fmt::format("{}{}:{}{}", text.empty() ? "" : " ", event.clip, event.name,
                            kinds[static_cast<int>(event.kind)]);
    return text;
}

std::string run(Instance& instance, float seconds, int rate, const Environment& environment) {
    std::string events;
    for (long frame = 0; frame < std::lround(seconds * static_cast<float>(rate)); ++frame) {
        instance.update(1.0F / static_cast<float>(rate), environment);
        if (!instance.events().empty()) events += (events.empty() ? "" : " ") + events_of(instance);
    }
    return events;
}

DrawList drawn(Instance& instance, const Camera& camera) {
    DrawList list;
    instance.collect(camera, list);
    return list;
}

std::vector<StreamVertex> vertices_of(const DrawList& list, std::size_t item) {
    std::vector<StreamVertex> vertices(list.skin(list.items.at(item), {}));
    list.skin(list.items[item], vertices);
    return vertices;
}

}  // namespace mdlrt::test
