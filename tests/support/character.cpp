#include "support/character.hpp"

#include "support/director.hpp"
#include "support/source_clips.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

namespace mdlrt::test {
namespace {

constexpr float fade_seconds = 0.25F;
constexpr glm::vec3 arm_length{0, 10, 0};

odyssey::ModelDesc odyssey_character(std::string name) {
    using odyssey::NodeType;
    odyssey::NodeDesc tail = node_of(NodeType::dangly, "tail", "hip");
    tail.position = arm_length;
    odyssey::ModelDesc model = model_of(
        std::move(name), {node_of(NodeType::trimesh, "hip"), {"hand", "hip", NodeType::dummy, arm_length}, tail},
        {slide_clip("walk", "hip", {10, 0, 0}), hold_clip("crouch", "hip", {0, 0, 8}),
         hold_clip("wave", "hand", {4, 0, 0}), slide_clip("reach", "hand", {0, 0, 4})});
    for (const Character::Clip whole : {Character::walk, Character::crouch})
        model.animations[whole].tracks.push_back(hold_clip({}, "hand", {0, 0, 0}).tracks[0]);
    for (odyssey::AnimationDesc& animation : model.animations)
        animation.transition = fade_seconds;
    model.animations[Character::walk].events = {{0, "first"}, {0.5F, "middle"}, {1, "last"}};
    model.animations[Character::reach].events = {{0.25F, "grab"}};
    return model;
}

SourceModel source_character(std::string name) {
    SourceModel model = one_square();
    model.name = std::move(name);
    convert::JiggleDesc spring;
    spring.bone.flags = source::jiggle_flag::flexible | source::jiggle_flag::fixed_length;
    spring.bone.length = 4;
    spring.bone.yaw.stiffness = spring.bone.pitch.stiffness = 100;
    spring.bone.yaw.damping = spring.bone.pitch.damping = 3;
    model.bones = {
        {"hip"}, {"hand", 0, arm_length}, {.name = "tail", .parent = 0, .position = arm_length, .procedure = spring}};
    model.body_parts[0].models[0].meshes.push_back(squares(1, 0, 2));
    model.hitbox_sets = {{"default", {{0}}}};

    const auto add = [&](const char* clip, int bone, glm::vec3 from, glm::vec3 to) -> convert::SequenceDesc& {
        convert::SequenceDesc& sequence = add_clip(
            model, {.name = clip, .frames = 2, .fps = 1, .tracks = {{bone, {from, to}}}}, source::clip_flag::looping);
        sequence.fade_in = sequence.fade_out = fade_seconds;
        if (bone != 0) sequence.weights = {0, 1, 0};
        return sequence;
    };
    add("walk", 0, {0, 0, 0}, {10, 0, 0}).events = {{0, "first"}, {0.5F, "middle"}, {1, "last"}};
    model.animations[Character::walk].movements = {
        {.end_frame = 1, .start_speed = 20, .end_speed = 20, .position = {20, 0, 0}}};
    add("crouch", 0, {0, 0, 8}, {0, 0, 8});
    add("wave", 1, {4, 10, 0}, {4, 10, 0});
    add("reach", 1, arm_length, {0, 10, 4}).events = {{0.25F, "grab"}};
    return model;
}

Instance dressed_for_odyssey(Scene& scene, std::uint64_t seed) {
    using odyssey::NodeType;
    odyssey::ModelDesc body = odyssey_character("knight"), head = odyssey_character("face");
    odyssey::ModelDesc shard = quad_model("shard");
    shard.animations = {slide_clip("impact", "quad", {0, 0, 1}), slide_clip("default", "quad", {0, 1, 0})};
    head.animations.push_back(slide_clip("talk", "hand", {1, 0, 0}));

    odyssey::NodeDesc sparks = node_of(NodeType::emitter, "sparks", "hand"),
                      debris = node_of(NodeType::emitter, "debris");
    sparks.controllers.push_back(emitter_value("spread", {2}));
    debris.emitter.chunk_model = "shard";
    odyssey::NodeDesc lamp = node_of(NodeType::light, "lamp", "hand"), pet = node_of(NodeType::reference, "pet", "hip");
    lamp.controllers = {scalar_keys(odyssey::controller::light_radius, {{0, 50}}),
                        vector_keys(odyssey::controller::light_colour, {{0, {1, 1, 1}}})};
    pet.reference.model = "shard";
    odyssey::NodeDesc water = node_of(NodeType::trimesh, "water");
    water.mesh.animate_uv = true;
    water.mesh.uv_jitter = water.mesh.uv_jitter_speed = 0.1F;
    body.nodes.insert(body.nodes.end(), {sparks,
                                         debris,
                                         lamp,
                                         pet,
                                         water,
                                         node_of(NodeType::saber, "blade", "hand"),
                                         {.name = "hturn_g", .parent = "hip"},
                                         {.name = "headhook", .parent = "hip"}});
    body.animations[Character::crouch].tracks.push_back(
        {"water", {scalar_keys(odyssey::controller::alpha, {{0, 1}, {1, 0.5F}})}});

    for (const odyssey::ModelDesc& model : {shard, head, odyssey_character("knight_x")})
        add_model(scene.files, model);
    Instance knight{scene.make(body), {seed}};
    must(knight.attach("headhook", Instance{must(scene.library.find("face")), {seed}}));
    return knight;
}

Instance dressed_for_source(Scene& scene, std::uint64_t seed) {
    SourceModel body = source_character("soldier.mdl");
    body.bones.insert(body.bones.end(), {{"thigh", 0, {0, 0, 18}}, {"knee", 3, {10, 0, 0}}, {"foot", 4, {0, 0, -10}}});
    body.ik_chains = {{"leg", {3, 4, 5}}};
    body.animations[Character::walk].ik_rules = {{.type = source::IkRuleType::ground,
                                                  .envelope = {0, 0.1F, 0.7F, 0.9F},
                                                  .errors = {0, {{0, 0, 8}}},
                                                  .height = 18,
                                                  .radius = 2}};
    body.sequences[Character::walk].activity = body.sequences[Character::crouch].activity = "ACT_IDLE";
    body.parameters = {{"aim", -1, 1}};
    body.bone_controllers = {{1, source::motion_flag::z_rotation, -30, 30}};
    body.flex_weights = {"smile"};
    body.flex_controllers = {{"smile"}};
    body.flex_rules = {{0, {{source::FlexOpcode::controller, 0}}}};
    body.body_parts[0].models[0].meshes[0].flexes = {{0, {{1, {1, 0, 0}}}}};
    add_clip(body, slide("sway", {0, 1, 0}), source::clip_flag::autoplay | source::clip_flag::delta);

    const ModelRef coat = scene.make(source_character("coat.mdl"));
    Instance soldier{scene.make(body), {seed}};
    must(soldier.attach("merge", Instance{coat, {seed}}));
    must(soldier.attach("hand", Instance{coat, {seed}}));
    return soldier;
}

}  // namespace

Character::Character(Format format)
    : actor(format == Format::odyssey ? make(odyssey_character("walker")) : make(source_character("walker.mdl"))) {}

Instance Character::fully_dressed(std::uint64_t seed) {
    const std::string plain = under_test;
    Instance dressed =
        actor.model()->format() == Format::odyssey ? dressed_for_odyssey(*this, seed) : dressed_for_source(*this, seed);
    under_test = plain;
    return dressed;
}

Instance caught_in_action(Character& scene) {
    Instance instance = scene.fully_dressed(7);
    instance.teleport({{3, 2, 0}, 1, turn(30)});
    instance.set_tint({0.5F, 0.25F, 2});
    instance.override_node(instance.model()->find_node("hand").value(), {{0, 0, 1}},
                           {.weight = 0.5F, .additive = true});
    if (auto* const kotor = instance.as<odyssey::Controls>()) {
        must(kotor->speak({2, {{0, 2}, {2, 9}}}));
        kotor->look_at({{5, 9, 1}});
    } else {
        must(instance.as<source::Controls>()->set_flex("smile", 0.5F));
        instance.as<source::Controls>()->set_ik_target("lever", Transform{});
    }
    must(instance.play("crouch"));
    run(instance, 0.4F, 60, {.trace = hit_slope});
    must(instance.play("walk"));
    must(instance.play("crouch", {.loop = false, .queue = true}));
    must(instance.set_layer({.id = 5, .clip = Character::reach, .weight = 0.5F, .ending = Layer::Ending::hold}));
    run(instance, 0.15F, 60, {.trace = hit_slope});
    instance.advance(0.01F);
    return instance;
}

void fuzz_saved_state(std::string_view input) {
    struct Subject {
        explicit Subject(Format format) : scene(format), instance(caught_in_action(scene)) { instance.save(sound); }
        Character scene;
        Instance instance;
        Bytes sound;
    };
    static Subject subjects[] = {Subject{Format::odyssey}, Subject{Format::source}};

    Bytes bytes = bytes_of(input), after;
    reseal(bytes);
    for (Subject& subject : subjects) {
        if (!subject.instance.restore(bytes)) {
            subject.instance.save(after);
            if (after != subject.sound) std::abort();
            continue;
        }
        Director director{static_cast<std::uint32_t>(bytes.size())};
        director.end_frame(subject.instance);
        for (int frame = 0; frame < 3; ++frame) {
            director.begin_frame(subject.instance);
            std::ignore = subject.instance.reach();
            director.end_frame(subject.instance);
            std::ignore = subject.instance.intersect({subject.instance.bounds().centre(), {}});
        }
        // Whatever an instance can come to, it can be saved and restored from.
        subject.instance.save(after);
        must(subject.instance.restore(after));
        must(subject.instance.restore(subject.sound));
    }
}

}  // namespace mdlrt::test
