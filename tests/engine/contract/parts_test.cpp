// A model's parts as plain data, what a draw item says that it shows, and a host's tint and materials, in both formats.
#include "support/catch.hpp"
#include "support/character.hpp"
#include "support/skinner.hpp"
#include "support/source_clips.hpp"

#include <mdlrt/loader/odyssey/controllers.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <set>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

using Baked = BakedTrack::Property;
using Floats = std::vector<float>;
using Indices = std::vector<std::uint32_t>;

/// Empty if there is no such track.
Floats track_of(const Model& model, const BakedClip& clip, std::string_view node, Baked property) {
    for (const BakedTrack& track : clip.tracks) {
        if (track.node == model.find_node(node) && track.property == property) return track.values;
    }
    return {};
}

auto about(const Floats& expected) {
    return Catch::Matchers::Approx(expected).margin(0.01F);
}

/// Two meshes side by side, whose materials are "cloth", which is there, and "absent".
ModelRef two_materials(Scene& scene, Format format) {
    if (format == Format::odyssey) {
        scene.add_texture("cloth");
        odyssey::ModelDesc model = quad_model("pair", "cloth");
        model.nodes.push_back({.name = "other", .type = odyssey::NodeType::trimesh, .mesh = quad_mesh("absent")});
        return scene.make(model);
    }
    SourceModel model = one_square();
    model.materials = {"unworn", "cloth", "absent"};
    model.skins = {{1, 2}};
    model.body_parts[0].models[0].meshes.push_back(squares(1, 1));
    model.body_parts[0].models[0].meshes[1].skin_column = 1;
    scene.files.add("materials/models/props/cloth.vmt", "VertexLitGeneric { $nocull 1 }");
    return scene.make(model);
}

const DrawItem& item_wearing(const DrawList& list, int material) {
    const auto item = std::find_if(list.items.begin(), list.items.end(),
                                   [&](const DrawItem& each) { return each.material_index == material; });
    REQUIRE(item != list.items.end());
    return *item;
}

}  // namespace

TEST_CASE("Parts and baked keys give what is posed, skinned and drawn") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    std::vector<ModelRef> models{scene.actor.model(), scene.fully_dressed().model()};
    if (models[0]->format() == Format::odyssey) {
        odyssey::ModelDesc scaled = two_bone_model("scaled");
        scaled.animations[0].tracks.push_back({"lower", {scalar_keys(odyssey::controller::scale, {{0, 1}, {1, 3}})}});
        scaled.animations[0].tracks.push_back({"skin", {scalar_keys(odyssey::controller::scale, {{0, 2}})}});
        for (const odyssey::ModelDesc& model : {two_bone_model("bent"), scaled, every_type_model("all")})
            models.push_back(scene.make(model));
    } else {
        models.push_back(scene.make(every_source_record()));
    }
    for (const ModelRef& model : models) {
        INFO(model->name());
        check_parts(*model);
        CHECK(compare_parts(model) > 0);
    }
}

TEST_CASE("A baked clip has local keys, events and root motion") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character scene{format};
    const Model& model = *scene.actor.model();
    const BakedClip walk = must(bake_clip(model, Character::walk, {.rate = 2.5F}));
    CHECK_THAT(walk.times, about({0, 0.4F, 0.8F, 1}));
    CHECK_THAT(track_of(model, walk, "hip", Baked::position), about({0, 0, 0, 4, 0, 0, 8, 0, 0, 10, 0, 0}));
    CHECK_THAT(track_of(model, walk, "hand", Baked::position), about({0, 10, 0}));
    CHECK(must(local_rest_pose(model))[model.find_node("tail").value()].position == at(0, 10, 0));
    CHECK(must(bake_clip(model, Character::walk)).times.size() == 31);

    REQUIRE(walk.events.size() == 3);
    CHECK(walk.events[1].name == "middle");
    CHECK(walk.events[1].time == Approx(0.5));
    CHECK(walk.root_motion.size() == (format == Format::source ? 4 : 0));
    if (format == Format::source) CHECK(walk.root_motion[1].position == at(8, 0, 0));
    CHECK(must(bake_clip(model, Character::crouch)).root_motion.empty());

    must(scene.actor.play("walk", at_once));
    scene.actor.update(0.8F);
    CHECK(scene.hip() == at(8, 0, 0));
}

TEST_CASE("A baked track that starts to change late has every key, and its rotations stay on one side") {
    Scene scene;
    odyssey::ModelDesc desc = quad_model("spinner");
    desc.animations = {{.name = "spin",
                        .tracks = {{"quad",
                                    {orientation_keys({{0, turn(0)}, {0.5F, -turn(90)}, {1, turn(170)}}),
                                     scalar_keys(odyssey::controller::alpha, {{0, 1}, {0.5F, 1}, {1, 0}}),
                                     vector_keys(odyssey::controller::self_illumination, {{0, {1, 0.5F, 0}}})}}}}};
    const ModelRef model = scene.make(desc);
    const BakedClip spin = must(bake_clip(*model, 0, {.rate = 4}));
    CHECK_THAT(track_of(*model, spin, "quad", Baked::alpha), about({1, 1, 1, 0.5F, 0}));
    CHECK_THAT(track_of(*model, spin, "quad", Baked::emissive), about({1, 0.5F, 0}));
    CHECK(track_of(*model, spin, "quad", Baked::position).empty());
    const Floats turns = track_of(*model, spin, "quad", Baked::orientation);
    REQUIRE(turns.size() == 20);
    for (std::size_t key = 1; key < 5; ++key)
        CHECK(glm::dot(glm::make_vec4(&turns[4 * key]), glm::make_vec4(&turns[4 * key - 4])) > 0.9F);

    const ModelRef all = scene.make(every_type_model("all"));
    const BakedClip everything = must(bake_clip(*all, 0, {.rate = 1}));
    CHECK_THAT(track_of(*all, everything, "light", Baked::light_radius), about({1, 4}));
    CHECK(track_of(*all, everything, "animmesh", Baked::vertex_uvs).size() == 8);
}

TEST_CASE("A Source clip is baked at the given pose parameters") {
    SourceModel desc = arm();
    desc.animations = {still("low", {0, 0, 0}), still("high", {0, 0, 8})};
    desc.parameters = {{"height", -1, 1}};
    desc.sequences = {{.name = "blend", .animations = {0, 1}, .across = {2, 0, -1, 1}}};
    const Scene scene{desc};
    const ModelRef model = scene.model();
    const auto [parameter, height] = GENERATE(table<float, float>({{0.5F, 6}, {9, 8}, {NAN, 4}}));
    const Floats parameters{parameter, 1};
    const BakedClip baked = must(bake_clip(*model, 0, {.parameters = parameters}));
    CHECK(baked.times == Floats{0});
    CHECK_THAT(track_of(*model, baked, "root", Baked::position), about({0, 0, height}));
}

TEST_CASE("A part that does not exist, or would be too large, is refused") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    const Model& model = *scene.actor.model();
    CHECK(refusal(read_mesh(model, model.meshes().size())).code == ErrorCode::not_found);
    CHECK(refusal(morph_weights(model, model.meshes().size())).code == ErrorCode::not_found);
    CHECK(refusal(morph_weights(model, 0, {}, scene.actor.pose().first(1))).code == ErrorCode::invalid_argument);
    CHECK(refusal(bake_clip(model, model.clips().size())).code == ErrorCode::not_found);
    for (const float rate : {0.0F, -1.0F, NAN, INFINITY})
        CHECK(refusal(bake_clip(model, 0, {rate})).code == ErrorCode::invalid_argument);
    for (const float rate : {1e7F, 3e38F})
        CHECK(refusal(bake_clip(model, 0, {rate})).code == ErrorCode::limit_exceeded);
    CHECK(must(bake_clip(model, 0, {1e-38F})).times == Floats{0, 1});
}

TEST_CASE("A Source mesh has its levels, skins, body group and both sides of each flex") {
    SourceModel desc = every_source_record();
    desc.body_parts[1].models[0].meshes[0].flexes[1].deltas[0].side = 0.2F;
    const Scene scene{desc};
    const ModelRef model = scene.model();
    const MeshData face = must(read_mesh(*model, 1)), blank = must(read_mesh(*model, 2));
    CHECK(std::tie(face.name, face.body_group_name, face.body_group, face.body_choice) ==
          std::tuple{"face", "head", 1, 0});
    CHECK(blank.body_choice == 1);
    CHECK(blank.submeshes.empty());
    CHECK(face.normals[9] == at(1, 0, 0));
    CHECK(face.uvs[2] == glm::vec2{1, 1});
    CHECK(face.tangents[2] == glm::vec4{0, 1, 0, 1});

    std::string worn;
    const std::vector<MaterialData> materials = must(read_materials(*model));
    for (const Submesh& submesh : face.submeshes) {
        worn += std::to_string(submesh.lod) + ":" + std::to_string(submesh.indices.count);
        for (const std::uint32_t material : submesh.materials)
            worn.append(" ").append(materials[material].name);
        worn += ", ";
    }
    CHECK(worn == "0:18 Skin eye, 0:12 eye Skin, 1:12 far eye, 1:6 eye far, ");

    REQUIRE(face.morph_targets.size() == 2);
    CHECK(face.morph_targets[0].vertices == Indices{1, 7});
    CHECK(face.morph_targets[0].positions[1] == at(0, 0, 0.8F));
    CHECK(face.morph_targets[1].name == "smile_right");
    CHECK(face.morph_targets[1].positions[0] == at(0, 0, 0.2F));
    // The hand is half way along the range in which it drives the smile.
    CHECK_THAT(must(morph_weights(*model, 1)), about({0.5F, 0}));
}

TEST_CASE("An Odyssey mesh has its tangents, and its triangles even if it is never drawn") {
    Scene scene;
    const ModelRef model = scene.make(every_type_model("all"));
    for (std::size_t index = 0; index < model->meshes().size(); ++index) {
        const MeshData mesh = must(read_mesh(*model, index));
        CHECK(model->nodes()[mesh.node].name == mesh.name);
        CHECK(mesh.drawn == (mesh.name != "aabb"));
        CHECK(mesh.indices.size() == (mesh.name == "lightsaber" ? 36 : 6));
        CHECK(mesh.joints.empty() == (mesh.name != "skin"));
        if (mesh.name != "trimesh") continue;
        CHECK(glm::vec3{mesh.tangents.at(0)} == at(-1, 0, 0));
        CHECK(mesh.tangents[0].w == -1);
    }
}

TEST_CASE("A material has its name and its terms, found or not, and one number whether or not it is read") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Scene scene;
    const ModelRef model = two_materials(scene, format);
    CHECK(model->memory_use().drawing == 0);
    const MeshData mesh = must(read_mesh(*model, model->meshes().size() - 1));
    CHECK(mesh.submeshes.back().materials == Indices{1});
    CHECK(scene.log.warnings.empty());

    const std::vector<MaterialData> materials = must(read_materials(*model));
    REQUIRE(materials.size() == 2);
    CHECK(std::tie(materials[0].name, materials[0].found) == std::tuple{"cloth", true});
    CHECK(std::tie(materials[1].name, materials[1].found) == std::tuple{"absent", false});
    CHECK((format == Format::odyssey ? materials[0].terms.base != nullptr : materials[0].terms.two_sided));
    CHECK(scene.log.warnings.size() == 1);

    LibraryOptions options;
    options.load_materials = false;
    const Library server{scene.files, options};
    const ModelRef bare = must(server.find(scene.under_test));
    const std::vector<MaterialData> unread = must(read_materials(*bare));
    REQUIRE(unread.size() == 2);
    CHECK(std::tie(unread[0].name, unread[0].found) == std::tuple{"cloth", false});
    CHECK(compare_parts(bare) == 12);
}

TEST_CASE("Each item names the model that it is of") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character scene{format};
    Instance dressed = scene.fully_dressed();
    run(dressed, 0.5F);
    const auto shown = [&] {
        std::set<std::string> names;
        for (const DrawItem& item : drawn(dressed).items) {
            std::string name{item.model->name()};
            if (item.mesh < 0) name.append(" ").append(item.model->nodes()[item.node].name);
            names.insert(name.substr(name.rfind('/') + 1));
        }
        return names;
    };
    if (format == Format::source) {
        CHECK(shown() == std::set<std::string>{"soldier", "coat"});
        return;
    }
    dressed.force_lod(0);
    CHECK(shown() == std::set<std::string>{"knight", "knight sparks", "face", "shard"});
    dressed.force_lod(1);
    CHECK(shown() == std::set<std::string>{"knight_x", "knight sparks", "face", "shard"});
}

TEST_CASE("A tint multiplies the colour of an instance and its attachments, and is saved") {
    Character scene{GENERATE(Format::odyssey, Format::source)};
    Instance* const child = must(scene.actor.attach("hand", Instance{scene.actor.model()}));
    const DrawList plain = drawn(scene.actor);
    scene.actor.set_tint({0.5F, 2, NAN});
    child->set_tint({0.5F, 1, 1});
    Bytes saved;
    scene.actor.save(saved);
    scene.actor.set_tint(glm::vec3{1});
    CHECK(drawn(scene.actor).items[0].batch_id == plain.items[0].batch_id);
    must(scene.actor.restore(saved));

    DrawList list = plain;
    scene.actor.collect({}, list);
    REQUIRE(list.items.size() == 8);
    for (std::size_t item = 0; item < 4; ++item) {
        const glm::vec4 own = plain.items[item].material.colour;
        CHECK(list.items[item].material.colour == own);
        CHECK(list.items[4 + item].material.colour == own * glm::vec4{item < 2 ? 0.5F : 0.25F, 2, 0, 1});
        CHECK(list.items[4 + item].batch_id == 0);
    }
}

TEST_CASE("A replaced material is drawn in place of that one alone, in that instance alone") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Scene scene;
    Instance instance{two_materials(scene, format)}, twin{scene.model()};
    auto texture = std::make_shared<Texture>();
    const std::weak_ptr<Texture> watched = texture;
    instance.replace_material(0, Material{.specular_exponent = 1});
    instance.replace_material(0, Material{.base = texture.get(), .colour = {1, 0, 0, 1}, .blend = Blend::additive});
    instance.replace_material(99, Material{});
    texture.reset();

    DrawList list = drawn(instance);
    const DrawList plain = drawn(twin);
    CHECK(item_wearing(list, 0).material.base == watched.lock().get());
    CHECK(item_wearing(list, 0).material.colour == glm::vec4{1, 0, 0, 1});
    CHECK(item_wearing(list, 0).batch_id == 0);
    CHECK(item_wearing(list, 1).batch_id == item_wearing(plain, 1).batch_id);
    if (format == Format::source) CHECK(list.items.back().pass == Pass::translucent);

    instance.set_texture(std::make_shared<Texture>());
    instance.set_alpha(0.5F);
    instance.set_tint({0.25F, 1, 1});
    list = drawn(instance);
    CHECK(item_wearing(list, 0).material.base == watched.lock().get());
    CHECK(item_wearing(list, 0).material.colour == glm::vec4{0.25F, 0, 0, 0.5F});

    instance.replace_material(0, {});
    CHECK(item_wearing(drawn(instance), 0).material.blend == Blend::alpha);
    CHECK_FALSE(watched.expired());
    list.clear();
    CHECK(watched.expired());
}

TEST_CASE("An Odyssey variant wears the replaced material of the node that has its node's name") {
    Scene scene;
    const auto mesh = [](const char* name) { return node_of(odyssey::NodeType::trimesh, name); };
    add_model(scene.files, model_of("pair_x", {mesh("extra"), mesh("other"), mesh("quad")}));
    Instance instance{two_materials(scene, Format::odyssey)};
    instance.replace_material(0, Material{.two_sided = true});
    instance.force_lod(1);
    const DrawList list = drawn(instance);
    REQUIRE(list.items.size() == 3);
    for (const DrawItem& item : list.items)
        CHECK(item.material.two_sided == (item.model->nodes()[item.node].name == "quad"));
}

TEST_CASE("A change of axes stands a model up in the host's space and units") {
    const Format format = GENERATE(Format::odyssey, Format::source);
    Character scene{format};
    const Model& model = *scene.actor.model();
    const float metres = format == Format::odyssey ? 1 : 0.0254F;
    CHECK(change_of_axes(model) * model.forward() == Near{{0, 0, metres}});
    CHECK(change_of_axes(model) * z_axis == Near{{0, metres, 0}});
    const Transform centimetres = change_of_axes(model, {z_axis, -y_axis, 100});
    CHECK(centimetres * (model.forward() + 2.0F * z_axis) == Near{100 * metres * glm::vec3{0, -1, 2}});
}
