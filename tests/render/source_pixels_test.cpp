// Source's materials from their text to a drawn pixel, against colours that were worked out from the formulas.
#include "support/pixels/picture.hpp"
#include "support/scene.hpp"
#include "support/texture_files.hpp"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/quaternion.hpp>

using namespace mdlrt;
using namespace mdlrt::test;

namespace {

/// A unit wide, around the origin, facing +Z, with a flex that wrinkles it by -1.
convert::SourceModel wrinkling_square() {
    convert::SourceModel model = one_square();
    convert::MeshDesc& mesh = model.body_parts[0].models[0].meshes[0];
    convert::FlexDesc frown{.wrinkles = true};
    for (convert::VertexDesc& vertex : mesh.vertices) {
        vertex = {.position = {vertex.position.y - 0.5F, vertex.position.z - 0.5F, 0}};
        frown.deltas.push_back({.vertex = static_cast<int>(frown.deltas.size()), .wrinkle = -1});
    }
    mesh.flexes = {frown};
    model.flex_weights = {"frown"};
    model.flex_controllers = {{"frown", 0, 1}};
    model.flex_rules = {{0, {{source::FlexOpcode::controller, 0}}}};
    return model;
}

struct WorkedPixel {
    std::string parameters;
    glm::vec3 linear;
    float view = 0, light = 60;  ///< Degrees from +Z towards +X.
    std::string shader = "VertexLitGeneric";
};

glm::vec3 leaning(float degrees) {
    return {std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees))};
}

glm::vec3 encoded(const glm::vec3& linear) {
    return glm::convertLinearToSRGB(linear);
}

struct WorkedPixels : Picture, Scene {
    WorkedPixels() {
        add_source(files, wrinkling_square());
        add_vtf("base", {{encoded({0.8F, 0.4F, 0.2F}), 0.5F}});
        add_vtf("flat", {{0.5F, 0.5F, 1, 0.75F}});
        add_vtf("tilted", {{0.8F, 0.5F, 0.9F, 0.75F}});
        add_vtf("cube", std::vector(6, glm::vec4{encoded({0.5F, 0.25F, 1}), 1}), true);
        add_vtf("exponent", {{0.2F, 0.5F, 0, 0.4F}});
        add_vtf("detail", {{encoded({0.25F, 0.5F, 0.75F}), 0.6F}});
        add_vtf("raw_detail", {{0.25F, 0.5F, 0.75F, 0.6F}});
        add_vtf("creased", {{encoded(glm::vec3{0.2F}), 1}});
        std::vector<glm::vec4> ramp;
        for (int texel = 0; texel < 256; ++texel) {
            const float t = (static_cast<float>(texel) + 0.5F) / 256;
            ramp.emplace_back(t, t * t, 0.5F, 1);
        }
        add_vtf("ramp", ramp);
    }

    void add_vtf(const std::string& name, const std::vector<glm::vec4>& texels, bool cube = false) {
        constexpr std::uint32_t has_alpha = 0x2000, cube_map = 0x4000;
        VtfSpec spec{.width = cube ? 1 : static_cast<int>(texels.size()), .flags = has_alpha | (cube ? cube_map : 0)};
        for (const glm::vec4& texel : texels) {
            for (int channel = 0; channel < 4; ++channel)
                spec.image.push_back(static_cast<std::byte>(std::lround(texel[channel] * 255)));
        }
        files.add("materials/" + name + ".vtf", vtf_file(spec));
    }

    void check(const WorkedPixel& pixel) {
        files.add("materials/models/props/skin.vmt", pixel.shader + " { " + pixel.parameters + " $basetexture base }");
        library.forget_all();
        Instance square{must(library.find("models/fixture"))};
        must(square.as<source::Controls>()->set_flex("frown", 0.25F));
        // A colour above 1 is dimmed into range. Those have no highlight or reflection, which a tint leaves alone.
        const float dimming = pixel.linear.r > 1 ? 0.5F : 1;
        square.set_tint(glm::vec3{dimming});

        AmbientCube cube;
        const float sides[] = {0.4F, 0.1F, 0.3F, 0.05F, 0.2F, 0.02F};
        std::transform(sides, std::end(sides), cube.sides, [](float grey) { return encoded(glm::vec3{grey}); });
        const Light sun{.shape = Light::Shape::directional, .direction = -leaning(pixel.light)};
        square.update(0, {.lights = {&sun, 1}, .ambient_cube = &cube});
        camera.position = 100.0F * leaning(pixel.view);
        camera.orientation = glm::angleAxis(glm::radians(pixel.view), glm::vec3{0, 1, 0});
        camera.vertical_fov = 0.001F;
        list.clear();
        list.sun_colour = glm::vec3{0};
        square.collect(camera, list);

        const glm::ivec3 expected{glm::round(encoded(pixel.linear * dimming) * 255.0F)};
        INFO(pixel.parameters << ", seen from " << pixel.view);
        CHECK(shoot_centre() == Rgb{expected.r, expected.g, expected.b});
    }
};

}  // namespace

TEST_CASE_METHOD(WorkedPixels, "Source's materials give the worked pixels") {
    const std::string phong = " $phong 1 $bumpmap flat $phongfresnelranges \"[1 1 1]\" ";
    const std::string matt = phong + "$phongboost 0 ";
    const std::string grazing = "$phongfresnelranges \"[.3 1 8]\" $phongexponent 20" + phong;
    const WorkedPixel pixels[] = {
        {"", {0.5600F, 0.2800F, 0.1400F}},
        {"", {0.1600F, 0.0800F, 0.0400F}, 0, 120},
        {"$halflambert 1", {0.2100F, 0.1050F, 0.0525F}, 0, 120},
        {"$bumpmap tilted", {0.9533F, 0.4766F, 0.2383F}},
        {"$lightwarptexture ramp", {0.9600F, 0.2800F, 0.2400F}},
        {.parameters = "$color2 \"[.6 .96 2]\"", .linear = {0.2600F, 0.4000F, 0.4000F}, .shader = "UnlitGeneric"},
        {"$color2 \"[.2 .6 1]\" $blendtintbybasealpha 1 $blendtintcoloroverbase .5", {0.2891F, 0.2196F, 0.2800F}},
        {"$envmap cube $envmaptint .4", {0.6266F, 0.3133F, 0.2732F}},
        {"$envmap cube $basealphaenvmapmask 1 $envmapcontrast 1", {0.6225F, 0.2956F, 0.3900F}},
        {"$envmap cube $bumpmap flat $normalmapalphaenvmapmask 1 $envmapsaturation .25", {0.8845F, 0.5576F, 0.5583F}},
        {matt, {0.6100F, 0.3050F, 0.1525F}},
        {phong + "$phongexponent 2 $phongboost 3 $phongtint \"[1 .5 0]\"", {0.8913F, 0.4456F, 0.1525F}},
        {grazing, {0.8538F, 0.5487F, 0.3962F}, -60},
        {grazing, {0.9948F, 0.6898F, 0.5373F}, -80},
        {phong + "$phongexponenttexture exponent $phongalbedotint 1", {0.8206F, 0.4688F, 0.2929F}, -50},
        {"$basemapalphaphongmask 1 $bumpmap tilted" + phong, {0.7511F, 0.4461F, 0.2936F}, -55},
        {matt + "$lightwarptexture ramp", {1.3600F, 0.5300F, 0.2400F}},
        {matt + "$rimlight 1 $rimlightboost 2", {0.8879F, 0.5829F, 0.4304F}, -80},
        {matt + "$envmap cube $envmaptint .4", {0.7100F, 0.3550F, 0.3525F}},
        {"$selfillum 1 $selfillumtint \"[2 1 .5]\"", {1.0800F, 0.3400F, 0.1200F}},
        {"$selfillum 1 $bumpmap flat $selfillumfresnel 1 $selfillumfresnelminmaxexp \"[1 4 2]\"",
         {1.1375F, 0.5688F, 0.2844F},
         60},
        {"$detail raw_detail $detailblendfactor .5", {0.4200F, 0.2800F, 0.1750F}},
        {"$detail detail $detailblendmode 2", {0.3290F, 0.3220F, 0.3710F}},
        {matt + "$detail detail $detailblendmode 6 $detailblendfactor .8", {0.6725F, 0.6800F, 0.8400F}},
        {matt + "$compress creased $stretch base", {0.4956F, 0.2669F, 0.1525F}},
    };
    for (const WorkedPixel& pixel : pixels)
        check(pixel);
    CHECK(log.warnings.empty());
}
