#include "support/source_shapes.hpp"

namespace mdlrt::test {

using namespace convert;

MeshDesc squares(int count, float x, int bone) {
    MeshDesc mesh;
    for (int edge = 0; edge <= count; ++edge) {
        for (const float z : {0.0F, 1.0F})
            mesh.vertices.push_back({{x, edge, z}, {1, 0, 0}, {edge, 1 - z}, {{bone, 1}}, {0, 1, 0, edge}});
    }
    std::vector<std::uint16_t> corners;
    for (int square = 0; square < count; ++square) {
        for (const int corner : {0, 1, 2, 2, 1, 3})
            corners.push_back(static_cast<std::uint16_t>(2 * square + corner));
        mesh.lods.insert(mesh.lods.begin(), corners);
    }
    return mesh;
}

SourceModel one_square() {
    SourceModel model;
    model.bones = {{"root"}, {"head", 0, {0, 0, 10}}};
    model.body_parts = {{"body", {{"square", {squares(1)}}}}};
    model.materials = {"Skin"};
    model.material_folders = {"models\\Props\\"};
    return model;
}

SourceModel every_source_record() {
    using namespace source;
    SourceModel model = one_square();
    JiggleDesc jiggle;
    jiggle.bone.flags = jiggle_flag::flexible | jiggle_flag::boing;
    jiggle.bone.length = 4;
    jiggle.boing.amplitude = 0.25F;
    model.bones.push_back({"hand", 1, {4, 0, 0}});
    model.bones.push_back({.name = "axis", .parent = 0, .procedure = AxisInterpDesc{1, 2}});
    model.bones.push_back({.name = "quat", .parent = 0, .procedure = QuatInterpDesc{1, {{}, {}}}});
    model.bones.push_back({.name = "aim", .parent = 0, .procedure = AimAtDesc{0, 0, true}});
    model.bones.push_back({.name = "jiggle", .parent = 1, .procedure = jiggle});
    model.bones.push_back(
        {.name = "twist", .parent = 1, .procedure = TwistDesc{.parent = 1, .child = 2, .targets = {{7}}}});
    model.bone_controllers = {{1, motion_flag::z_rotation, -30, 30}};
    model.attachments = {{"eyes", 1}};
    model.hitbox_sets = {{"default", {{1, 1, {-1, -2, -3}, {1, 2, 3}, "skull"}}}};
    model.ik_chains = {{"arm", {0, 1, 2}, {0, 1, 0}}};
    model.autoplay_locks = {{0}};

    const TrackDesc nod{1, {{0, 0, 10}}, {{0, 0, 0}, {0, 0.1F, 0}, {0, 0.2F, 0}, {0, 0.2F, 0}, {0, 0, 0}}};
    model.version = 49;
    model.animations = {
        {.name = "nod", .frames = 5, .tracks = {nod}, .movements = {{4, 1, 1}}, .ik_rules = {{.errors = nod}}},
        {.name = "far", .frames = 5, .tracks = {nod}, .section_frames = 2, .block = 1, .local_hierarchy = {{nod}}},
        {.name = "framed", .frames = 5, .flags = clip_flag::frame_animation, .tracks = {nod}},
    };
    model.parameters = {{"aim", -1, 1}};
    model.sequences = {
        {.name = "idle",
         .activity = "ACT_IDLE",
         .events = {{0.5F, "AE_STEP", "left"}},
         .entry_node = 1,
         .exit_node = 2,
         .activity_modifiers = {"calm"},
         .key_values = "faceposer {}"},
        {.name = "blend", .animations = {1, 2}, .across = {2, 0, -1, 1, {-1, 1}}, .layers = {{0}}, .ik_locks = {{0}}},
    };
    model.nodes = {"stand", "sit"};
    model.transitions = {0, 2, 1, 0};
    model.includes = {"models/absent.mdl"};
    model.key_values = "mdlkeyvalue { prop_data { base Wooden } }";

    MeshDesc face = squares(3, 1, 1), eye = squares(2, 2, 1);
    face.flexes = {{0, {{1, {1, 0, 0}}}},
                   {.weight = 0, .deltas = {{7, {0, 0, 1}}}, .paired_weight = 1, .wrinkles = true}};
    eye.skin_column = 1;
    eye.eyeball = 0;
    model.body_parts.push_back({"head", {{"face", {face, eye}, {{.bone = 1}}}, {"blank"}}});
    model.materials.push_back("eye");
    model.skins = {{0, 1}, {1, 0}};
    model.lods = {{0}, {10, {{0, "far"}}}, {-1}};
    model.fixups = model.long_vtx = true;
    model.flex_weights = {"smile", "smile_right"};
    model.flex_controllers = {{"smile"}};
    model.flex_rules = {{0, {{FlexOpcode::controller, 0}}}};
    model.flex_drivers = {{2, 0, 0, 0, 8}};
    model.mouths = {{1, 0}};
    return model;
}

void add_source(MemoryFiles& files, const SourceModel& model) {
    write_source(model).for_each("models/" + model.name.substr(0, model.name.rfind(".mdl")),
                                 [&](const std::string& name, const Bytes& bytes) { files.add(name, bytes); });
}

}  // namespace mdlrt::test
