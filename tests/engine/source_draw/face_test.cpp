#include "exhibit.hpp"

using namespace mdlrt;
using namespace mdlrt::test;
using Op = source::FlexOpcode;
using Program = std::vector<convert::FlexRuleDesc::Op>;

namespace {

/// Vertex 0 moves along +X by weight 0.
struct Face : Exhibit {
    Face() {
        model.flex_weights = {"shown", "other", "third"};
        model.flex_controllers = {{"a", -1, 1}, {"b", 0, 2}, {"c", 0, 1}};
        model.flex_rules = {{0, {{Op::controller, 0}}}};
        mesh().flexes = {{0, {{0, {1, 0, 0}}}}};
    }

    /// What a rule gives with a = -0.5, b = 0.5 and c = 0.75.
    float result_of(const Program& program) {
        model.flex_rules = {{1, {{Op::constant, 7}}}, {0, program}};
        // A ramp that is linear from -16 to 16.
        mesh().flexes = {{0, {{0, {32, 0, 0}}}, 0, {-16, 16, 100, 101}}};
        source::Controls& controls = show();
        must(controls.set_flex("a", -0.5F));
        must(controls.set_flex("B", 0.5F));
        must(controls.set_flex("c", 0.75F));
        return std::round((drawn(0).position.x - 16) * 10000) / 10000;
    }
};

Program constants_then(std::initializer_list<float> values, Op code, float operand = 0) {
    Program program;
    for (const float value : values)
        program.push_back({Op::constant, value});
    program.push_back({code, operand});
    return program;
}

/// An eye of radius 1 at (0, 0, 10), looking along +X, whose iris is 2 units wide.
struct Eye : Face {
    Eye() {
        mesh().eyeball = 0;
        model.body_parts[0].models[0].eyeballs = {{.bone = 1, .radius = 1, .iris_scale = 0.5F}};
        model.attachments = {{"eyes", 1}};
        model.flex_controllers.push_back({"eyes_rightleft", -45, 45});
        model.flex_controllers.push_back({"eyes_updown", -45, 45});
        add_material("skin", "Eyes { $iris iris }");
        add_vtf("iris");
    }

    convert::EyeballDesc& eyeball() { return model.body_parts[0].models[0].eyeballs[0]; }

    glm::vec3 iris_uv(const glm::vec3& point) {
        const Material& material = draw().at(0).material;
        return {glm::dot(material.iris_projection[0], glm::vec4{point, 1}),
                glm::dot(material.iris_projection[1], glm::vec4{point, 1}), 0};
    }

    /// The direction in which the middle of the iris lies.
    glm::vec3 gaze() {
        const Material& material = draw().at(0).material;
        return glm::normalize(
            glm::cross(glm::vec3{material.iris_projection[1]}, glm::vec3{material.iris_projection[0]}));
    }
};

}  // namespace

TEST_CASE_METHOD(Face, "Each flex operation gives its defined value") {
    CHECK(result_of({{Op::controller, 0}}) == -0.5F);
    CHECK(result_of({{Op::weight, 1}}) == 7);
    CHECK(result_of(constants_then({3, 2}, Op::add)) == 5);
    CHECK(result_of(constants_then({3, 2}, Op::subtract)) == 1);
    CHECK(result_of(constants_then({3, 2}, Op::multiply)) == 6);
    CHECK(result_of(constants_then({3, 2}, Op::divide)) == 1.5F);
    CHECK(result_of(constants_then({3, -2}, Op::divide)) == 0);
    CHECK(result_of({{Op::constant, 1}, {Op::weight, 2}, {Op::divide}}) == 0);
    CHECK(result_of(constants_then({3}, Op::negate)) == -3);
    CHECK(result_of(constants_then({3, 2}, Op::max)) == 3);
    CHECK(result_of(constants_then({3, 2}, Op::min)) == 2);
    CHECK(result_of({{Op::two_way_low, 0}}) == 0.5F);
    CHECK(result_of({{Op::two_way_high, 0}}) == 0);
    CHECK(result_of(constants_then({0, 2, 3, 4, 1}, Op::n_way, 2)) == 0.75F * 0.25F);
    CHECK(result_of(constants_then({2, 3, 0.5F}, Op::combo, 3)) == 3);
    CHECK(result_of(constants_then({4, 0.5F, 0.5F}, Op::dominate, 2)) == 3);
    // The gaze is -0.5, the balance between the lids 0.25, and the closure 0.75.
    CHECK(result_of(constants_then({0, -1, 2}, Op::lower_lid, 1)) == 0.75F * 0.75F);
    CHECK(result_of(constants_then({0, -1, 2}, Op::upper_lid, 1)) == Approx(0.5 * 0.25 * 0.75).margin(1e-4));
    CHECK(result_of(constants_then({-1, -1, 2}, Op::upper_lid, 1)) == 0.25F * 0.75F);
    CHECK_FALSE(log.has("bad-flex-rule"));
}

TEST_CASE_METHOD(Face, "An operation that cannot run does nothing") {
    CHECK(result_of(constants_then({3}, Op::add)) == 3);
    CHECK(result_of(constants_then({3}, Op::combo, -1)) == 3);
    CHECK(result_of(constants_then({3}, Op::dominate, -1)) == 3);
    CHECK(result_of(constants_then({3}, Op{99})) == 3);
    CHECK(result_of(constants_then({3, 2, 3, 4, 1e30F}, Op::n_way, 2)) == 3);
    CHECK(result_of({{Op::controller, 3}, {Op::weight, -1}}) == 0);
    CHECK(result_of({{Op::constant, NAN}}) == 0);
}

TEST_CASE_METHOD(Face, "A rule that overflows or divides by zero warns once, and the face stays finite") {
    add_material("skin", "VertexLitGeneric {}");
    const bool overflows = GENERATE(false, true);
    CHECK(result_of(overflows ? Program(33, {Op::constant, 1}) : constants_then({1, 0}, Op::divide)) ==
          (overflows ? 1 : 0));
    draw();
    REQUIRE(log.warnings.size() == 1);
    CHECK(log.warnings[0].rule == "bad-flex-rule");
    CHECK(log.warnings[0].node == "shown");
    CHECK(check().at(0).rule == "bad-flex-rule");
}

TEST_CASE_METHOD(Face, "A known flex moves a known vertex, before skinning") {
    model.flex_scale = GENERATE(0.0F, 1.0F / 64);
    mesh().flexes = {
        {.weight = 0, .deltas = {{900, {9, 9, 9}}, {2, {0, 0, -3}, {-2, 2, 0}}}, .wrinkles = GENERATE(false, true)}};
    source::Controls& controls = show();
    CHECK(draw().at(0).stream.count == 0);
    must(controls.set_flex("a", 0.5F));
    CHECK(close(drawn(2).position, {0, 1, -1.5F}));
    CHECK(close(drawn(2).normal, {0, 1, 0}));
    must(controls.set_flex("a", 50));
    instance->override_node(0, Transform{.orientation = {0, glm::vec3{1, 0, 0}}});
    CHECK(close(drawn(2).position, {0, -1, 3}));

    std::vector<glm::vec3> positions(4);
    const auto& shared = *instance->model()->as<source::Model>();
    const source::Setting half[] = {{"a", 0.5F}}, unknown[] = {{"grin", 1}};
    must(shared.skin(0, instance->pose(), half, positions));
    CHECK(close(positions[2], {0, -1, 1.5F}));
    CHECK(refusal(shared.skin(0, instance->pose(), unknown, positions)).code == ErrorCode::not_found);
    CHECK(refusal(controls.set_flex("a", NAN)).code == ErrorCode::invalid_argument);
}

TEST_CASE_METHOD(Face, "A stereo pair shares a flex between the sides of the face") {
    model.flex_rules.push_back({1, {{Op::controller, 2}}});
    mesh().flexes = {{0, {{0, {1, 0, 0}, {}, 0}, {1, {1, 0, 0}, {}, 0.2F}, {2, {1, 0, 0}, {}, 1}}, 1}};
    must(show().set_flex("c", 1));
    CHECK(drawn(0).position.x == 0);
    CHECK(drawn(1).position.x == Approx(0.2));
    CHECK(drawn(2).position.x == 1);
}

TEST_CASE_METHOD(Face, "A bone's local position drives a controller") {
    model.flex_rules = {{0, {{Op::controller, 2}}}};
    model.flex_drivers = {{.bone = 1, .component = 2, .controller = 2, .min = 8, .max = 16}};
    model.bones[0].angles = {1, 0, 0};
    show();
    CHECK(drawn(0).position.x == Approx(0.25));
}

TEST_CASE_METHOD(Face, "Teeth are lit only as far as the mouth is open") {
    model.mouths = {{.bone = 1, .weight = 0}};
    mesh().vertices[1].normal = {-1, 0, 0};
    add_material("skin", "Teeth {}");
    source::Controls& controls = show();
    CHECK(drawn(2).colour == glm::vec4{0, 0, 0, 1});
    must(controls.set_flex("a", 0.5F));
    CHECK(drawn(2).colour.r == 0.5F);
    CHECK(drawn(1).colour.r == 0);
}

TEST_CASE_METHOD(Eye, "The iris is upright to someone who faces the model") {
    show();
    CHECK(close(iris_uv({1, 0, 10}), {0.5F, 0.5F, 0}));
    CHECK(close(iris_uv({1, 1, 11}), {1, 0, 0}));
    instance->set_transform({{100, 0, 0}, 2});
    CHECK(close(iris_uv({102, 2, 22}), {1, 0, 0}));
}

TEST_CASE_METHOD(Eye, "EyeRefract's picture of the whole eye is twice as wide") {
    add_material("skin", "EyeRefract { $iris iris }");
    show();
    CHECK(close(iris_uv({1, 1, 11}), {0.75F, 0.25F, 0}));
    CHECK(list.items[0].material.opaque_iris);
    CHECK(close(list.items[0].eye_centre, {0, 0, 10}));
}

TEST_CASE_METHOD(Eye, "Eyes follow a target, within their reach") {
    source::Controls& controls = show();
    controls.set_eye_target(glm::vec3{96, 28, 10});
    CHECK(close(gaze(), {0.96F, 0.28F, 0}));
    controls.set_eye_target(glm::vec3{-50, 0, 110});
    CHECK(close(gaze(), {0.866F, 0, 0.5F}));
    controls.set_eye_target(glm::vec3{NAN});
    CHECK(close(gaze(), {1, 0, 0}));

    controls.set_eye_target(std::nullopt);
    must(controls.set_flex("eyes_rightleft", 30));
    CHECK(close(gaze(), glm::normalize(glm::vec3{1, 0.5F, 0})));
    must(controls.set_flex("eyes_rightleft", 0));
    must(controls.set_flex("eyes_updown", 30));
    CHECK(close(gaze(), glm::normalize(glm::vec3{1, 0, -0.5F})));

    eyeball().spread = 0.1F;
    show();
    CHECK(close(gaze(), glm::normalize(glm::vec3{1, -0.1F, 0})));
}

TEST_CASE_METHOD(Eye, "A lid's height mixes its targets and follows the gaze") {
    model.flex_rules = {{1, {{Op::constant, 0.5F}}}};
    eyeball().lids = {{{{2, 1, 2}, {-0.2F, 0.4F, 0.6F}, 0}, {{2, 2, 2}, {}, 2}}};
    source::Controls& controls = show();
    CHECK(drawn(0).position.x == Approx(0.2));
    controls.set_eye_target(glm::vec3{96, 0, 38});
    CHECK(drawn(0).position.x == Approx(0.48));
}

TEST_CASE_METHOD(Face, "Faces at rest share one stream in a list, and any other has its own") {
    // Weight 0 is a + 0.25, so vertex 0 is moved even at rest.
    model.flex_rules = {{0, {{Op::controller, 0}, {Op::constant, 0.25F}, {Op::add}}}};
    source::Controls& controls = show();
    Instance second{instance->model()}, third{instance->model()};
    const auto moved_in_crowd = [&] {
        list.clear();
        for (Instance* each : {&second, &*instance, &third})
            each->collect(camera, list);
        return glm::vec3{vertices_of(list, 0)[0].position.x, vertices_of(list, 1)[0].position.x,
                         vertices_of(list, 2)[0].position.x};
    };
    CHECK(close(moved_in_crowd(), {0.25F, 0.25F, 0.25F}));
    CHECK(list.stream.size() == 4);

    must(controls.set_flex("a", 0.5F));
    CHECK(close(moved_in_crowd(), {0.25F, 0.75F, 0.25F}));
    CHECK(list.stream.size() == 8);
    CHECK(controls.flexes()[0] == 0.5F);
    CHECK(controls.flex_weights()[0] == 0.75F);

    must(controls.set_flex("a", 0));
    CHECK(close(moved_in_crowd(), {0.25F, 0.25F, 0.25F}));
    CHECK(list.stream.size() == 4);
}
