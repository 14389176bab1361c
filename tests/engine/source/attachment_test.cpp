// Instances that carry others.
#include "support/catch.hpp"
#include "support/source_clips.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using namespace mdlrt::source;

TEST_CASE("Instances hang on attachments, or merge their bones by name") {
    SourceModel body = arm();
    const glm::quat turned{std::sqrt(0.5F), glm::vec3{0, 0, std::sqrt(0.5F)}};
    body.attachments = {{"grip", 2, {{1, 0, 0}, turned}}, {"marker", 2, {{1, 0, 0}}, Attachment::world_aligned}};
    add_clip(body, still("bent", {10, 0, 0}, quarter_turn, 1));
    const SourceModel glove{.name = "glove.mdl",
                            .bones = {{"loose", -1, {0, 0, 5}}, {"HAND", 0}, {"finger", 1, {2, 0, 0}}}};
    const Scene scene{{body, glove}};
    Instance instance = scene.instance("bent");
    instance.set_transform({.position = {0, 0, 100}});
    const Instance* const held = must(instance.attach("GRIP", Instance{must(scene.library.find("models/glove"))}));
    const Instance* const worn = must(instance.attach("merge", Instance{must(scene.library.find("models/glove"))}));
    instance.update(0);

    CHECK(held->transform().position == roughly(10, 11, 100));
    CHECK(std::abs(yaw_of(held->transform())) == Approx(180).margin(0.05));
    CHECK(instance.hook("marker")->position == roughly(10, 11, 100));
    CHECK(yaw_of(*instance.hook("marker")) == Approx(0).margin(0.05));
    CHECK(instance.hook("elbow")->position == roughly(10, 0, 100));
    CHECK(worn->transform() * worn->pose()[2].position == roughly(10, 12, 100));
    CHECK(worn->pose()[0].position == roughly(0, 0, 5));

    std::optional<Instance> loose = instance.detach(worn);
    loose->update(0);
    CHECK(loose->pose()[2].position == roughly(2, 0, 5));
}
