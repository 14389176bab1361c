// Chains, binding, sampling and skinning.
#include "support/catch.hpp"
#include "support/scene.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using odyssey::ModelDesc;
using odyssey::NodeType;
namespace controller = odyssey::controller;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

ModelDesc heir_of(std::string name, std::string supermodel, float animation_scale = 1) {
    ModelDesc model = model_of(std::move(name), {{.name = "hip", .position = {0, 0, 1}}});
    model.supermodel = std::move(supermodel);
    model.animation_scale = animation_scale;
    return model;
}

/// The node "hip", and the clip "move" with these controllers on it.
ModelDesc moved_by(std::vector<odyssey::ControllerDesc> controllers, NodeType type = NodeType::dummy) {
    return model_of("mover", {node_of(type, "hip"), {.name = "foot", .parent = "hip", .position = {1, 0, 0}}},
                    {{.name = "move", .tracks = {{"hip", std::move(controllers)}}}});
}

std::vector<glm::vec3> skinned(const ModelRef& model, std::string_view clip, float seconds) {
    std::vector<glm::vec3> positions(model->meshes()[0].vertex_count);
    REQUIRE(model->skin(0, sampled(model, clip, seconds), positions));
    return positions;
}

}  // namespace

TEST_CASE_METHOD(Scene, "Positions are scaled by the models before the clip's owner") {
    ModelDesc top = heir_of("c", "", 2), middle = heir_of("b", "c", 0.9F), bottom = heir_of("a", "b", 1.06F);
    top.animations = {slide_clip("far", "hip", {1, 0, 0}), slide_clip("both", "hip", {1, 0, 0})};
    bottom.animations = {slide_clip("Both", "hip", {0, 1, 0})};
    const ModelRef model = make(bottom, add_model(files, middle, add_model(files, top)));

    CHECK(model->chain() == std::vector<std::string_view>{"a", "b", "c"});
    CHECK(sampled_position(model, "FAR", 1, "hip") == Near{{0.954F, 0, 1}});
    CHECK(sampled_position(model, "both", 1, "hip") == Near{{0, 1, 1}});
    CHECK(model->clips()[1].owner == "c");
    CHECK(refusal(model->bind("none")).code == ErrorCode::not_found);

    const odyssey::Model& own = *model->as<odyssey::Model>();
    CHECK(own.image().header().supermodel.get() == &own.supermodel()->image().header());
    CHECK(own.supermodel()->image().header().reference_count == 1);
}

TEST_CASE_METHOD(Scene, "A missing or damaged supermodel ends the chain") {
    const bool damaged = GENERATE(false, true);
    if (damaged) {
        add_model(files, heir_of("b", ""));
        files["b.mdl"].resize(100);
    }
    CHECK(make(heir_of("a", "b"))->chain().size() == 1);
    CHECK(log.has(damaged ? "bad-supermodel" : "missing-supermodel"));
}

TEST_CASE_METHOD(Scene, "A chain that is a cycle, or too deep, is refused") {
    add_model(files, heir_of("a", "b"));
    add_model(files, heir_of("b", "a"));
    CHECK(refusal(library.find("a")).code == ErrorCode::cycle);
    CHECK(library.model_count() == 0);

    for (int link = 0; link <= 33; ++link)
        add_model(files, heir_of("m" + std::to_string(link), link < 33 ? "m" + std::to_string(link + 1) : ""));
    CHECK(refusal(library.find("m0")).code == ErrorCode::limit_exceeded);
    const ModelRef deepest_allowed = must(library.find("m1"));
    CHECK(refusal(library.find("m0")).code == ErrorCode::limit_exceeded);
}

TEST_CASE_METHOD(Scene, "Clips bind by node number, among one parent's children") {
    ModelDesc source = model_of("source", {{.name = "left", .number = 7},
                                           {.name = "toe", .parent = "left", .number = 8},
                                           {.name = "right", .number = 9}});
    source.animations = {hold_clip("move", "left", {1, 0, 0})};
    source.animations[0].tracks.push_back({"toe", {position_keys({{0, {0, 1, 0}}})}});
    add_model(files, source);
    ModelDesc model = model_of("model", {{.name = "left", .number = 3},
                                         {.name = "toe", .parent = "left", .number = 8},
                                         {.name = "other", .number = 7},
                                         {.name = "tip", .parent = "other", .number = 8}});
    model.supermodel = "source";

    SECTION("names play no part, and a node with no partner takes its subtree with it") {
        const ModelRef found = make(model);
        CHECK(sampled_position(found, "move", 0, "toe") == Near{{0, 0, 0}});
        CHECK(sampled_position(found, "move", 0, "tip") == Near{{1, 1, 0}});
    }
    SECTION("controllers apply only from the animation root down") {
        model.animation_root = "tip";
        CHECK(sampled_position(make(model), "move", 0, "tip") == Near{{0, 1, 0}});
    }
}

TEST_CASE_METHOD(Scene, "Siblings with one number are paired in order") {
    ModelDesc model = model_of("twins", {{.name = "a", .number = 1}, {.name = "b", .number = 1}},
                               {hold_clip("move", "a", {1, 0, 0})});
    model.animations[0].tracks.push_back({"b", {position_keys({{0, {2, 0, 0}}})}});
    CHECK(sampled_position(make(model), "move", 0, "b") == Near{{2, 0, 0}});
}

TEST_CASE_METHOD(Scene, "Keys are interpolated as the game does") {
    SECTION("the first and last hold") {
        const ModelRef model = make(moved_by({position_keys({{0.2F, {1, 0, 0}}, {0.6F, {3, 0, 0}}})}));
        CHECK(sampled_position(model, "move", 0, "hip") == Near{{1, 0, 0}});
        CHECK(sampled_position(model, "move", 0.3F, "hip") == Near{{1.5F, 0, 0}});
        CHECK(sampled_position(model, "move", 9, "hip") == Near{{3, 0, 0}});
        CHECK(sampled_position(model, "move", not_a_number, "hip") == Near{{1, 0, 0}});
    }
    SECTION("bezier handles are offsets from their keys") {
        const std::vector<float> rows{0, 0, 0, 9, 9, 9, 0, 4, 0, 8, 0, 0, 0, 0, 8, 9, 9, 9};
        const ModelRef model = make(moved_by({{controller::position, {0, 1}, rows, true}}));
        CHECK(sampled_position(model, "move", 0.5F, "hip") == Near{{4, 1.5F, 3}});
    }
    SECTION("a rotation takes the short way at a steady rate") {
        const bool packed = GENERATE(false, true);
        const ModelRef model = make(moved_by({orientation_keys({{0, turn(0)}, {1, turn(240)}}, packed)}));
        CHECK(sampled_position(model, "move", 0.25F, "foot") == Near{{0.8660254F, -0.5F, 0}, packed ? 2e-3F : 1e-5F});
    }
    SECTION("scale acts on children, and not on the node's own position") {
        const ModelRef model =
            make(moved_by({position_keys({{0, {0, 1, 0}}}), scalar_keys(controller::scale, {{0, 1}, {1, 3}})}));
        CHECK(sampled_position(model, "move", 0.5F, "foot") == Near{{2, 1, 0}});
    }
    SECTION("of two controllers with one id, the later wins") {
        const ModelRef model =
            make(moved_by({position_keys({{0, {0, 0, 0}}, {1, {1, 0, 0}}}), position_keys({{0, {0, 5, 0}}})}));
        CHECK(sampled_position(model, "move", 1, "hip") == Near{{0, 5, 0}});
    }
    SECTION("a controller that is not finite is left out") {
        const ModelRef model = make(moved_by({position_keys({{0, {0, 0, 0}}, {1, {not_a_number, 0, 0}}})}));
        CHECK(sampled_position(model, "move", 0.5F, "foot") == Near{{1, 0, 0}});
        CHECK(log.has("unusable-keys"));
    }
}

TEST_CASE_METHOD(Scene, "A key counts only if it is as wide as the bound node's controller") {
    // Id 100 is a mesh's self-illumination, and a light's vertical displacement.
    add_model(files,
              moved_by({scalar_keys(100, {{0, 7}}), scalar_keys(controller::light_radius, {{0, 7}})}, NodeType::light));
    ModelDesc model = model_of("heir", {node_of(NodeType::trimesh, "hip")});
    model.supermodel = "mover";
    Instance instance{make(model)};
    must(instance.play("move", at_once));
    instance.update(0);
    CHECK(drawn(instance).items.at(0).material.emissive == Near{{0, 0, 0}});
    CHECK(instance.as<odyssey::Controls>()->value(1, controller::light_radius).empty());
}

TEST_CASE_METHOD(Scene, "The rest pose comes from controllers, unless the model has none") {
    ModelDesc model = model_of("still", {{.name = "node", .position = {1, 2, 3}, .rest_controllers = false}});
    CHECK(sampled_position(make(model), "", 0, "node") == Near{{0, 0, 0}});
    model.nodes[0].rest_controllers = false;
    CHECK(sampled_position(make(model), "", 0, "node") == Near{{1, 2, 3}});
}

TEST_CASE_METHOD(Scene, "A skin follows its bones") {
    ModelDesc model = two_bone_model("arm");
    glm::vec3 tip{1, 1, 1};
    SECTION("under the root") {}
    SECTION("under a bone, whose motion cancels") {
        model.nodes[3].parent = "upper";
        model.nodes[3].position = {0, -1, 0};
    }
    SECTION("where numbers, name indices and depth-first positions all differ") {
        model.names = {"skin", "upper", "arm", "unused", "lower"};
        model.nodes[1].number = 3, model.nodes[2].number = 9, model.nodes[3].number = 1;
    }
    SECTION("as if they had no scale") {
        model.animations[0].tracks.push_back({"lower", {scalar_keys(controller::scale, {{0, 5}})}});
    }
    SECTION("and is then scaled like a rigid mesh") {
        model.animations[0].tracks.push_back({"skin", {scalar_keys(controller::scale, {{0, 2}})}});
        tip *= 2;
    }
    const ModelRef arm = make(model);
    CHECK(skinned(arm, "bend", 1)[5] == Near{tip});

    Instance instance{arm};
    must(instance.play("bend", {.loop = false, .transition = false}));
    instance.update(1.5F);
    CHECK(vertices_of(drawn(instance))[5].position == Near{tip});
    CHECK(instance.bounds().max == Near{tip});
}

TEST_CASE_METHOD(Scene, "A model builds each clip and its index buffer once, when first needed") {
    const ModelRef model = make(two_bone_model("arm"));
    CHECK(model->memory_use().clips + model->memory_use().indices == 0);
    sampled(model, "bend", 0);
    const std::size_t bound = model->memory_use().clips;
    Instance first{model}, second{model};
    must(first.play("bend"));
    CHECK((bound > 0 && model->memory_use().clips == bound));
    CHECK(model->memory_use().indices == 12 * sizeof(std::uint16_t));
    CHECK(drawn(first).items[0].geometry == drawn(second).items[0].geometry);

    std::vector<Transform> too_short(2);
    CHECK_FALSE(must(model->bind("bend"))->sample(0, too_short));
    CHECK_FALSE(model->skin(1, first.pose(), {}));
}

TEST_CASE_METHOD(Scene, "A clip that thousands of nodes would all bind to is refused") {
    ModelDesc source = model_of("source", {{.name = "one", .number = 1}});
    std::vector<Key<glm::vec3>> keys;
    for (int key = 0; key < 4000; ++key)
        keys.push_back({static_cast<float>(key), {key, 0, 0}});
    source.animations = {{.name = "long", .tracks = {{"one", {position_keys(keys)}}}}};
    add_model(files, source);
    ModelDesc crowd = model_of("crowd");
    crowd.supermodel = "source";
    for (int node = 0; node < 2000; ++node)
        crowd.nodes.push_back({.name = std::to_string(node), .number = 1});
    CHECK(refusal(make(crowd)->bind("long")).code == ErrorCode::limit_exceeded);
}

TEST_CASE_METHOD(Scene, "A model lists the files that it needs") {
    add_texture("skin", "envmaptexture chrome");
    ModelDesc model = quad_model("thing", "skin");
    model.supermodel = "gone";
    std::string list;
    for (const Dependency& needed : make(model)->dependencies())
        list += needed.kind + (needed.origin.empty() ? "? " : " ");
    CHECK(list == "model companion supermodel? texture environment-map? ");
}
