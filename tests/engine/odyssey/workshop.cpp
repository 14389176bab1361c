#include "workshop.hpp"

#include "support/texture_files.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

std::string Catch::StringMaker<glm::vec3>::convert(const glm::vec3& vector) {
    return fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

namespace mdlrt::test {

ModelRef Workshop::make(const odyssey::ModelDesc& model, const odyssey::Numbering& supermodel) {
    add_model(files, model, supermodel);
    library.forget(model.name);
    return must(library.find(model.name));
}

void Workshop::add_texture(const std::string& name, std::string_view txi, int width, int height) {
    files.add(name + ".tga",
              tga_file(2, width, height, 32, repeated(bytes_from({255, 255, 255, 128}), width * height)));
    if (!txi.empty()) files.add(name + ".txi", txi);
}

bool operator==(const glm::vec3& actual, const Near& expected) {
    return glm::distance(actual, expected.value) <= expected.tolerance;
}

std::ostream& operator<<(std::ostream& out, const Near& expected) {
    return out << Catch::StringMaker<glm::vec3>::convert(expected.value);
}

odyssey::AnimationDesc hold_clip(std::string name, std::string node, const glm::vec3& offset) {
    return {.name = std::move(name), .tracks = {{std::move(node), {position_keys({{0, offset}})}}}};
}

std::vector<Transform> sampled(const ModelRef& model, std::string_view clip, float seconds) {
    std::vector<Transform> pose(model->nodes().size());
    REQUIRE(must(model->bind(clip))->sample(seconds, pose));
    return pose;
}

glm::vec3 sampled_position(const ModelRef& model, std::string_view clip, float seconds, std::string_view node) {
    return sampled(model, clip, seconds)[model->find_node(node).value()].position;
}

odyssey::Controls& controls(Instance& instance) {
    return *instance.as<odyssey::Controls>();
}

glm::vec3 position_of(const Instance& instance, std::string_view node) {
    return instance.hook(node).value().position;
}

std::string run(Instance& instance, float seconds, int rate, const Environment& environment) {
    constexpr std::string_view kinds[] = {"", "started", "looped", "finished"};
    std::string events;
    for (long frame = 0; frame < std::lround(seconds * static_cast<float>(rate)); ++frame) {
        instance.update(1.0F / static_cast<float>(rate), environment);
        for (const Event& event : instance.events())
            events += fmt::format("{}{}:{}{}", events.empty() ? "" : " ", event.clip, event.name,
                                  kinds[static_cast<int>(event.kind)]);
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
