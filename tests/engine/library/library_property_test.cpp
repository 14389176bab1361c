#include "support/odyssey_fixtures.hpp"
#include "support/scene.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>

#include "support/catch.hpp"
#include <rapidcheck.h>

using namespace mdlrt;

TEST_CASE("Any order of loads, releases and forgetting leaves the arena empty") {
    const std::vector<std::string> names{"a", "b", "c", "c_x", "cycle", "absent"};
    const std::vector<std::string> supermodels{"", "a", "b", "c", "cycle"};
    test::MemoryFiles files;
    for (std::size_t index = 0; index < supermodels.size(); ++index) {
        odyssey::ModelDesc model = test::two_bone_model(names[index]);
        model.supermodel = supermodels[index];
        test::add_model(files, model);
    }

    CHECK(rc::check([&](const std::vector<std::uint8_t>& steps) {
        Library library{files, {.arena = {1 << 20}}};
        std::vector<Instance> held;
        for (const std::size_t step : steps) {
            const std::size_t choice = step / 4;
            if (step % 4 == 0 && !held.empty()) {
                held.erase(held.begin() + static_cast<std::ptrdiff_t>(choice % held.size()));
            } else if (step % 4 == 1) {
                library.forget(names[choice % names.size()]);
            } else if (Result<ModelRef> model = library.find(names[choice % names.size()])) {
                held.emplace_back(*model);
            }
        }
        held.clear();
        RC_ASSERT(library.model_count() == 0U);
        RC_ASSERT(library.arena()->bytes_in_use() == 0U);
        RC_ASSERT(library.arena()->allocate(library.arena()->capacity() - 256).has_value());
    }));
}

TEST_CASE("Vector skinning agrees with the scalar sum over the bones") {
    CHECK(rc::check([] {
        const auto number = [] { return static_cast<float>(*rc::gen::inRange(-100, 101)) / 50; };
        const auto point = [&] { return glm::vec3{number(), number(), number()}; };
        struct Row {
            glm::vec3 position;
            std::array<float, 4> weights, slots;
        } row{point()};

        DrawList list;
        glm::vec3 expected{0};
        for (std::size_t index = 0; index < 4; ++index) {
            const Transform bone{point(), number(), test::turn(90 * number(), {0.6F, 0, 0.8F})};
            list.palettes.push_back(to_matrix(bone));
            row.weights[index] = number();
            row.slots[index] = *rc::gen::arbitrary<bool>() ? static_cast<float>(index) : -1.0F;
            if (row.slots[index] >= 0) expected += row.weights[index] * (bone * row.position);
        }
        const Transform world{point(), 1, test::turn(90 * number())};
        Geometry geometry;
        geometry.vertices = std::as_bytes(std::span{&row, 1});
        const DrawItem item{.geometry = &geometry,
                            .layout = {.position = {0, 44}, .weights = {12, 44}, .bones = {28, 44}},
                            .vertex_count = 1,
                            .palette = {0, 4},
                            .transform = to_matrix(world)};

        StreamVertex skinned;
        list.skin(item, {&skinned, 1});
        RC_ASSERT(glm::distance(skinned.position, world * expected) < 1e-4F);
    }));
}

TEST_CASE("Palettes and bounds of any number of bones agree with the scalar ones") {
    CHECK(rc::check([] {
        const auto number = [] { return static_cast<float>(*rc::gen::inRange(-100, 101)) / 50; };
        const auto place = [&] {
            return Transform{{number(), number(), number()}, 1, test::turn(90 * number(), {0.6F, 0, 0.8F})};
        };
        const int bones = *rc::gen::inRange(2, 11);
        convert::SourceModel desc = test::one_square();
        desc.bones.resize(1);
        for (int bone = 1; bone < bones; ++bone) {
            desc.bones.push_back({"bone" + std::to_string(bone), 0, place().position});
            desc.body_parts[0].models[0].meshes.push_back(test::squares(1, number(), bone));
        }
        test::Scene scene{desc};
        Instance instance = scene.instance();
        const std::vector<Transform> bound{instance.pose().begin(), instance.pose().end()};
        const Transform world{place().position, 2, place().orientation};
        instance.set_transform(*rc::gen::arbitrary<bool>() ? world : Transform{world.position});
        for (int bone = 0; bone < bones; ++bone)
            instance.override_node(bone, place());
        instance.update(0);

        // Each square is its bone's whole box, so the vertices give the bounds.
        const DrawList list = test::drawn(instance);
        Bounds expected;
        for (int bone = 0; bone < bones; ++bone) {
            const Transform moved = instance.transform() * instance.pose()[bone] * inverse(bound[bone]);
            const std::vector<StreamVertex> vertices = test::vertices_of(list, bone);
            for (std::size_t row = 0; row < vertices.size(); ++row) {
                const glm::vec3 position = moved * desc.body_parts[0].models[0].meshes[bone].vertices[row].position;
                RC_ASSERT(glm::distance(vertices[row].position, position) < 1e-3F);
                expected.add(position);
            }
        }
        RC_ASSERT(glm::distance(instance.bounds().min, expected.min) < 1e-3F);
        RC_ASSERT(glm::distance(instance.bounds().max, expected.max) < 1e-3F);
    }));
}
